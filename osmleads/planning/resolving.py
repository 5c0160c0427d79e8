"""Records a person's answers to candidates. What is allowed, and what follows, is in functions/deciding/."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from psycopg import Cursor

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.dbt.shared_build import ensure_shared
from osmleads.deciders import named_person
from osmleads.planning.approving import MAX_ID
from osmleads.version import CODE_VERSION
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock
from osmleads_core.statements import statement

_MAP = statement(__file__, "map_accepted")
_ANSWER_OBSTACLES = {
    "reopened": "had an answer that was taken back, and is asked again under a new number",
    "answered_otherwise": (
        "was {review_outcome} by {reviewed_by} on {reviewed_at:%Y-%m-%d %H:%M} UTC, "
        "which stands until its values change or `resolve --reopen` takes it back"
    ),
    "settled": "was settled when lead {noco_record_id} was given another object",
    "lapsed": "has lapsed: no region's last plan proposes it",
    "only_reports": "only reports a lead that matches nothing",
}
_ACCEPTANCE_OBSTACLES = {
    "contested": "another accepted candidate has lead {noco_record_id} or {object} too; choose one",
    "side_gone": "lead {noco_record_id} is gone, or {object} was never seen; plan again",
    "grounds_gone": "lead {noco_record_id} is no longer said to be the business of {object}; plan again",
    "object_taken": "{object} belongs to lead {object_lead}; --detach that lead first",
    "lead_mapped_since": "lead {noco_record_id} has been mapped to {mapped_object} since; plan again",
}
_REPLACEMENT_OBSTACLES = {
    "other_kind": "is a {kind}, and only a reused_id can have a new tenant. Nothing was recorded; leave it out",
    "out_of_date": "is out of date, so nothing was recorded; plan again",
}


@contextmanager
def connect_for_deciding(workspace: Workspace) -> Iterator[Connection]:
    """A connection on which the functions are built. A build takes the snapshot's lock, which comes first."""
    with workspace.connect() as connection:
        ensure_shared(workspace, connection)
        yield connection


def resolve(connection: Connection, by: str, acceptances: Mapping[int, bool], note: str | None = None) -> Row:
    """Records all of the decisions, or none. A decision that stands already is no error.

    `duplicates` lists the rows that were linked, and `settled` the rival candidates that need no answer any more.
    """
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        undecided = _undecided(connection, acceptances)
        accepted = find_candidates(connection, [number for number in undecided if acceptances[number]])
        if obstacles := _obstacles(accepted):
            candidate_id, obstacle = min(obstacles.items())
            raise Refused(
                f"Candidate {candidate_id} cannot be accepted, so nothing was recorded: {obstacle}."
            )
        accepted_ids = [row["id"] for row in accepted]
        for row in accepted:
            if row["acceptance_effect"] == "map" and row["vacated_mapping_id"]:
                reason = "handed_over" if row["kind"] == "handover" else "lead_removed"
                end_mapping(connection, row["vacated_mapping_id"], reason, by)
        # A pair that moves no mapping needs no step of its own, and there may be 100,000.
        is_new = {row["id"]: row["acceptance_effect"] == "map" and not row["mapping_id"] for row in accepted}
        _map(connection, [number for number in is_new if is_new[number]], by)
        for row in accepted:
            if not is_new[row["id"]]:
                _carry_out(connection, row, by, note)
        connection.execute(
            """
            update ledger.stored_candidate
            set review_outcome = case when id = any(%s::bigint[]) then 'accepted' else 'rejected' end,
                reviewed_by = %s, reviewed_at = now(), review_note = %s
            where id = any(%s::bigint[])
            """,
            [accepted_ids, by, note, undecided],
        )
        _end_links(connection, [number for number in undecided if not acceptances[number]], "rejected", by)
        rivals = run_statement(connection, "settle_rivals", ids=accepted_ids).fetchall()
        duplicates = _link(
            connection,
            [row["id"] for row in accepted if row["acceptance_effect"] == "link"]
            + [row["id"] for row in rivals if row["is_duplicate"]],
            by,
        )
        duplicates += run_statement(connection, "link_handed_over", ids=accepted_ids, by=by).fetchall()
    count = sum(acceptances.values())
    mapped = sum(row["acceptance_effect"] == "map" for row in accepted)
    return {
        "accepted": count,
        "rejected": len(acceptances) - count,
        "mapped": mapped,
        "duplicates": duplicates,
        "settled": [row["id"] for row in rivals],
    }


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


def select_candidates(
    connection: Connection,
    kind: str,
    *,
    suggested: bool,
    ranks: Collection[int] = (),
    min_score: float | None = None,
    max_score: float | None = None,
    source: str | None = None,
    region: str | None = None,
) -> list[int]:
    rows = connection.execute(
        statement(__file__, "select_candidates"),
        {
            "kind": kind,
            "suggested": suggested,
            "ranks": list(ranks),
            "min_score": min_score,
            "max_score": max_score,
            "source": source,
            "region": region,
        },
    )
    return [row["id"] for row in rows]


def accept_in_bulk(connection: Connection, by: str, ids: Collection[int], note: str | None = None) -> Row:
    """Leaves out, and names, those that compete with another or can no longer be accepted."""
    with recording_lock(connection):
        obstacles = _obstacles(find_candidates(connection, ids))
        result = resolve(connection, by, {number: True for number in ids if number not in obstacles}, note)
    return result | {
        "left_open": [{"id": number, "reason": why} for number, why in sorted(obstacles.items())]
    }


def find_candidates(
    connection: Connection, ids: Collection[int], accepted_ids: Collection[int] = ()
) -> list[Row]:
    rows = run_statement(
        connection,
        "judge_candidates",
        ids=[min(number, MAX_ID) for number in ids],
        accepted_ids=[min(number, MAX_ID) for number in accepted_ids],
    )
    found = {row["id"]: row for row in rows}
    if unknown := sorted(set(ids) - set(found)):
        raise WrongCall(
            f"There is no candidate {unknown[0]}, so nothing was recorded; `osmleads review` lists them."
        )
    return list(found.values())


def run_statement(connection: Connection, name: str, **values: object) -> Cursor[Row]:
    # Only a plan that is made for these very lists looks ids up in them by a hash.
    return connection.execute(statement(__file__, name, shared=SHARED_SCHEMA), values, prepare=False)


def _undecided(connection: Connection, acceptances: Mapping[int, bool]) -> list[int]:
    found = find_candidates(
        connection, acceptances, [number for number in acceptances if acceptances[number]]
    )
    for row in found:
        if row["answer_obstacle"] not in (None, "stands_already"):
            problem = _ANSWER_OBSTACLES[row["answer_obstacle"]].format_map(row)
            raise Refused(f"Candidate {row['id']} {problem}. Nothing was recorded; leave it out.")
    return [row["id"] for row in found if row["answer_obstacle"] is None]


def _obstacles(accepted: list[Row]) -> dict[int, str]:
    return {
        row["id"]: _ACCEPTANCE_OBSTACLES[row["acceptance_obstacle"]].format_map(row)
        for row in accepted
        if row["acceptance_obstacle"]
    }


def _map(connection: Connection, ids: list[int], by: str, next_id: int | None = None) -> None:
    values = {"ids": ids, "next_id": next_id, "by": by, "code_version": CODE_VERSION}
    connection.execute(_MAP, values, prepare=False)


def _carry_out(connection: Connection, candidate: Row, by: str, note: str | None) -> None:
    if candidate["acceptance_effect"] == "map":
        next_id = scalar(connection, "select nextval('ledger.noco_lead_mapping_id_seq')")
        end_mapping(connection, candidate["mapping_id"], "remapped", by, next_id)
        _map(connection, [candidate["id"]], by, next_id)
    elif candidate["acceptance_effect"] == "end_mapping":
        end_mapping(connection, candidate["mapping_id"], "lead_removed", by)
    elif candidate["acceptance_effect"] == "supersede_tombstone":
        reason = (
            f"{candidate['object']} is the same live business, on the evidence of candidate {candidate['id']}"
        )
        connection.execute(
            "update ledger.osm_lead_tombstone set superseded_at = now(), superseded_reason = %s, superseded_by = %s "
            "where id = %s and superseded_at is null",
            [f"{reason}: {note}" if note else reason, by, candidate["tombstone_id"]],
        )


def _link(connection: Connection, candidate_ids: list[int], by: str) -> list[Row]:
    _end_links(connection, candidate_ids, "lapsed", by)
    return run_statement(connection, "link_candidates", ids=candidate_ids, by=by).fetchall()


def _end_links(connection: Connection, candidate_ids: Collection[int], reason: str, by: str) -> None:
    run_statement(connection, "end_links", ids=list(candidate_ids), reason=reason, by=by)


def end_mapping(
    connection: Connection, mapping_id: int, reason: str, by: str, next_id: int | None = None
) -> None:
    connection.execute(
        """
        update ledger.noco_lead_mapping
        set active = false, ended_at = now(), ended_reason = %s, ended_by = %s, superseded_by_mapping_id = %s
        where id = %s and active
        """,
        [reason, by, next_id, mapping_id],
    )
