"""A sidecar as a first run over many regions leaves it, written by SQL."""

from benchmarks.review_page import ACTIONS
from osmleads.config.workspace import Workspace
from osmleads.dbt.search_index import index_objects
from osmleads.dbt.shared_build import ensure_shared
from osmleads.planning.freezing import freeze_plan
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.statements import statement

_SNAPSHOT = """
    insert into ledger.source_snapshot (
        id, region_id, source_url, downloaded_at, reconciliation_completed_at, completeness_status,
        extract_metadata_json, data_time, is_in_sequence
    ) values (%(region)s, %(region)s, 'generated', now(), now(), 'complete', '{}', now(), true)
"""
_LEAD_SNAPSHOT = """
    insert into raw.lead_snapshot (
        noco_table_id, method, schema_fingerprint, row_count, changed_rows, max_record_id, journal_mark,
        comments_readable, audit_readable
    )
    select 'm1', 'copy', '', count(*), count(*), max(id), (select max(id) from ledger.write_journal), true, true
    from raw.lead
"""
_KEYED_OBJECTS = """
    insert into ops_shared.payload_keys (payload_key, name)
    select tags_hash, tags ->> 'name' from raw.osm_object;
    create temporary view region_objects as
    select
        osm_type, osm_id, tags_hash as business_payload_key, tags ->> 'name' as name_key, null as postcode_key,
        '{}'::text[] as phone_keys, '{}'::text[] as site_keys
    from raw.osm_object
"""


def seed(workspace: Workspace, open_rows: int) -> None:
    """Half of each region's open rows are actions, and half candidates. A seeded sidecar is left as it is."""
    with workspace.connect() as connection:
        ensure_shared(workspace, connection)
        if scalar(connection, "select exists (select from raw.lead_snapshot)"):
            return
        regions = list(workspace.settings.regions)
        with connection.transaction():
            for place, region in enumerate(regions):
                _add_region(connection, workspace, region, place, open_rows // len(regions) // 2)
            connection.execute(_LEAD_SNAPSHOT)
            connection.execute(_KEYED_OBJECTS)
            index_objects(connection, "pg_temp", regions[0])
        connection.execute("vacuum analyze")
        ensure_shared(workspace, connection)


def decide_most(workspace: Workspace) -> None:
    """No vacuum follows, as none need have run after a day's work."""
    with workspace.connect() as connection:
        for region in workspace.settings.regions:
            connection.execute(statement(__file__, "late"), {"region": region}, prepare=False)


def _add_region(connection: Connection, workspace: Workspace, region: str, place: int, each: int) -> None:
    size = each + each // 10
    values = {"region": region, "first": place * size + 1, "last": (place + 1) * size}
    connection.execute(_SNAPSHOT, values)
    plan = freeze_plan(
        connection, workspace, region=region, kind="sync", actions_query=ACTIONS, params=values
    )
    if place == 0:
        connection.execute("analyze")
    values |= {"plan_id": plan["plan_id"], "place": place, "last_open": place * size + each}
    connection.execute(statement(__file__, "region"), values, prepare=False)
