"""Parts a lead from its object or from the lead that it duplicates, and takes that back."""

from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.deciders import named_person
from osmleads.planning.answering import take_back
from osmleads.planning.resolving import end_mapping
from osmleads.planning.withdrawing import outdate_resting, withdraw_parting
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock
from osmleads_core.statements import statement

_UNLINK = """
    update ledger.duplicate_link set ended_at = now(), ended_reason = 'detached', ended_by = %s
    where noco_record_id = %s and ended_at is null
    returning duplicate_of, osm_type || '/' || osm_id as object
"""
# The answer that made a lead's mapping or its link.
_JOINING_ANSWER = """
    select array(
        select (evidence_json ->> 'candidate_id')::bigint from ledger.noco_lead_mapping
        where noco_record_id = %(lead)s and active
        union
        select candidate_id from ledger.duplicate_link where noco_record_id = %(lead)s and ended_at is null
    )
"""
_NEW_TENANT_ANSWER = """
    select array[max(id)] from ledger.stored_candidate
    where noco_record_id = %(noco_record_id)s and kind = 'reused_id' and review_outcome = 'rejected'
        and reviewed_at <= %(ended_at)s and id not in (select candidate_id from ledger.reopened_candidate)
"""
_DUPLICATES = (
    "select array(select noco_record_id from ledger.duplicate_in_force where duplicate_of = %s order by 1)"
)


def detach(connection: Connection, by: str, record_id: int) -> Row:
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        outdate_resting(connection, by, scalar(connection, _JOINING_ANSWER, {"lead": record_id}))
        mapping = _last_mapping(connection, record_id)
        if mapping and mapping["active"]:
            released = scalar(connection, _DUPLICATES, [record_id])
            end_mapping(connection, mapping["id"], "detached", by)
            return {"detached": record_id, "object": mapping["object"], "released_duplicates": released}
        if link := connection.execute(_UNLINK, [by, record_id]).fetchone():
            return {"detached": record_id, **link}
    raise WrongCall(
        f"Lead {record_id} has no mapping to end, and is no duplicate; see `osmleads explain {record_id}`."
    )


def reattach(connection: Connection, by: str, record_id: int, note: str | None = None) -> Row:
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        if link := connection.execute(
            statement(__file__, "link_again"), {"lead": record_id, "by": by}
        ).fetchone():
            return {"reattached": record_id, **link}
        mapping = _last_mapping(connection, record_id)
        if mapping is None or mapping["reattachment_obstacle"] == "not_parted":
            raise WrongCall(
                f"Lead {record_id} is neither detached nor replaced; see `osmleads explain {record_id}`."
            )
        if mapping["reattachment_obstacle"]:
            rival = mapping["object_lead"]
            raise Refused(
                f"{mapping['object']} belongs to lead {rival} now, so nothing was recorded. Reverse the plan that "
                f"created that lead with `osmleads undo`, or --detach {rival}, first."
            )
        if mapping["ended_reason"] == "replaced":
            take_back(connection, by, scalar(connection, _NEW_TENANT_ANSWER, mapping), note)
        else:
            withdraw_parting(connection, by, mapping)
    return {"reattached": record_id, "object": mapping["object"]}


def _last_mapping(connection: Connection, record_id: int) -> Row | None:
    query = statement(__file__, "last_mapping", shared=SHARED_SCHEMA)
    return connection.execute(query, {"lead": record_id}).fetchone()
