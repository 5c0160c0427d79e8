"""All that the sidecar knows of one lead or object. The verdicts come from the functions that plans use."""

import json
import re
from typing import Any

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.dbt.shared_build import ensure_shared
from osmleads.jobs.loading_leads import live_leads
from osmleads.regions.decisions import ObjectId, parse_objects
from osmleads.terminal import one_line
from osmleads.words import words
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Failed, OsmleadsError, WrongCall
from osmleads_core.statements import statement
from osmleads_writer.journal import MAX_PLAN_AGE

_OBJECT = "osm_type = %(osm_type)s and osm_id = %(osm_id)s"
_EITHER = f"(noco_record_id = %(lead)s or ({_OBJECT}))"
_OBJECTS = "osm_id = any(%(osm_ids)s) and osm_type || '/' || osm_id = any(%(objects)s)"

_HISTORY = {
    "held": f"select region_id as region, kind, holds from ledger.held_action where {_EITHER} order by 1, 2",
    "twins": statement(__file__, "twins"),
    "withheld": """
        select field, lead_value, osm_value, reason, explanation from ledger.withheld_value
        where noco_record_id = %(lead)s order by field
    """,
    "mappings": f"select * from ledger.noco_lead_mapping where {_EITHER} order by id",
    "duplicates": """
        select *, exists(select from ledger.duplicate_in_force where link_id = id) as is_in_force
        from ledger.duplicate_link where %(lead)s in (noco_record_id, duplicate_of) order by id
    """,
    "baselines": """
        select id, valid_from, superseded_at, source_snapshot_id, source_owned_field_values as values,
            provenance_evidence_json -> 'proofs' as proofs
        from ledger.noco_source_baseline where noco_record_id = %(lead)s order by id
    """,
    "sightings": f"""
        select * from raw.osm_object where {_OBJECTS} order by region_id, osm_type, osm_id, first_seen_at
    """,
    "late_sightings": f"select * from raw.osm_late_sighting where {_OBJECTS} order by seen_at",
    "osm_deletions": f"select * from ledger.osm_deletion where {_OBJECTS} order by deleted_at",
    "presence_by_region": f"select * from ledger.osm_source_presence where {_OBJECT} order by region_id",
    "assignments": f"select * from ledger.canonical_region where {_OBJECT} order by id",
    "eligibility": f"""
        select distinct on (region_id, profile_id) * from ledger.osm_profile_eligibility
        where region_id = any(%(regions)s) and {_OBJECT} order by region_id, profile_id, evaluated_at desc
    """,
    "eligibility_decisions": f"select * from ledger.eligibility_decision where {_OBJECT} order by id",
    "changes": """
        select change.*, coalesce(email, changed_by) as changed_by
        from ledger.lead_change as change left join raw.noco_user on user_id = changed_by
        where noco_record_id = %(lead)s order by changed_at, id
    """,
    "candidates": statement(__file__, "candidates"),
    "actions": statement(__file__, "actions"),
    "samples": statement(__file__, "samples"),
    "decisions": f"""
        select * from ledger.action_decision
        where action_id in (select id from ledger.action where {_EITHER}) order by id
    """,
    "journal": f"""
        select id, action_id, event, noco_record_id, reason, recorded_at from ledger.write_journal
        where action_id in (select id from ledger.action where {_EITHER}) order by id
    """,
    "tombstones": """
        select * from ledger.osm_lead_tombstone where previous_noco_record_id = %(lead)s order by id
    """,
}

_STATUS = "select * from reports.lead_status where noco_record_id = %s"

_IS_WRITTEN_SINCE_COPY = """
    select exists (
        select from ledger.write_journal
        where noco_record_id = %s and id = any(%s::bigint[]) and event = 'applied'
            and id > (select max(journal_mark) from raw.lead_snapshot)
    )
"""

_VERDICTS = f"""
    select relationships,
        relationships -> 'provenance' as provenance,
        {SHARED_SCHEMA}.explained_safety(%(record)s, relationships, %(is_live)s) as safety
    from {SHARED_SCHEMA}.recorded_relationships(%(record)s, %(live)s) as relationships
"""


def gather(workspace: Workspace, subject: str) -> dict[str, Any]:
    _parse_subject(subject)
    with workspace.connect() as connection:
        ensure_shared(workspace, connection)
        return gather_as_built(workspace, connection, subject)


def gather_as_built(workspace: Workspace, connection: Connection, subject: str) -> dict[str, Any]:
    """It only reads, and so asks the functions as they were last built."""
    lead, osm_object = _parse_subject(subject)
    asked_about = "object" if osm_object else "lead"
    if osm_object:
        lead = _lead_of(connection, osm_object)
    else:
        osm_object = _object_of(connection, lead)
    history = _history(connection, lead, osm_object)
    record, live, notes = _current_row(workspace, connection, lead)
    if record is None and not any(history.values()):
        raise Failed(_never_heard_of(lead, osm_object, notes))
    presence = osm_object and scalar(
        connection, f"select {SHARED_SCHEMA}.recorded_presence(%s, %s)", osm_object
    )
    is_written_since_copy = bool(record) and scalar(
        connection, _IS_WRITTEN_SINCE_COPY, [lead, [row["id"] for row in history["journal"]]]
    )
    if is_written_since_copy:
        notes.append(words("note", "copy_is_behind"))
    last_known = _lead(lead, record, history)
    verdicts = _verdicts(connection, record, live, history["tombstones"])
    found = {
        "subject": asked_about,
        "lead": last_known,
        "writes": verdicts["relationships"]["writes"] if record else _last_writes(connection, last_known),
        "object": osm_object and {"osm_type": osm_object[0], "osm_id": osm_object[1]},
        "mapping": _mapping(history["mappings"], lead, record),
        "presence": presence,
        **verdicts,
        "status": connection.execute(_STATUS, [lead]).fetchone(),
        "names": _names(connection, history),
        "is_written_since_copy": is_written_since_copy,
        "notes": notes,
    }
    followed = _followed(connection, found, history)
    found["on_map"] = followed and _on_map(connection, followed)
    history["withheld"] = [
        row for row in history["withheld"] if record and (record[row["field"]] or "") == row["lead_value"]
    ]
    return found | history


def _parse_subject(subject: str) -> tuple[int | None, ObjectId | None]:
    if re.fullmatch(r"[0-9]{1,18}", subject.strip()):
        return int(subject), None
    try:
        return None, parse_objects([subject])[0]
    except WrongCall:
        raise WrongCall(
            f"{one_line(subject)!r} is neither a lead nor an object; give an Id such as 4711, "
            "or node/123, way/123, relation/123 or the object's address at openstreetmap.org."
        ) from None


def _never_heard_of(lead: int | None, osm_object: ObjectId | None, notes: list[str]) -> str:
    if osm_object and lead is None:
        return f"No region has seen {osm_object[0]}/{osm_object[1]}, and no lead names it; check the id."
    return " ".join([f"There is no lead {lead}, and no history of one; check the Id.", *notes])


def _lead_of(connection: Connection, osm_object: ObjectId) -> int | None:
    lead: int | None = scalar(
        connection,
        statement(__file__, "lead_of_object", shared=SHARED_SCHEMA),
        {"osm_type": osm_object[0], "osm_id": osm_object[1]},
    )
    return lead


def _object_of(connection: Connection, lead: int | None) -> ObjectId | None:
    row = connection.execute(
        statement(__file__, "object_of_lead", shared=SHARED_SCHEMA), {"lead": lead}
    ).fetchone()
    return (row["osm_type"], row["osm_id"]) if row else None


def _history(connection: Connection, lead: int | None, osm_object: ObjectId | None) -> dict[str, list[Row]]:
    osm_type, osm_id = osm_object or (None, None)
    values: Row = {"lead": lead, "osm_type": osm_type, "osm_id": osm_id, "max_plan_age": MAX_PLAN_AGE}
    # A remapped lead's story takes in its earlier objects.
    mapped = connection.execute(_HISTORY["mappings"], values)
    objects = {(row["osm_type"], row["osm_id"]) for row in mapped} | ({osm_object} if osm_object else set())
    values["osm_ids"] = [number for _, number in objects]
    values["objects"] = [f"{kind}/{number}" for kind, number in objects]
    values["regions"] = scalar(connection, "select array(select region_id from raw.region_setting)")
    return {name: connection.execute(query, values).fetchall() for name, query in _HISTORY.items()}


def _current_row(
    workspace: Workspace, connection: Connection, lead: int | None
) -> tuple[Row | None, Row | None, list[str]]:
    """The record and its live evidence; from the snapshot, and without that, if the table cannot be read."""
    if lead is None:
        return None, None, []
    try:
        with live_leads(workspace, connection) as live:
            record = live.records([lead]).get(lead)
            return record, live.evidence([lead])[lead] if record else None, []
    except OsmleadsError as error:
        record = scalar(connection, "select raw.lead_record(lead) from raw.lead where id = %s", [lead])
        return record, None, [words("note", "table_unreadable", error)]


def _lead(lead: int | None, record: Row | None, history: dict[str, list[Row]]) -> Row | None:
    if lead is None:
        return None
    if record:
        return {"id": lead, "state": "trashed" if record.get("__nc_deleted") else "present", "record": record}
    last_rows = [action["values_before"] for action in history["actions"] if _deleted(action, lead)]
    if last_rows and any(tombstone["superseded_at"] is None for tombstone in history["tombstones"]):
        return {"id": lead, "state": "deleted", "record": last_rows[-1]}
    last_rows += [change["old_values"] for change in history["changes"] if change["origin"] == "removed"]
    return {"id": lead, "state": "gone", "record": last_rows[-1] if last_rows else {}}


def _last_writes(connection: Connection, lead: Row | None) -> list[Row]:
    """Of a lead that is no more, from its last row."""
    query = f"select {SHARED_SCHEMA}.recorded_relationships(%s, null) -> 'writes'"
    return list(scalar(connection, query, [json.dumps(lead["record"])])) if lead and lead["record"] else []


def _deleted(action: Row, lead: int) -> bool:
    return (action["kind"], action["outcome"], action["noco_record_id"]) == ("delete", "applied", lead)


def _mapping(mappings: list[Row], lead: int | None, record: Row | None) -> Row | None:
    """The active one; for a lead that is no more, its last."""
    own = [row for row in mappings if row["noco_record_id"] == lead and (row["active"] or record is None)]
    return own[-1] if own else None


def _followed(connection: Connection, found: Row, history: dict[str, list[Row]]) -> Row | None:
    """The object that speaks for the business. One that a lead merely names does not."""
    followed: Row | None = found["mapping"] or found["object"]
    if found["lead"] is None or found["mapping"]:
        return followed
    lead = found["lead"]["id"]
    own = [row for row in history["mappings"] if row["noco_record_id"] == lead]
    if own and own[-1]["ended_reason"] in ("lead_removed", "deleted"):
        return own[-1]
    return connection.execute(
        "select osm_type, osm_id from ledger.duplicate_in_force where noco_record_id = %s", [lead]
    ).fetchone()


def _on_map(connection: Connection, followed: Row) -> Row:
    entry = {key: followed[key] for key in ("osm_type", "osm_id")}
    [shown] = connection.execute(statement(__file__, "on_map", shared=SHARED_SCHEMA), entry)
    return entry | shown


def _names(connection: Connection, history: dict[str, list[Row]]) -> dict[str, str]:
    """Of the other leads and objects that the story mentions, by `lead 3` or `node/4`."""
    pairs = history["candidates"] + history["duplicates"] + history["mappings"]
    twins = [row["twin"] for row in history["twins"]]
    values = {
        "leads": [row[key] for row in pairs for key in ("noco_record_id", "duplicate_of") if row.get(key)]
        + [rival for row in history["candidates"] for rival in row["rivals"]],
        "osm_ids": [row["osm_id"] for row in pairs if row["osm_id"]]
        + [int(twin.split("/")[1]) for twin in twins],
    }
    return {row["reference"]: row["name"] for row in connection.execute(statement(__file__, "names"), values)}


def _verdicts(connection: Connection, record: Row | None, live: Row | None, tombstones: list[Row]) -> Row:
    if record is None:
        buried = [row["safety_evidence_json"] for row in tombstones if row["superseded_at"] is None]
        no_row = {"decision": "unknown", "reasons": ["there is no lead to check"], "checks": []}
        return {
            "evidence": "deletion" if buried else None,
            "provenance": {},
            "safety": buried[-1] if buried else no_row,
            "relationships": None,
        }
    values = {"record": json.dumps(record), "live": None if live is None else json.dumps(live, default=str)}
    [verdicts] = connection.execute(_VERDICTS, values | {"is_live": live is not None})
    return {"evidence": "snapshot" if live is None else "live", **verdicts}
