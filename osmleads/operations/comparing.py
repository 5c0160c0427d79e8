"""How a development build's decisions differ from those of a region's last plan."""

from typing import Any

from osmleads.dbt_runner import region_schema
from osmleads.operations.analyst import analyst_dsn, check_rights
from osmleads.terminal import counted, one_line
from osmleads.workspace import Workspace
from sidecar.connection import Connection, Row, connect, scalar
from sidecar.errors import Refused

_MODELS = ("lead_mappings", "mappings_in_doubt", "candidates", "actions", "held_actions")
_SIGNS = {"added": "+", "removed": "-", "changed": "~"}

# Each query gives one row a subject: change, kind, noco_record_id, osm_type, osm_id, name, before, after.
_MAPPINGS = """
    select
        case
            when built.mapping_id is null then 'added'
            when doubts.cause = 'the rules changed' then 'removed'
            else 'same'
        end as change,
        built.adoption_rule as kind, built.noco_record_id, built.osm_type, built.osm_id,
        null::text as name, '{{}}'::jsonb as before, '{{}}'::jsonb as after
    from {schema}.lead_mappings as built
    left join {schema}.mappings_in_doubt as doubts using (mapping_id)
"""
_CANDIDATES = """
    with planned as (
        select candidate.*, candidate_osm_type::text as osm_type, candidate_osm_id as osm_id
        from ledger.adoption_candidate as candidate
        join ledger.open_candidate on candidate_id = id
        where region_id = %(region)s and review_outcome is null
    ),
    built as (select * from {schema}.candidates where decision is null)
    select
        case
            when planned.fingerprint is null then 'added'
            when built.fingerprint is null then 'removed'
            when planned.fingerprint = built.fingerprint then 'same'
            else 'changed'
        end as change,
        coalesce(built.kind, planned.kind) as kind,
        coalesce(built.noco_record_id, planned.noco_record_id) as noco_record_id,
        coalesce(built.osm_type, planned.osm_type) as osm_type,
        coalesce(built.osm_id, planned.osm_id) as osm_id,
        null::text as name,
        jsonb_build_object(
            'rank', planned.match_rank, 'score', planned.confidence, 'suggested', planned.is_suggested,
            'holds_lead', planned.holds_lead, 'reasons', planned.evidence_json -> 'reasons',
            'compared_hash', planned.compared_hash
        ) as before,
        jsonb_build_object(
            'rank', built.match_rank, 'score', built.confidence, 'suggested', built.is_suggested,
            'holds_lead', built.holds_lead, 'reasons', built.evidence_json -> 'reasons',
            'compared_hash', built.compared_hash
        ) as after
    from planned
    full join built on concat_ws('/', planned.kind, planned.noco_record_id, planned.osm_type, planned.osm_id)
        = concat_ws('/', built.kind, built.noco_record_id, built.osm_type, built.osm_id)
"""
# An action that was applied or rejected since is rightly absent from a later build.
_ACTIONS = """
    with planned as (
        select action.*, state.outcome = 'applied' or state.decision = 'rejected' as is_settled
        from ledger.action join ledger.action_state as state on state.action_id = action.id
        where action.plan_id = %(plan_id)s
    ),
    paired as (
        select
            case
                when planned.fingerprint = built.fingerprint then 'same'
                when planned.fingerprint is null then 'added'
                when is_settled and built.fingerprint is not null then 'added'
                when is_settled then 'settled'
                when built.fingerprint is null then 'removed'
                else 'changed'
            end as change,
            kind, osm_type::text, osm_id,
            coalesce(built.noco_record_id, planned.noco_record_id) as noco_record_id,
            coalesce(built.evidence_json, planned.evidence_json) ->> 'name' as name,
            planned.values_after - %(stamps)s::text[] as before,
            built.values_after - %(stamps)s::text[] as after
        from planned full join {schema}.actions as built using (kind, osm_type, osm_id)
    )
    select paired.*, held.holds
    from paired left join {schema}.held_actions as held using (kind, osm_type, osm_id)
"""
_STAMPS = ["job_id", "scraped_at", "lead_created_at", "lead_updated_at"]


def compare(workspace: Workspace, region: str, prefix: str, examples: int) -> dict[str, Any]:
    workspace.region(region)
    schema = region_schema(region, prefix)
    # The build's tables belong to the analyst's role, and the sidecar's owner may not be able to read them.
    with connect(analyst_dsn(workspace)) as connection:
        check_rights(connection)
        plan = _last_plan(connection, region)
        if not all(scalar(connection, "select to_regclass(%s)", [f"{schema}.{name}"]) for name in _MODELS):
            raise Refused(
                f'There is no finished build of {region} under {prefix}; run `eval "$(osmleads env)"`, '
                f"then `dbt build --vars '{{region: {region}}}'`."
            )
        values = {"region": region, "plan_id": plan["id"], "stamps": _STAMPS, "examples": examples}
        parts = {
            name: _differences(connection, query.format(schema=schema), values)
            for name, query in (("mappings", _MAPPINGS), ("candidates", _CANDIDATES), ("actions", _ACTIONS))
        }
    return {
        "region": region,
        "prefix": prefix,
        "plan_id": plan["id"],
        "differs": any(part[change] for part in parts.values() for change in _SIGNS),
        "has_newer_data": plan["has_newer_data"],
        **parts,
    }


def describe_comparison(found: dict[str, Any]) -> str:
    verdict = "differs from" if found["differs"] else "decides the same as"
    lines = [f"The build {found['prefix']} of {found['region']} {verdict} plan {found['plan_id']}."]
    for name in ("mappings", "candidates", "actions"):
        part = found[name]
        counts = [f"{part[change]:,} {change}" for change in _SIGNS if part[change]]
        counts += [f"{part['same']:,} the same"]
        counts += [f"{part['settled']:,} applied or rejected since"] if part["settled"] else []
        lines.append(f"{name.capitalize()}: {', '.join(counts)}")
        lines += [f"  {_example(example)}" for example in part["examples"]]
        if unshown := sum(part[change] for change in _SIGNS) - len(part["examples"]):
            lines.append(f"  and {counted(unshown, 'other')}; --examples N shows more")
    if found["mappings"]["removed"]:
        lines.append(
            "A removed mapping is one that these rules would not make. It stands until it is detached."
        )
    if found["has_newer_data"]:
        lines.append("Data has been loaded since the plan, so not every difference need come from the rules.")
    return "\n".join(lines)


def _last_plan(connection: Connection, region: str) -> Row:
    plan = connection.execute(
        """
        select id,
            exists (select from raw.lead_snapshot where id > plan.lead_snapshot_id and changed_rows > 0)
            or exists (
                select from ledger.source_snapshot
                where region_id = plan.region_id and completeness_status = 'complete'
                    and reconciliation_completed_at is null
            ) as has_newer_data
        from ledger.plan where region_id = %s and kind = 'sync' order by id desc limit 1
        """,
        [region],
    ).fetchone()
    if plan is None:
        raise Refused(f"{region} has no plan to compare with; run `osmleads plan {region}` first.")
    return plan


def _differences(connection: Connection, query: str, values: dict[str, Any]) -> dict[str, Any]:
    rows = connection.execute(
        f"""
        select shown.*, coalesce(shown.name, (select name from raw.lead where id = noco_record_id)) as name
        from (
            select *, count(*) over (partition by change, kind) as total, row_number() over (
                partition by change, kind order by noco_record_id, osm_type, osm_id
            ) as place
            from ({query}) as compared
        ) as shown
        where place = 1 or (place <= %(examples)s and change in ('added', 'removed', 'changed'))
        order by change, kind, place
        """,
        values,
    ).fetchall()
    groups = [row for row in rows if row["place"] == 1]
    return {
        **{
            change: sum(group["total"] for group in groups if group["change"] == change)
            for change in (*_SIGNS, "same", "settled")
        },
        "examples": [
            {key: row.get(key) for key in ("change", "kind", "noco_record_id", "osm_type", "osm_id", "name")}
            | {"fields": _changed_fields(row), "holds": row.get("holds") or []}
            for row in rows
            if row["change"] in _SIGNS and row["place"] <= values["examples"]
        ],
    }


def _changed_fields(row: Row) -> dict[str, dict[str, Any]]:
    if row["change"] != "changed":
        return {}
    before, after = row["before"], row["after"]
    return {
        field: {"plan": before.get(field), "build": after.get(field)}
        for field in sorted({*before, *after})
        if before.get(field) != after.get(field)
    }


def _example(example: Row) -> str:
    words = [_SIGNS[example["change"]], example["kind"]]
    words += [f"lead {example['noco_record_id']}"] if example["noco_record_id"] else []
    words += [f"{example['osm_type']}/{example['osm_id']}"] if example["osm_id"] else []
    words += [f'"{one_line(example["name"], 50)}"'] if example["name"] else []
    details = [
        f"{field} {one_line(values['plan'], 40) or '(none)'} -> {one_line(values['build'], 40) or '(none)'}"
        for field, values in example["fields"].items()
    ]
    details += [f"now held: {one_line('; '.join(example['holds']))}"] if example["holds"] else []
    return " ".join(words) + (f": {', '.join(details)}" if details else "")
