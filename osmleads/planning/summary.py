"""What a build decided, in counts and in one hash. It is `plan --json`, and is kept with the plan."""

import hashlib
import json
from typing import Any

from osmleads.dbt.runner import region_schema
from osmleads.planning.coverage import no_coverage, read_coverage
from osmleads.standing.covering import no_cover
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.statements import statement

ACTION_KINDS = ("create", "refresh", "delete", "restore")
CANDIDATE_STATUSES = ("ambiguous", "unmatched", "rejected", "collision", "needs_review", "accepted")
CANDIDATE_KINDS = (
    *("match", "collision", "remap", "duplicate", "reused_id"),
    *("ended", "handover", "tombstone", "removed_lead"),
)
PRESENCE_STATES = ("present", "missing", "stale_confirmed", "remap_candidate", "deleted_in_osm")
ELIGIBILITY_STATES = ("active", "out_of_scope", "excluded", "pending_review")
LISTED_DOUBTS = 1000

# Nothing here may depend on a run, a clock, a ledger id or the order of rows.
_HASHED = {
    "lead_mappings": "noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule",
    "lead_duplicates": "noco_record_id, duplicate_of, link_rule",
    "candidates": "fingerprint, result_status, decision",
    "lead_protections": "noco_record_id, reasons",
    "source_presence": "osm_type, osm_id, source_presence_state, consecutive_missing_snapshots",
    "actions": "fingerprint",
    "held_actions": "kind, noco_record_id, osm_type, osm_id, holds, reasons",
    "region_leads": "noco_record_id, compared_hash",
}


def empty_summary(connection: Connection, region: str, kind: str) -> dict[str, Any]:
    snapshot = connection.execute(
        "select id, data_time from ledger.source_snapshot where region_id = %s and is_in_sequence "
        "order by data_time desc limit 1",
        [region],
    ).fetchone()
    mapped_leads = scalar(
        connection,
        "select mapped_leads from ledger.plan where region_id = %s order by id desc limit 1",
        [region],
    )
    return {
        "plan_id": None,
        "region": region,
        "kind": kind,
        "report_hash": None,
        "snapshot_id": snapshot["id"] if snapshot else None,
        "data_time": snapshot["data_time"].isoformat() if snapshot else None,
        "mapped_leads": mapped_leads or 0,
        "actions": dict.fromkeys(ACTION_KINDS, 0),
        "candidates": dict.fromkeys(CANDIDATE_STATUSES, 0),
        "open_candidates": dict.fromkeys(CANDIDATE_KINDS, 0),
        "questions": 0,
        "findings": 0,
        "coverage": no_coverage(),
        "new_leads": {"creates": 0, "with_contact": 0, "with_city": 0, "with_street": 0},
        "outside_area": 0,
        "adopted": {},
        "duplicates": {},
        "held": [],
        "left_behind": [],
        "approvals_carried": 0,
        "suspicious": {},
        "standing": no_cover(),
        "since_last_plan": None,
    }


def summarize_build(connection: Connection, region: str, kind: str) -> dict[str, Any]:
    schema = region_schema(region)

    def counts(key: str, table: str, zeros: tuple[str, ...] = (), where: str = "true") -> dict[str, int]:
        query = f"select {key} as key, count(*) from {schema}.{table} where {where} group by 1"
        found = {row["key"]: row["count"] for row in connection.execute(query)}
        return dict.fromkeys(zeros, 0) | dict(sorted(found.items()))

    read_audit = _read_audit(connection, schema)
    open_candidates = counts(
        "kind", "candidates", CANDIDATE_KINDS, "decision is null and kind <> 'unmatched'"
    )
    return empty_summary(connection, region, kind) | {
        "report_hash": _report_hash(connection, schema, read_audit),
        "read_audit": read_audit,
        "mapped_leads": scalar(connection, f"select count(*) from {schema}.lead_mappings where has_lead"),
        "actions": counts("kind", "actions", ACTION_KINDS),
        "suspicious": counts("evidence_json ->> 'suspicion'", "actions", where="evidence_json ? 'suspicion'"),
        "candidates": counts("coalesce(decision, result_status)", "candidates", CANDIDATE_STATUSES),
        "open_candidates": open_candidates,
        "questions": scalar(connection, f"select count(distinct question_key) from {schema}.questions"),
        "findings": sum(open_candidates.values())
        - scalar(connection, f"select count(*) from {schema}.questions"),
        "coverage": read_coverage(connection, region),
        "outside_area": scalar(connection, statement(__file__, "outside_area", schema=schema), {}),
        "new_leads": connection.execute(statement(__file__, "new_leads", schema=schema)).fetchone(),
        "adopted": counts("adoption_rule", "lead_mappings", where="mapping_id is null"),
        "mappings": counts("adoption_rule", "lead_mappings", where="has_lead"),
        "duplicates": counts("link_rule", "lead_duplicates"),
        "presence": counts("source_presence_state", "source_presence", PRESENCE_STATES),
        "eligibility": counts("eligibility_state", "profile_eligibility", ELIGIBILITY_STATES),
        "protections": counts("reason", "lead_protections, unnest(reasons) as reason"),
        "held": connection.execute(
            f"""
            select kind, array_to_string(holds, '; ') collate "C" as reason, count(*)
            from {schema}.held_actions group by 1, 2 order by 1, 3 desc, 2
            """
        ).fetchall(),
        "mappings_in_doubt": {
            "count": scalar(connection, f"select count(*) from {schema}.mappings_in_doubt"),
            "first": connection.execute(
                f"select * from {schema}.mappings_in_doubt order by cause desc, noco_record_id limit %s",
                [LISTED_DOUBTS],
            ).fetchall(),
        },
        "since_last_plan": _since_last_plan(connection, schema, region, kind),
    }


def open_now(connection: Connection, region: str) -> dict[str, Any]:
    """The summary's counts of candidates, less what has been answered since the plan."""
    kinds = connection.execute(statement(__file__, "open_candidates"), {"region": region}).fetchall()
    return {
        "open_candidates": {row["kind"]: row["candidates"] for row in kinds},
        "open_questions": {row["kind"]: row["questions"] for row in kinds if row["questions"]},
        "questions": sum(row["questions"] for row in kinds),
        "findings": sum(row["findings"] for row in kinds),
    }


def _read_audit(connection: Connection, schema: str) -> dict[str, Any]:
    return connection.execute(
        f"""
        select
            row_count as table_rows,
            (select count(*) from {schema}.region_leads) as inspected_rows,
            schema_fingerprint, comments_readable, audit_readable,
            (select jsonb_object_agg(name, is_readable) from raw.downstream_table) as downstream_readable
        from raw.lead_snapshot order by id desc limit 1
        """
    ).fetchall()[0]


def _report_hash(connection: Connection, schema: str, read_audit: dict[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(read_audit, sort_keys=True).encode())
    for table, columns in _HASHED.items():
        # A sum needs no sort, and several cores can share it.
        query = f"select sum(hashtextextended(row({columns})::text, 0)) from {schema}.{table}"
        digest.update(f"{scalar(connection, query)} ".encode())
    return digest.hexdigest()


def _since_last_plan(connection: Connection, schema: str, region: str, kind: str) -> dict[str, int] | None:
    plan_id = scalar(
        connection, "select max(id) from ledger.plan where region_id = %s and kind = %s", [region, kind]
    )
    if plan_id is None:
        return None
    return connection.execute(
        statement(__file__, "since_last_plan", schema=schema), {"plan_id": plan_id}
    ).fetchone()
