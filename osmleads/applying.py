"""`apply`: gives the writer its token, its settings, its locks and its view of the live table."""

from contextlib import closing

from osmleads.dbt_runner import SHARED_SCHEMA
from osmleads.loading_leads import live_leads
from osmleads.shared_build import ensure_shared
from osmleads.version import CODE_VERSION
from osmleads.workspace import Workspace
from sidecar.locks import snapshot_lock, writer_lock
from writer.api import NocoWriteRepository
from writer.journal import Journal
from writer.ports import Pace, Terms
from writer.result import ApplyResult
from writer.run import apply_plans, reach
from writer.stopping import StopRequest
from writer.writes import Desk


def apply_plan(
    workspace: Workspace, plan_id: int | None, *, dry_run: bool = False, allow_deletes: int | None = None
) -> ApplyResult:
    """Writes a plan's approved actions, or with None those of every current plan.

    It raises if it cannot begin. Once it has begun, whatever stops it is in the result.
    """
    settings, noco = workspace.settings, workspace.settings.noco
    pace, stop = Pace(**settings.writer.model_dump()), StopRequest()
    token = noco.secret("token", "[noco]")
    terms = Terms(
        table_id=noco.table_id,
        rules_hash=workspace.rules.hash,
        rules_schema=SHARED_SCHEMA,
        code_version=CODE_VERSION,
        max_snapshot_age_days=settings.safety.max_snapshot_age_days,
        allow_deletes=allow_deletes,
    )
    with (
        closing(NocoWriteRepository(noco.url, noco.table_id, token, pace, stop.sleep)) as api,
        workspace.connect() as connection,
        writer_lock(connection),
        snapshot_lock(connection),
        live_leads(workspace, connection) as live,
    ):
        desk = Desk(connection, Journal(connection), api, live, pace, terms, stop, ApplyResult(dry_run))
        reach(desk)
        if plan_id is not None:
            # A wrong number is told before the rules are built.
            desk.journal.plan(plan_id)
        ensure_shared(workspace, connection)
        with stop.on_signals():
            apply_plans(desk, plan_id)
    return desk.result
