"""A person's decisions on candidates, and the mappings that follow from them."""

from collections import Counter
from collections.abc import Collection, Mapping

from osmleads.planning.approving import MAX_ID, named_person
from osmleads.version import CODE_VERSION
from sidecar.connection import Connection, Row, scalar
from sidecar.errors import Refused, WrongCall
from sidecar.locks import recording_lock

_CANDIDATES = """
    select
        candidate.id, candidate.kind, candidate.noco_record_id, candidate.proposed_outcome, candidate.holds_lead,
        candidate.review_outcome, candidate.reviewed_by,
        candidate.candidate_osm_type || '/' || candidate.candidate_osm_id as object,
        candidate.evidence_json ->> 'from_object' as from_object,
        (candidate.evidence_json ->> 'tombstone_id')::bigint as tombstone_id,
        exists (select from ledger.open_candidate where candidate_id = candidate.id) as is_listed,
        exists (select from raw.lead where id = candidate.noco_record_id and __nc_deleted is not true) as has_lead,
        exists (
            select from ledger.osm_source_object
            where (osm_type, osm_id) = (candidate.candidate_osm_type, candidate.candidate_osm_id)
        ) as has_object,
        of_lead.id as mapping_id,
        of_lead.osm_type || '/' || of_lead.osm_id as mapped_object,
        of_object.noco_record_id as object_lead
    from ledger.adoption_candidate as candidate
    left join ledger.noco_lead_mapping as of_lead
        on of_lead.active and of_lead.noco_record_id = candidate.noco_record_id
    left join ledger.noco_lead_mapping as of_object
        on of_object.active
        and (of_object.osm_type, of_object.osm_id) = (candidate.candidate_osm_type, candidate.candidate_osm_id)
    where candidate.id = any(%s)
"""

_MAP = """
    insert into ledger.noco_lead_mapping (
        id, noco_table_id, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule, confidence,
        evidence_json, first_mapped_at, last_confirmed_at
    )
    select
        %(next_id)s, noco_table_id, noco_record_id, candidate_osm_type, candidate_osm_id, proposed_outcome,
        'accepted_' || kind, confidence,
        evidence_json || jsonb_build_object(
            'candidate_id', candidate.id, 'accepted_by', %(by)s::text, 'run_id', run_id,
            'code_version', %(code_version)s::text,
            'stamp', jsonb_build_object('by', lead.updated_by, 'at', lead.updated_at)
        ),
        now(), now()
    from ledger.adoption_candidate as candidate
    join raw.lead on lead.id = candidate.noco_record_id
    where candidate.id = %(id)s
"""


def resolve(connection: Connection, by: str, acceptances: Mapping[int, bool], note: str | None = None) -> Row:
    """Records all of the decisions, or none. A decision that stands already is no error."""
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        found = _fetch(connection, acceptances)
        undecided = [row for row in _known(found, acceptances) if _is_undecided(row, acceptances[row["id"]])]
        accepted = [row for row in undecided if acceptances[row["id"]]]
        if obstacles := _obstacles(accepted):
            candidate_id, obstacle = min(obstacles.items())
            raise Refused(
                f"Candidate {candidate_id} cannot be accepted, so nothing was recorded: {obstacle}."
            )
        for row in accepted:
            _carry_out(connection, row, by, note)
        connection.execute(
            """
            update ledger.adoption_candidate
            set review_outcome = case when id = any(%s) then 'accepted' else 'rejected' end,
                reviewed_by = %s, reviewed_at = now(), review_note = %s
            where id = any(%s)
            """,
            [[row["id"] for row in accepted], by, note, [row["id"] for row in undecided]],
        )
    count = sum(acceptances.values())
    mapped = sum(row["proposed_outcome"] is not None for row in accepted)
    return {"accepted": count, "rejected": len(acceptances) - count, "mapped": mapped}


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
        """
        select distinct candidate.id
        from ledger.adoption_candidate as candidate
        join ledger.open_candidate as listed on listed.candidate_id = candidate.id
        where review_outcome is null and kind = %(kind)s and (is_suggested or not %(suggested)s)
            and (match_rank = any(%(ranks)s::integer[]) or cardinality(%(ranks)s::integer[]) = 0)
            and (confidence >= %(min_score)s::numeric or %(min_score)s::numeric is null)
            and (confidence <= %(max_score)s::numeric or %(max_score)s::numeric is null)
            and (evidence_json #>> '{lead,source}' = %(source)s or %(source)s::text is null)
            and (region_id = %(region)s or %(region)s::text is null)
        order by 1
        """,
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
        obstacles = _obstacles(list(_fetch(connection, ids).values()))
        result = resolve(connection, by, {number: True for number in ids if number not in obstacles}, note)
    return result | {
        "left_open": [{"id": number, "reason": why} for number, why in sorted(obstacles.items())]
    }


def detach(connection: Connection, by: str, record_id: int) -> Row:
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        mapping = connection.execute(
            "select * from ledger.noco_lead_mapping where active and noco_record_id = %s", [record_id]
        ).fetchone()
        if mapping is None:
            raise WrongCall(f"Lead {record_id} has no mapping to end; see `osmleads explain {record_id}`.")
        _end_mapping(connection, mapping["id"], "detached", by)
    return {"detached": record_id, "object": f"{mapping['osm_type']}/{mapping['osm_id']}"}


def _fetch(connection: Connection, ids: Collection[int]) -> dict[int, Row]:
    return {
        row["id"]: row for row in connection.execute(_CANDIDATES, [[min(number, MAX_ID) for number in ids]])
    }


def _known(found: Mapping[int, Row], ids: Collection[int]) -> list[Row]:
    if unknown := sorted(set(ids) - set(found)):
        raise WrongCall(
            f"There is no candidate {unknown[0]}, so nothing was recorded; `osmleads review` lists them."
        )
    return list(found.values())


def _is_undecided(candidate: Row, accept: bool) -> bool:
    outcome = candidate["review_outcome"]
    if outcome == ("accepted" if accept else "rejected"):
        return False
    if outcome:
        problem = f"was {outcome} by {candidate['reviewed_by']}, which stands until its values change"
    elif not candidate["is_listed"]:
        problem = "has lapsed: no region's last plan proposes it"
    elif candidate["object"] is None:
        problem = "only reports a lead that matches nothing"
    else:
        return True
    raise Refused(f"Candidate {candidate['id']} {problem}. Nothing was recorded; leave it out.")


def _obstacles(accepted: list[Row]) -> dict[int, str]:
    mappings = [row for row in accepted if row["proposed_outcome"]]
    claims = Counter(row[side] for row in mappings for side in ("noco_record_id", "object"))
    obstacles = {}
    for row in mappings:
        lead, target, mapped = row["noco_record_id"], row["object"], row["mapped_object"]
        if claims[lead] > 1 or claims[target] > 1:
            obstacles[row["id"]] = f"another accepted candidate has lead {lead} or {target} too; choose one"
        elif not row["has_lead"] or not row["has_object"]:
            obstacles[row["id"]] = f"lead {lead} is gone, or {target} was never seen; plan again"
        elif row["object_lead"] is not None:
            obstacles[row["id"]] = f"{target} belongs to lead {row['object_lead']}; --detach that lead first"
        elif mapped and not (row["holds_lead"] and row["from_object"] in (None, mapped)):
            obstacles[row["id"]] = f"lead {lead} has been mapped to {mapped} since; plan again"
    return obstacles


def _carry_out(connection: Connection, candidate: Row, by: str, note: str | None) -> None:
    if candidate["proposed_outcome"]:
        next_id = scalar(connection, "select nextval('ledger.noco_lead_mapping_id_seq')")
        if candidate["mapping_id"]:
            _end_mapping(connection, candidate["mapping_id"], "remapped", by, next_id)
        connection.execute(
            _MAP, {"id": candidate["id"], "next_id": next_id, "by": by, "code_version": CODE_VERSION}
        )
    elif candidate["kind"] == "removed_lead" and candidate["mapped_object"] == candidate["object"]:
        if not candidate["has_lead"]:
            _end_mapping(connection, candidate["mapping_id"], "lead_removed", by)
    elif candidate["kind"] == "tombstone":
        reason = (
            f"{candidate['object']} is the same live business, on the evidence of candidate {candidate['id']}"
        )
        connection.execute(
            "update ledger.osm_lead_tombstone set superseded_at = now(), superseded_reason = %s, superseded_by = %s "
            "where id = %s and superseded_at is null",
            [f"{reason}: {note}" if note else reason, by, candidate["tombstone_id"]],
        )


def _end_mapping(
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
