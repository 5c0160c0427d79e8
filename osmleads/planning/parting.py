"""Parts a lead from its object or from the lead that it duplicates, and takes that or an answer to a candidate back."""

from collections.abc import Collection

from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.deciders import named_person
from osmleads.planning.resolving import end_links, end_mapping, find_candidates, resolve
from osmleads.version import CODE_VERSION
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock
from osmleads_core.statements import statement

_REOPEN = """
    insert into ledger.reopened_candidate (candidate_id, reopened_by, note)
    select id, %(by)s, %(note)s from ledger.stored_candidate where id = any(%(ids)s)
    on conflict do nothing
"""
_UNLINK = """
    update ledger.duplicate_link set ended_at = now(), ended_reason = 'detached', ended_by = %s
    where noco_record_id = %s and ended_at is null
    returning duplicate_of, osm_type || '/' || osm_id as object
"""
_DUPLICATES = (
    "select array(select noco_record_id from ledger.duplicate_in_force where duplicate_of = %s order by 1)"
)
_REPLACEMENT_OBSTACLES = {
    "other_kind": "is a {kind}, and only a reused_id can have a new tenant. Nothing was recorded; leave it out",
    "out_of_date": "is out of date, so nothing was recorded; plan again",
}
_REOPENING_OBSTACLES = {
    "unanswered": "has no answer to take back",
    "lead_released": "is about a lead that was released; use --reattach {noco_record_id}",
    "became_mapping": "became a mapping; end that with --detach {noco_record_id}",
    "freed_object": "freed its object; reject the create in the next plan instead",
}


def detach(connection: Connection, by: str, record_id: int) -> Row:
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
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


def replace(connection: Connection, by: str, ids: Collection[int], note: str | None = None) -> Row:
    """Each candidate's object has a new tenant. One that was only rejected before can still be answered so."""
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        candidates = find_candidates(connection, ids)
        for row in candidates:
            if obstacle := row["replacement_obstacle"]:
                raise Refused(f"Candidate {row['id']} {_REPLACEMENT_OBSTACLES[obstacle].format_map(row)}.")
        resolve(connection, by, dict.fromkeys(ids, False), note)
        for row in candidates:
            end_mapping(connection, row["mapping_id"], "replaced", by)
    return {
        "replaced": len(candidates),
        "released_leads": sorted(row["noco_record_id"] for row in candidates),
    }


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
                f"{mapping['object']} belongs to lead {rival} now, so nothing was recorded. Undo the plan that "
                f"created that lead, or --detach {rival}, first."
            )
        attach_again(connection, by, mapping["id"])
        rejections = scalar(
            connection,
            """
            select array(
                select id from ledger.stored_candidate where review_outcome = 'rejected'
                and (noco_record_id, candidate_osm_type, candidate_osm_id) = (%s, %s, %s)
            )
            """,
            [record_id, mapping["osm_type"], mapping["osm_id"]],
        )
        mark_reopened(connection, by, rejections, note)
    return {"reattached": record_id, "object": mapping["object"]}


def reopen(connection: Connection, by: str, ids: Collection[int], note: str | None = None) -> Row:
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        candidates = find_candidates(connection, ids)
        for row in candidates:
            if obstacle := row["reopening_obstacle"]:
                problem = _REOPENING_OBSTACLES[obstacle].format_map(row)
                raise Refused(f"Candidate {row['id']} {problem}. Nothing was recorded.")
        mark_reopened(connection, by, ids, note)
        end_links(connection, [row["id"] for row in candidates if row["became_link"]], "reopened", by)
    return {"reopened": len(set(ids))}


def attach_again(connection: Connection, by: str, mapping_id: int) -> None:
    values = {"id": mapping_id, "by": by, "code_version": CODE_VERSION}
    connection.execute(statement(__file__, "attach_again"), values)


def mark_reopened(connection: Connection, by: str, ids: Collection[int], note: str | None) -> None:
    connection.execute(_REOPEN, {"ids": list(ids), "by": by, "note": note})


def _last_mapping(connection: Connection, record_id: int) -> Row | None:
    query = statement(__file__, "last_mapping", shared=SHARED_SCHEMA)
    return connection.execute(query, {"lead": record_id}).fetchone()
