"""The rows under review, in one shape whether they come from the ledger or from a region's marts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from osmleads.dbt_runner import region_schema
from sidecar.connection import Connection, Row

# They change with every write, and say nothing that a person could judge.
RIDING_FIELDS = ("raw_tags_json", "source_bbox_json", "job_status", "scraped_at", "lead_updated_at")
SHOWN_FIELDS = ("category", "subcategory", "address", "city", "postcode", "phone", "email", "website")
COMPARED_FIELDS = ("name", "category", "address", "city", "postcode", "phone", "email", "website")
MAX_VALUE = 500

# `|| '{}'` unpacks a stored value once, and not once for each key that is read from it.
_ACTIONS = f"""
    select
        id, plan_id, seal, status, kind, noco_record_id, osm_type, osm_id, reasons,
        left(coalesce(evidence ->> 'name', record ->> 'name'), {MAX_VALUE}) as name,
        array[{", ".join(f"left(record ->> '{field}', {MAX_VALUE})" for field in SHOWN_FIELDS)}] as fields,
        case when kind = 'refresh' then (
            select jsonb_agg(
                jsonb_build_array(key, left(values_before ->> key, {MAX_VALUE}), left(value, {MAX_VALUE}))
                order by key collate "C"
            )
            from jsonb_each_text(values_after) where key <> all(array{list(RIDING_FIELDS)})
        ) end as changes,
        evidence ->> 'profile' as profile,
        round((evidence #>> '{{payload,lat}}')::numeric, 5)::float8 as lat,
        round((evidence #>> '{{payload,lon}}')::numeric, 5)::float8 as lon,
        evidence #> '{{safety,checks}}' as checks,
        evidence -> 'presence' as presence,
        evidence -> 'kept' as kept,
        evidence -> 'waive_staleness' = 'true' as waives_staleness
    from (
        select *, evidence_json || '{{}}' as evidence,
            case kind when 'refresh' then evidence_json -> 'record' when 'delete' then values_before
                else values_after end || '{{}}' as record
        from (SOURCE) as source offset 0
    ) as action
"""

# A plan's run id is random, so the seal tells this row from any other sidecar's row with the same id.
_LEDGER_ACTIONS = """
    select action.*, left(md5(plan.run_id || action.id), 8) as seal,
        case
            when state.outcome = 'intent' then 'sent'
            when state.outcome = 'applied' then 'applied'
            when state.decision = 'approved' then coalesce(state.outcome, 'approved')
            else coalesce(state.decision, 'undecided')
        end as status
    from ledger.action
    join ledger.plan on plan.id = action.plan_id
    join ledger.action_state as state on state.action_id = action.id
    where CONDITION order by action.id
"""

# An unmatched lead's candidate keeps none of its values, so they come from the snapshot.
_CANDIDATE_EVIDENCE = f"""
    evidence_json || case when kind = 'unmatched' then jsonb_strip_nulls(jsonb_build_object('lead', (
        select jsonb_build_object(
            {", ".join(f"'{field}', left({field}, {MAX_VALUE})" for field in (*COMPARED_FIELDS, "source"))}
        )
        from raw.lead where lead.id = noco_record_id
    ))) else '{{}}' end as evidence
"""

_LEDGER_CANDIDATES = f"""
    select
        id, left(md5(run_id || 'candidate' || id), 8) as seal, kind, noco_record_id,
        candidate_osm_type as osm_type, candidate_osm_id as osm_id, result_status, proposed_outcome,
        match_rank, confidence::float8, is_suggested, {_CANDIDATE_EVIDENCE},
        (
            select noco_record_id from ledger.noco_lead_mapping as mapping
            where active and (mapping.osm_type, mapping.osm_id) = (candidate_osm_type, candidate_osm_id)
        ) as object_lead
    from ledger.adoption_candidate
    where CONDITION
    order by kind = 'unmatched', kind = 'match', noco_record_id, confidence desc, id
"""

ACTIONS_BY_ID = _ACTIONS.replace("SOURCE", _LEDGER_ACTIONS.replace("CONDITION", "action.id = any(%(ids)s)"))
CANDIDATES_BY_ID = _LEDGER_CANDIDATES.replace("CONDITION", "id = any(%(ids)s)")


@dataclass(frozen=True)
class Subject:
    """A plan, or a report-only build, for which `plan` is None."""

    summary: Mapping[str, Any]
    plan: Row | None
    actions_query: str
    candidates_query: str

    @property
    def parameters(self) -> dict[str, Any]:
        return {key: self.summary[key] for key in ("plan_id", "region", "kind")}


def plan_subject(plan: Row) -> Subject:
    is_open = """
        review_outcome is null and %(kind)s <> 'undo'
        and id in (select candidate_id from ledger.open_candidate where region_id = %(region)s)
    """
    return Subject(
        {**plan["summary_json"], "plan_id": plan["id"], "region": plan["region_id"], "kind": plan["kind"]},
        plan,
        _ACTIONS.replace("SOURCE", _LEDGER_ACTIONS.replace("CONDITION", "action.plan_id = %(plan_id)s")),
        _LEDGER_CANDIDATES.replace("CONDITION", is_open),
    )


def report_subject(summary: Mapping[str, Any]) -> Subject:
    schema = region_schema(summary["region"])
    actions = f"""
        select *, null as id, null as plan_id, null as seal, 'undecided' as status from {schema}.actions
        order by array_position(array['delete', 'refresh', 'create'], kind), noco_record_id, osm_type, osm_id
    """
    candidates = f"""
        select
            null as id, null as seal, kind, noco_record_id, osm_type, osm_id, result_status, proposed_outcome,
            match_rank, confidence::float8, is_suggested, {_CANDIDATE_EVIDENCE},
            (evidence_json ->> 'mapped_record_id')::bigint as object_lead
        from {schema}.candidates where decision is null
        order by kind = 'unmatched', kind = 'match', noco_record_id, confidence desc, osm_type, osm_id, kind
    """
    return Subject(summary, None, _ACTIONS.replace("SOURCE", actions), candidates)


def protections_query(region: str) -> str:
    schema = region_schema(region)
    return f"""
        select
            noco_record_id, left(lead.name, {MAX_VALUE}) as name, left(lead.source, {MAX_VALUE}) as source,
            mapping.osm_type, mapping.osm_id, mapping.adoption_rule,
            array_to_string(reasons, ' | ') as reasons
        from {schema}.lead_protections
        join raw.lead on lead.id = noco_record_id
        left join {schema}.lead_mappings as mapping using (noco_record_id)
        order by noco_record_id
    """


def held_query(region: str) -> str:
    return f"""
        select
            kind, name, noco_record_id, osm_type, osm_id, array_to_string(holds, ' | ') as holds,
            array_to_string(array(select jsonb_array_elements_text(reasons)), ' | ') as reasons
        from {region_schema(region)}.held_actions
        order by kind, noco_record_id, osm_type, osm_id
    """


def stream(connection: Connection, query: str, parameters: Mapping[str, Any] | None = None) -> Iterator[Row]:
    """Runs inside the caller's transaction, and holds few rows at a time."""
    with connection.cursor("review") as cursor:
        cursor.itersize = 2000
        yield from cursor.execute(query, parameters)
