"""Tells whether other work recorded something that a region's build has read."""

from osmleads.dbt_runner import region_schema
from sidecar.connection import Connection, Row, scalar


def ledger_marks(connection: Connection) -> Row:
    """Take them under the recording lock, so that nothing is half recorded."""
    return connection.execute(
        """
        select
            clock_timestamp() as began_at,
            (select coalesce(max(id), 0) from ledger.noco_lead_mapping) as mapping_id,
            (select coalesce(max(id), 0) from ledger.noco_source_baseline) as baseline_id,
            array(select id from ledger.source_snapshot where is_in_sequence) as snapshot_ids
        """
    ).fetchall()[0]


def was_overtaken(connection: Connection, region: str, marks: Row) -> bool:
    schema = region_schema(region)
    return bool(
        scalar(
            connection,
            f"""
            with recorded as (
                select noco_record_id, osm_type, osm_id from ledger.noco_lead_mapping
                where id > %(mapping_id)s or ended_at >= %(began_at)s
                union all
                select noco_record_id, null, null from ledger.noco_source_baseline where id > %(baseline_id)s
                union all
                select noco_record_id, candidate_osm_type, candidate_osm_id from ledger.adoption_candidate
                where reviewed_at >= %(began_at)s
                union all
                select null, osm_type, osm_id from raw.osm_object
                where region_id = any(array(
                    select region_id from ledger.source_snapshot where is_in_sequence and id <> all(%(snapshot_ids)s)
                ))
            )
            select
                exists (select from recorded join {schema}.int_objects_keyed using (osm_type, osm_id))
                or exists (select from recorded join {schema}.int_leads_inspected using (noco_record_id))
            """,
            marks,
        )
    )
