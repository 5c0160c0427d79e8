"""`undo`: a new plan that reverses what a plan applied, and lists what it has to leave."""

from typing import Any

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.jobs.loading_leads import load_noco
from osmleads.planning.freezing import freeze_plan
from osmleads.planning.summary import empty_summary
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock, snapshot_lock
from osmleads_core.statements import statement
from osmleads_writer.journal import Journal, Plan

LISTED_LEFT = 1000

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
                statement(__file__, "undo_steps"),
                {"plan": plan_id, "snapshot": undone.lead_snapshot_id},
            )
            return freeze_plan(
                connection,
                workspace,
                region=undone.region_id,
                kind="undo",
                actions_query=statement(__file__, "undo_actions"),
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
    actions = statement(__file__, "undo_actions")
    fingerprints = (
        f"select coalesce(string_agg(fingerprint, '' order by fingerprint), '') from ({actions}) as a"
    )
    return empty_summary(connection, undone.region_id, "undo") | {
        "report_hash": scalar(connection, f"select encode(sha256(({fingerprints})::bytea), 'hex')", {}),
        "held": connection.execute(_HELD).fetchall(),
        "left": connection.execute(_LEFT, [LISTED_LEFT]).fetchall(),
    }
