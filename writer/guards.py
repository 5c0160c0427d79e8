"""Why a whole plan is refused. Only the limit on deletes has a flag that lifts it."""

from datetime import timedelta

from psycopg.types.json import Jsonb

from sidecar.connection import Connection, Row
from sidecar.errors import Refused
from writer.fields import WRITABLE
from writer.journal import Plan
from writer.ports import Terms

MAX_PLAN_AGE = timedelta(days=14)

_FACTS = """
select
    plan.superseded_by_plan_id, plan.mapped_leads, now() - plan.created_at as age,
    plan.actions_hash = ledger.actions_hash(plan.id) as is_as_frozen,
    (select now() - data_time from ledger.source_snapshot where id = plan.source_snapshot_id) as data_age,
    approved.*
from ledger.plan, lateral (
    select
        count(*) filter (where action.kind = 'delete') as deletes,
        count(*) filter (where action.kind = 'delete' and outcome is distinct from 'applied') as deletes_left,
        min(action.id) filter (where decided_hash <> ledger.action_hash(action)) as altered_action,
        min(action.id) filter (
            where not (%(writable)s -> action.kind)
                @> jsonb_path_query_array(values_after, 'strict $.keyvalue().key')
        ) as overreaching_action,
        min(action.id) filter (
            where action.kind = 'create'
                and not values_after @> (identity || jsonb_build_object('job_id', plan.run_id))
        ) as untraceable_action,
        min(action.id) filter (
            where action.kind = 'refresh' and exists (
                select from jsonb_each_text(identity) as own
                where values_after ? own.key and array[
                    btrim(coalesce(evidence_json -> 'record' ->> own.key, '')),
                    btrim(coalesce(values_after ->> own.key, ''))
                ] <> case plan.kind when 'undo' then array[own.value, ''] else array['', own.value] end
            )
        ) as reassigning_action,
        min(action.id) filter (
            where (plan.kind = 'undo') <> (undoes_action_id is not null)
                or (action.kind = 'restore' and plan.kind <> 'undo')
        ) as misplaced_action
    from ledger.action join ledger.action_state on action_id = action.id
    cross join jsonb_build_object(
        'osm_type', osm_type, 'osm_id', osm_id::text,
        'osm_url', 'https://www.openstreetmap.org/' || osm_type || '/' || osm_id
    ) as identity
    where action.plan_id = plan.id and decision = 'approved'
) as approved
where plan.id = %(plan)s
"""


def delete_limit(mapped_leads: int) -> int:
    return min(500, max(10, mapped_leads // 100))


def guard(connection: Connection, plan: Plan, terms: Terms) -> None:
    [facts] = connection.execute(_FACTS, {"plan": plan.id, "writable": Jsonb(dict(WRITABLE))})
    if fault := _fault(plan, facts, terms):
        again = f"undo {plan.undoes_plan_id}" if plan.undoes_plan_id else f"plan {plan.region_id}"
        raise Refused(f"Plan {plan.id} {fault}. Nothing was written; make a new one with `osmleads {again}`.")
    if newer := facts["superseded_by_plan_id"]:
        raise Refused(f"Plan {plan.id} is superseded by plan {newer}. Nothing was written; apply that one.")
    if facts["deletes_left"]:
        _guard_deletes(plan, facts, terms)


def _fault(plan: Plan, facts: Row, terms: Terms) -> str | None:
    if plan.noco_table_id != terms.table_id:
        return f"is for the table {plan.noco_table_id}, not {terms.table_id}"
    if not facts["is_as_frozen"]:
        return "was altered after it was made"
    if action := facts["altered_action"]:
        return f"has an action ({action}) that was altered after its approval"
    if action := facts["overreaching_action"]:
        return f"has an action ({action}) that names a field which the writer may not write"
    if action := facts["untraceable_action"]:
        return f"has a create ({action}) without the job_id and osm_url by which its row is found"
    if action := facts["reassigning_action"]:
        return f"has a refresh ({action}) that would change which OSM object its lead names"
    if action := facts["misplaced_action"]:
        return f"has an action ({action}) that does not belong in a {plan.kind} plan"
    if facts["superseded_by_plan_id"]:
        return None
    if plan.rules_hash != terms.rules_hash:
        return f"was made under other rules ({plan.rules_hash}, now {terms.rules_hash})"
    if facts["age"] > MAX_PLAN_AGE:
        return f"is over {MAX_PLAN_AGE.days} days old"
    return None


def _guard_deletes(plan: Plan, facts: Row, terms: Terms) -> None:
    age = facts["data_age"]
    if plan.kind != "undo" and (age is None or age / timedelta(days=1) > terms.max_snapshot_age_days):
        how_old = "of unknown age" if age is None else f"{age.days} days old"
        raise Refused(
            f"Plan {plan.id} deletes leads on OSM data that is {how_old}; the limit is "
            f"{terms.max_snapshot_age_days} days ([safety] max_snapshot_age_days). Nothing was written; "
            "load a newer extract and plan again, or reject the deletes."
        )
    # Deletes already made count too, or approving a few at a time would pass the limit.
    deletes, mapped = facts["deletes"], facts["mapped_leads"]
    if deletes > delete_limit(mapped) and terms.allow_deletes != deletes:
        raise Refused(
            f"Plan {plan.id} deletes {deletes:,} of {mapped:,} leads in {plan.region_id} "
            f"({deletes / max(mapped, deletes):.1%}); the limit is {delete_limit(mapped)}. "
            f"Nothing was written. Look at them with `osmleads review {plan.id}`, "
            f"then pass --allow-deletes {deletes}."
        )
