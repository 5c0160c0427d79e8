"""A region's models last for one plan."""

import functools
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from psycopg import sql

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import dbt_build, region_schema
from osmleads_core.sidecar.connection import Connection

log = logging.getLogger("osmleads")


@contextmanager
def region_build(
    workspace: Workspace, connection: Connection, variables: Mapping[str, Any]
) -> Iterator[None]:
    """Runs under the region's lock. A build that fails stays until the next, so that it can be looked at."""
    log.info("Deciding %s", variables["region"])
    drop_build(connection, variables["region"])
    dbt_build(workspace, ["tag:regional"], variables)
    _drop_unread(workspace, connection, region_schema(variables["region"]))
    yield
    drop_build(connection, variables["region"])


def drop_build(connection: Connection, region: str) -> None:
    connection.execute(f"drop schema if exists {region_schema(region)} cascade")


def _drop_unread(workspace: Workspace, connection: Connection, schema: str) -> None:
    """Python reads only the models that have a contract. The others make room for what it records."""
    unread = connection.execute(
        "select tablename from pg_tables where schemaname = %s and tablename <> all(%s)",
        [schema, _under_contract(workspace.rules.folder)],
    )
    for row in unread.fetchall():
        connection.execute(sql.SQL("drop table {} cascade").format(sql.Identifier(schema, row["tablename"])))


@functools.cache
def _under_contract(project: Path) -> list[str]:
    return [
        model["name"]
        for file in project.glob("models/**/*.yml")
        for model in (yaml.load(file.read_bytes(), yaml.CSafeLoader) or {}).get("models", [])
        if model.get("config", {}).get("contract", {}).get("enforced")
    ]
