"""Tells whether other work recorded something that a region's build has read."""

from osmleads.dbt.runner import region_schema
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.statements import statement


def ledger_marks(connection: Connection) -> Row:
    """Take them under the recording lock, so that nothing is half recorded."""
    return connection.execute(
        """
        select
            clock_timestamp() as began_at,
            (select coalesce(max(id), 0) from ledger.noco_lead_mapping) as mapping_id,
            (select coalesce(max(id), 0) from ledger.noco_source_baseline) as baseline_id,
            (select coalesce(max(id), 0) from ledger.action_decision) as decision_id,
            array(select id from ledger.source_snapshot where is_in_sequence) as snapshot_ids
        """
    ).fetchall()[0]


def was_overtaken(connection: Connection, region: str, marks: Row) -> bool:
    return bool(scalar(connection, statement(__file__, "was_overtaken", schema=region_schema(region)), marks))


def catch_up_on_rejections(connection: Connection, plan_id: int, marks: Row) -> None:
    """A reviewer may reject all day, so that outdates single actions and starts no build over."""
    connection.execute(
        "select ledger.outdate_for_rejections(array(select id from ledger.action_decision "
        "where id > %s and decision = 'rejected'), %s)",
        [marks["decision_id"], plan_id],
    )
