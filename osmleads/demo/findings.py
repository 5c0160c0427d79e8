"""What became of the leads, read from the ledger, the last plan's models and NocoDB."""

from collections.abc import Mapping, Sequence
from typing import Any

from osmleads.dbt_runner import region_schema
from osmleads.demo.months import Month
from sidecar.connection import Connection, Row

_OBJECT = "osm_type || '/' || osm_id as object"
_APPLIED = f"""
    select state.noco_record_id as lead, {_OBJECT}, evidence_json ->> 'name' as name, reasons, {{more}}
    from ledger.action join ledger.action_state as state on action_id = id
    where outcome = 'applied' and action.kind = '{{kind}}'
    order by id
"""
_QUERIES = {
    "adopted": f"""
        select
            noco_record_id as lead, {_OBJECT}, substr(adoption_rule, 6)::integer as rank,
            evidence_json #>> '{{lead,source}}' as source, evidence_json -> 'matched_fields' as matched_fields
        from ledger.noco_lead_mapping where starts_with(adoption_rule, 'rank_') order by noco_record_id
    """,
    "created": _APPLIED.format(kind="create", more="action.plan_id"),
    "refreshed": _APPLIED.format(
        kind="refresh",
        more="""action.plan_id, (
            select jsonb_object_agg(field, jsonb_build_array(values_before -> field, values_after -> field))
            from jsonb_array_elements_text(evidence_json -> 'changed_fields') as field
        ) as changes""",
    ),
    "deleted": _APPLIED.format(kind="delete", more="action.plan_id"),
    "remapped": """
        select
            new.noco_record_id as lead, old.osm_type || '/' || old.osm_id as from_object,
            new.osm_type || '/' || new.osm_id as object, new.evidence_json -> 'reasons' as reasons
        from ledger.noco_lead_mapping as old
        join ledger.noco_lead_mapping as new on new.id = old.superseded_by_mapping_id
        order by new.id
    """,
    "kept": f"""
        select
            noco_record_id as lead, {_OBJECT}, field, record ->> field as value, in_osm,
            provenance -> field ->> 'evidence' as reason
        from REGION.lead_assessments, jsonb_each_text(offered) as offers (field, in_osm)
        where provenance -> field ->> 'class' in ('manual_owned', 'enrichment_owned')
            and record ->> 'source' = 'OSM'
        order by provenance -> field ->> 'class' desc, noco_record_id, field
    """,
    "not_deleted": f"""
        select noco_record_id as lead, {_OBJECT}, relationships #>> '{{presence,state}}' as presence, safety
        from REGION.lead_assessments
        where not is_live and safety ->> 'decision' <> 'safe_to_delete'
        order by noco_record_id
    """,
    "to_resolve": """
        select
            id as candidate, kind, noco_record_id as lead,
            candidate_osm_type || '/' || candidate_osm_id as object,
            evidence_json #>> '{object,name}' as object_name, evidence_json -> 'reasons' as reasons
        from ledger.adoption_candidate join ledger.open_candidate on candidate_id = id
        where review_outcome is null and kind <> 'unmatched'
        order by id
    """,
}
# The checks that only repeat, in general words, what a more telling one says.
_GENERAL_CHECKS = ("source_values", "manual_edits")


def gather_findings(
    connection: Connection, table: Sequence[Row], months: Sequence[Month], closing: Mapping[str, Any]
) -> dict[str, Any]:
    schema, names = region_schema(closing["region"]), {row["id"]: row["name"] for row in table}
    found = {
        key: [
            row | {"name": names.get(row["lead"], row.get("name"))}
            for row in connection.execute(query.replace("REGION", schema))
        ]
        for key, query in _QUERIES.items()
    }
    spared = [_with_reasons(row) for row in found.pop("not_deleted")]
    return {
        "region": closing["region"],
        "rows": len(table),
        "months": [_counted(month, found) for month in months],
        **found,
        "protected": [row for row in spared if row["presence"] == "stale_confirmed"],
        "waiting": [row for row in spared if row["presence"] != "stale_confirmed"],
        "closing_plan": {"plan_id": closing["plan_id"], "actions": closing["actions"]},
    }


def _with_reasons(row: Row) -> Row:
    checks = sorted(row.pop("safety")["checks"], key=lambda check: check["check"] in _GENERAL_CHECKS)
    return row | {"reasons": [reason for check in checks for reason in check["reasons"]]}


def _counted(month: Month, found: Mapping[str, list[Row]]) -> Row:
    if (summary := month.summary) is None:
        return {"date": month.date, "plan_id": None}
    return {
        "date": month.date,
        "plan_id": summary["plan_id"],
        "adopted": sum(summary["adopted"].values()),
        **{
            key: sum(row["plan_id"] == summary["plan_id"] for row in found[key])
            for key in ("created", "refreshed", "deleted")
        },
        "held": sum(hold["count"] for hold in summary["held"]),
        "to_resolve": sum(summary["open_candidates"].values()),
        "deletes_over_limit": month.deletes_over_limit,
    }
