"""Plans the return of an edit or a lead that a write of ours wiped out. It needs nobody's approval."""

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.planning.freezing import freeze_plan
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.locks import recording_lock
from osmleads_core.statements import statement
from osmleads_writer.journal import MAX_PLAN_AGE

_APPROVE = """
insert into ledger.action_decision (action_id, decision, decided_by, action_hash)
select id, 'approved', 'osmleads', ledger.action_hash(action) from ledger.action where plan_id = %s
"""
_WITH_WORK = """
select array(
    select id from ledger.plan
    where summary_json ? 'puts_back' and created_at > now() - %s and exists (
        select from ledger.action_state
        where plan_id = plan.id and decision = 'approved' and coalesce(outcome, 'failed') = 'failed'
    )
    order by id
)
"""


def plan_put_backs(workspace: Workspace, connection: Connection) -> list[int]:
    """Runs within `apply`, under its locks. Returns the plans of this kind that are still to be written."""
    actions = statement(__file__, "put_backs", shared=SHARED_SCHEMA)
    values = {"max_age": MAX_PLAN_AGE}
    wiping = connection.execute(f"select distinct plan_id, region_id from ({actions}) as actions", values)
    for row in wiping.fetchall():
        with recording_lock(connection), connection.transaction():
            plan = freeze_plan(
                connection,
                workspace,
                region=row["region_id"],
                kind="undo",
                actions_query=f"select * from ({actions}) as actions where plan_id = {row['plan_id']:d}",
                params=values,
                undoes_plan_id=row["plan_id"],
                puts_back=True,
            )
            connection.execute(_APPROVE, [plan["plan_id"]])
    return list(scalar(connection, _WITH_WORK, [MAX_PLAN_AGE]))
