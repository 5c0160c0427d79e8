"""A region's models last for one plan."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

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
    yield
    drop_build(connection, variables["region"])


def drop_build(connection: Connection, region: str) -> None:
    connection.execute(f"drop schema if exists {region_schema(region)} cascade")
