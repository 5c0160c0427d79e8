"""Many open questions and actions, written straight into a sidecar whose functions are built."""

import json

from psycopg.types.json import Jsonb

from osmleads.planning.freezing import freeze_plan
from osmleads.planning.summary import empty_summary

_QUESTION = {
    "kind": "match",
    "score": 0.995,
    "match_rank": 7,
    "is_suggested": True,
    "proposed_outcome": "high_confidence",
    "evidence": {"reasons": ["same_name"]},
    "collision": {},
    "region": "town",
}
_ASK = """
    with asked as (
        select * from jsonb_to_recordset(%s) as question (
            lead bigint, osm_id bigint, kind text, score numeric, match_rank integer, is_suggested boolean,
            proposed_outcome text, evidence jsonb, collision jsonb, region text
        )
    ),
    leads as (
        insert into raw.lead (id, loaded_in) select distinct lead, 0 from asked on conflict do nothing
    ),
    objects as (
        insert into ledger.stored_object (osm_type, osm_id, tags_hash)
        select distinct 'node', osm_id, md5('{}')::uuid from asked on conflict do nothing
    ),
    numbered as materialized (
        select *, nextval('ledger.adoption_candidate_id_seq') as id from asked
    ),
    stored as (
        insert into ledger.stored_candidate (
            id, noco_table_id, noco_record_id, candidate_osm_type, candidate_osm_id, result_status,
            proposed_outcome, confidence, evidence_json, run_id, created_at, kind, match_rank, is_suggested,
            compared_hash, fingerprint, is_question, collision_details_json, pattern
        )
        select
            id, 'table', lead, 'node', osm_id, 'ambiguous', proposed_outcome, score, evidence, 'run', now(), kind,
            match_rank, is_suggested, 'values', md5(concat_ws(' ', kind, lead, osm_id, score)), true, collision,
            ops_shared.candidate_pattern(kind, proposed_outcome, score, match_rank, is_suggested)
        from numbered
    )
    insert into ledger.listed_candidate select region, id from numbered returning candidate_id
"""
_ACTIONS = """
    select
        %(kind)s::text as kind, case when %(kind)s <> 'create' then number end as noco_record_id,
        'node' as osm_type, number as osm_id, %(before)s::jsonb as values_before, %(after)s::jsonb as values_after,
        array['a reason'] as reasons,
        jsonb_build_object('name', 'Café ' || number, 'profile', 'luxeillum') || %(evidence)s as evidence_json,
        md5(%(kind)s || number) as fingerprint, null::bigint as undoes_action_id
    from unnest(%(numbers)s::bigint[]) as number
"""


def ask(connection, questions):
    """Each is a dict with `lead`, `osm_id` and what differs from a likely match. Gives the candidates' ids."""
    rows = connection.execute(_ASK, [Jsonb([_QUESTION | question for question in questions])])
    return sorted(row["candidate_id"] for row in rows)


def ask_about(connection, numbers, **values):
    return ask(connection, ({"lead": number, "osm_id": number} | values for number in numbers))


def propose(
    connection, workspace, kind, numbers, region="town", *, plan_kind="sync", after=None, evidence=None
):
    """A plan with an action for each number. Gives its id."""
    before, usual_after = {
        "create": ({}, {"category": "cafe"}),
        "refresh": ({"phone": "1"}, {"phone": "2"}),
        "delete": ({"category": "cafe"}, {}),
    }[kind]
    values = {
        "kind": kind,
        "before": json.dumps(before),
        "after": json.dumps(after or usual_after),
        "evidence": Jsonb(evidence or {}),
        "numbers": list(numbers),
    }
    with connection.transaction():
        summary = empty_summary(connection, region, plan_kind) | {"report_hash": "hash"}
        frozen = freeze_plan(
            connection,
            workspace,
            region=region,
            kind=plan_kind,
            actions_query=_ACTIONS,
            params=values,
            summary=summary,
        )
    return frozen["plan_id"]
