"""Why a whole plan is refused. Only the limit on deletes has a flag that lifts it."""

from datetime import timedelta

from psycopg.types.json import Jsonb

from osmleads_core.noco.shape import Shape
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.errors import Refused
from osmleads_core.statements import statement
from osmleads_writer.fields import writable_in
from osmleads_writer.journal import MAX_PLAN_AGE, Plan
from osmleads_writer.ports import Terms


def delete_limit(mapped_leads: int) -> int:
    return min(500, max(10, mapped_leads // 100))


def guard(connection: Connection, plan: Plan, terms: Terms, shape: Shape) -> None:
    [facts] = connection.execute(
        statement(__file__, "plan_facts"),
        {"plan": plan.id, "writable": Jsonb(writable_in(shape)), "unwritable": shape.unwritable_fields},
    )
    if facts["is_retired"]:
        raise Refused(
            f"Plan {plan.id} is for {plan.region_id}, which is retired. Nothing was written; if the plan is "
            f"still wanted, run `osmleads region reinstate {plan.region_id} --by NAME`."
        )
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
        return f"has an action ({action}) that names a field which the writer may not write to this table"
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
