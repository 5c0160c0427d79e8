"""`undo`: a new plan that reverses what a plan applied, and lists what it has to leave."""

from typing import Any

from osmleads.dbt_runner import SHARED_SCHEMA
from osmleads.loading_leads import load_noco
from osmleads.planning.freezing import freeze_plan
from osmleads.planning.summary import empty_summary
from osmleads.workspace import Workspace
from sidecar.connection import Connection, scalar
from sidecar.errors import Refused, WrongCall
from sidecar.locks import recording_lock, snapshot_lock
from writer.journal import Journal, Plan

LISTED_LEFT = 1000

_STEPS = """
with applied as (
    select action.*, journal.noco_record_id as lead_id, journal.id as journal_id
    from ledger.action
    join ledger.write_journal as journal on action_id = action.id and event = 'applied'
    where plan_id = %(plan)s
),
-- Our writes to these leads that have not been undone, an undo's own aside.
standing as (
    select journal.id as journal_id, journal.noco_record_id as lead_id, action.kind
    from ledger.write_journal as journal
    join ledger.action on action.id = journal.action_id and action.undoes_action_id is null
    where event = 'applied' and journal.noco_record_id in (select lead_id from applied)
        and action.id not in (
            select undoes_action_id from ledger.action
            join ledger.write_journal on action_id = action.id and event = 'applied'
            where undoes_action_id is not null
        )
),
traced as materialized (
    select applied.*, mapping.id as mapping_id, mapping.adoption_outcome, mapping.active as is_mapped,
        (select raw.lead_record(lead) from raw.lead where id = applied.lead_id) as record,
        (
            select record_json from ledger.write_journal
            where noco_record_id = applied.lead_id and event = 'applied' order by id desc limit 1
        ) as as_left,
        last.journal_id > applied.journal_id as is_written_again,
        (
            select detail_json -> 'baseline_id' from ledger.write_journal
            where action_id = applied.id and event = 'intent' order by id desc limit 1
        ) as baseline_id
    from applied
    join standing using (journal_id, lead_id)
    join (select lead_id, max(journal_id) as journal_id from standing group by 1) as last using (lead_id)
    left join lateral (
        select * from ledger.noco_lead_mapping
        where noco_record_id = applied.lead_id and osm_type = applied.osm_type and osm_id = applied.osm_id
        order by id desc limit 1
    ) as mapping on true
),
evidenced as materialized (
    select *, case when record is not null then recorded_relationships(record, null) end as relationships
    from traced
)
select *, case
    when kind = 'refresh' and is_written_again then '{"reason": "written_again"}'
    when kind <> 'delete' and record is not null and is_mapped is not true then '{"reason": "mapping_ended"}'
    when kind = 'delete' and (
        exists (
            select from ledger.noco_lead_mapping
            where active and osm_type = evidenced.osm_type and osm_id = evidenced.osm_id
        ) or exists (
            select from int_leads_normalized
            where osm_type = evidenced.osm_type and osm_id = evidenced.osm_id and not is_trashed
                and noco_record_id > (select max_record_id from raw.lead_snapshot where id = %(snapshot)s)
        )
    ) then '{"reason": "duplicate", "why": "its object has another lead"}'
    else undo_step(kind, values_before, values_after, as_left, record, relationships)
end as step
from evidenced
"""
_ACTIONS = """
select step ->> 'kind' as kind, lead_id as noco_record_id, osm_type, osm_id,
    step -> 'values_before' as values_before, step -> 'values_after' as values_after,
    array['undoes the ' || kind || ' of plan ' || plan_id]
        || array_remove(array['changed or claimed since, and left: ' || (step ->> 'why')], null) as reasons,
    jsonb_build_object(
        'name', evidence_json -> 'name', 'payload', evidence_json -> 'payload',
        'snapshot_id', evidence_json -> 'snapshot_id', 'mapping_id', mapping_id, 'baseline_id', baseline_id
    ) || case kind
        when 'refresh' then jsonb_build_object('record', record)
        when 'create' then jsonb_build_object(
            'record', record, 'safety', step -> 'safety', 'waive_staleness', true,
            'tombstone', lead_tombstone(record, relationships, evidence_json -> 'payload')
        )
        else jsonb_build_object(
            'adoption_outcome', adoption_outcome,
            'keys', evidence_json #> '{tombstone,normalized_business_identity}',
            'is_chain', evidence_json #> '{tombstone,normalized_business_identity,is_chain}'
        )
    end as evidence_json,
    md5(concat('undo', id, step -> 'values_after')) as fingerprint, id as undoes_action_id
from undo_steps where step ? 'kind'
"""
_HELD = """
select kind, step ->> 'reason' collate "C" as reason, count(*) from undo_steps
where step ? 'reason' and not step ? 'kind' group by 1, 2 order by 1, 3 desc, 2
"""
_LEFT = """
select id as action_id, kind, lead_id as noco_record_id, step ->> 'reason' as reason,
    coalesce(step ->> 'why', '') as detail
from undo_steps where step ? 'reason' order by id limit %s
"""


def undo_plan(workspace: Workspace, plan_id: int) -> dict[str, Any]:
    """Returns the new plan's summary. Nothing is written to NocoDB until it is approved and applied."""
    with workspace.connect() as connection, snapshot_lock(connection):
        undone = Journal(connection).plan(plan_id)
        _refuse_unfit(connection, undone, workspace.settings.noco.table_id)
        load_noco(workspace, connection)
        with recording_lock(connection), connection.transaction():
            connection.execute(f"set local search_path = {SHARED_SCHEMA}")
            connection.execute(
                f"create temporary table undo_steps on commit drop as {_STEPS}",
                {"plan": plan_id, "snapshot": undone.lead_snapshot_id},
            )
            return freeze_plan(
                connection,
                workspace,
                region=undone.region_id,
                kind="undo",
                actions_query=_ACTIONS,
                summary=_summary(connection, undone),
                undoes_plan_id=plan_id,
            )


def _refuse_unfit(connection: Connection, plan: Plan, table_id: str) -> None:
    if plan.kind == "undo":
        raise WrongCall(f"Plan {plan.id} is itself an undo, which cannot be undone; give another plan.")
    if plan.noco_table_id != table_id:
        raise Refused(f"Plan {plan.id} is for the table {plan.noco_table_id}; use the settings that name it.")
    for actions in Journal(connection).open_intents():
        raise Refused(
            f"Writes of plan {actions[0].plan_id} are unsettled, so no undo was planned; "
            f"run `osmleads apply {actions[0].plan_id}` first."
        )


def _summary(connection: Connection, undone: Plan) -> dict[str, Any]:
    fingerprints = (
        f"select coalesce(string_agg(fingerprint, '' order by fingerprint), '') from ({_ACTIONS}) as a"
    )
    return empty_summary(connection, undone.region_id, "undo") | {
        "report_hash": scalar(connection, f"select encode(sha256(({fingerprints})::bytea), 'hex')"),
        "held": connection.execute(_HELD).fetchall(),
        "left": connection.execute(_LEFT, [LISTED_LEFT]).fetchall(),
    }
