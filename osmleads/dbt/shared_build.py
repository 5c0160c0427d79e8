"""Keeps the shared dbt schema (seeds, functions, caches) in step with the rules and the snapshot."""

import logging

from osmleads.config.workspace import Workspace
from osmleads.dbt.region_build import drop_build
from osmleads.dbt.runner import NO_REGION, SHARED_SCHEMA, dbt_build, lead_rules_hash
from osmleads.dbt.search_index import has_search_index, index_leads, install_trigrams
from osmleads.reports.schema import admit_readers, ensure_reports
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.locks import snapshot_lock, watch_lock

log = logging.getLogger("osmleads")


def ensure_shared(workspace: Workspace, connection: Connection) -> None:
    """Builds what is out of date; quick when nothing is. Call it before sharing the snapshot's lock."""
    if not shared_is_current(workspace, connection):
        with snapshot_lock(connection):
            if not shared_is_current(workspace, connection):
                _build(workspace, connection)
    ensure_reports(workspace, connection)


def shared_is_current(workspace: Workspace, connection: Connection, *, with_caches: bool = True) -> bool:
    built = _last_build(connection, with_caches=with_caches)
    return (
        built is not None
        and built["rules_hash"] == workspace.rules.hash
        and built["lead_snapshot_id"] == newest_lead_snapshot(connection)
        and (not with_caches or has_search_index(connection))
    )


def drop_caches(workspace: Workspace, connection: Connection) -> None:
    """The functions stay, since the Python API needs no cache. The next command that needs one builds all anew."""
    with snapshot_lock(connection), connection.transaction():
        if _last_build(connection):
            connection.execute(f"update {SHARED_SCHEMA}.build_mark set lead_rules_hash = null")
        _drop_caches(workspace, connection)


def _drop_caches(workspace: Workspace, connection: Connection, but: str = "") -> None:
    for model in workspace.rules.folder.glob("models/caches/*.sql"):
        if model.stem != but:
            connection.execute(f"drop table if exists {SHARED_SCHEMA}.{model.stem} cascade")


def newest_lead_snapshot(connection: Connection) -> int | None:
    snapshot_id: int | None = scalar(connection, "select max(id) from raw.lead_snapshot")
    return snapshot_id


def _last_build(connection: Connection, *, with_caches: bool = True) -> Row | None:
    # The schema is safe to drop, and a crash empties its unlogged tables. Either way the mark goes with it.
    if scalar(connection, "select to_regclass(%s)", [f"{SHARED_SCHEMA}.build_mark"]) is None:
        return None
    return connection.execute(
        f"select * from {SHARED_SCHEMA}.build_mark where lead_rules_hash is not null or not %s", [with_caches]
    ).fetchone()


def _build(workspace: Workspace, connection: Connection) -> None:
    install_trigrams(connection)
    rules, built = workspace.rules, _last_build(connection)
    same_rules = built is not None and built["rules_hash"] == rules.hash
    lead_hash = built["lead_rules_hash"] if built and same_rules else lead_rules_hash(workspace)
    same_lead_rules = built is not None and built["lead_rules_hash"] == lead_hash
    log.info(
        "Normalising changed leads" if same_lead_rules else "Building the rules and normalising all leads"
    )
    # A build that is cut off must not pass for the one before it.
    if same_lead_rules:
        connection.execute(f"update {SHARED_SCHEMA}.build_mark set lead_snapshot_id = -1")
        if not same_rules:
            connection.execute(f"update {SHARED_SCHEMA}.build_mark set rules_hash = ''")
            _drop_caches(workspace, connection, but="normalized_leads")
    else:
        connection.execute(f"drop schema if exists {SHARED_SCHEMA} cascade")
    if same_rules:
        dbt_build(workspace, ["tag:shared,resource_type:model"])
    else:
        # A build of no region makes the caches that regions fill, so that two first plans do not both try to.
        dbt_build(workspace, ["tag:shared", "+tag:filled_by_regions"])
        drop_build(connection, NO_REGION)
    admit_readers(connection, SHARED_SCHEMA)
    since = built["lead_snapshot_id"] if built and same_lead_rules else None
    _watch_named_ids(connection, since)
    index_leads(connection, since)
    with connection.transaction():
        connection.execute(f"drop table if exists {SHARED_SCHEMA}.build_mark")
        connection.execute(
            f"create unlogged table {SHARED_SCHEMA}.build_mark "
            "(rules_hash text, lead_rules_hash text, lead_snapshot_id bigint)"
        )
        connection.execute(
            f"insert into {SHARED_SCHEMA}.build_mark values (%s, %s, %s)",
            [rules.hash, lead_hash, newest_lead_snapshot(connection)],
        )


def _watch_named_ids(connection: Connection, since: int | None) -> None:
    """Later extracts are searched for every id that a lead names, whatever tags the object has by then."""
    with watch_lock(connection), connection.transaction():
        connection.execute("set local enable_nestloop = off")
        connection.execute(
            f"""
            insert into raw.osm_watch
            select osm_type, osm_id, (select nextval('raw.osm_watch_seq'))
            from (
                select distinct osm_id, osm_type from {SHARED_SCHEMA}.normalized_leads
                where osm_id is not null and osm_type is not null and loaded_in > %s
            ) as named
            where not exists (
                select from raw.osm_watch as watch
                where watch.osm_id = named.osm_id and watch.osm_type = named.osm_type
            )
            order by osm_id, osm_type
            """,
            [since or -1],
        )
