"""Builds a region's models, and lets a build continue the last one where that is sound."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import dbt_build, region_schema
from osmleads_core.sidecar.connection import Connection, scalar

# Large, rebuilt by every plan, and of no use once the build has ended or has been recorded.
STEPS_OF_A_BUILD = (
    "int_baselines_current",
    "int_creates_drafted",
    "int_lead_blocks",
    "int_refreshes_drafted",
)
COPIED_TO_THE_LEDGER = ("int_adoptions_evidenced", "int_baselines_new")

log = logging.getLogger("osmleads")


def build_region(
    workspace: Workspace, connection: Connection, variables: Mapping[str, Any], *, in_full: bool
) -> None:
    """Runs under the region's lock. A clean-up is built in full, and so is the plan after it."""
    region = variables["region"]
    schema, premises = region_schema(region), _premises(workspace, connection, region)
    is_cleanup = "cleanup_profile" in variables
    continues = _take_mark(connection, schema) == premises and not (in_full or is_cleanup)
    log.info("Deciding %s%s", region, " where something changed" if continues else "")
    _drop_companions(connection, schema)
    dbt_build(workspace, ["tag:regional"], {**variables, "continues_last_build": continues})
    _drop_companions(connection, schema)
    empty_spent_models(connection, region, STEPS_OF_A_BUILD)
    if not is_cleanup and _premises(workspace, connection, region) == premises:
        connection.execute(f"create unlogged table {schema}.build_mark (premises text)")
        connection.execute(f"insert into {schema}.build_mark values (%s)", [premises])


def empty_spent_models(connection: Connection, region: str, models: Sequence[str]) -> None:
    connection.execute(f"truncate {', '.join(f'{region_schema(region)}.{model}' for model in models)}")


def _premises(workspace: Workspace, connection: Connection, region: str) -> str:
    """What every model may depend on, and none watches."""
    settings = scalar(
        connection,
        "select row(setting, region_setting)::text from raw.setting, raw.region_setting where region_id = %s",
        [region],
    )
    return f"{workspace.rules.hash} {settings}"


def _take_mark(connection: Connection, schema: str) -> str | None:
    """Removes it, so that a build which is cut off leaves none. A crash empties it with the models."""
    if scalar(connection, "select to_regclass(%s)", [f"{schema}.build_mark"]) is None:
        return None
    premises: str | None = scalar(connection, f"select min(premises) from {schema}.build_mark")
    connection.execute(f"drop table {schema}.build_mark")
    return premises


def _drop_companions(connection: Connection, schema: str) -> None:
    """They say what changed, and hold for one build; see macros/changes.sql."""
    tables = scalar(
        connection,
        "select string_agg(format('%%I.%%I', schemaname, tablename), ', ') from pg_tables "
        "where schemaname = %s and tablename ~ '__(touched|changes)$'",
        [schema],
    )
    if tables:
        connection.execute(f"drop table {tables}")
