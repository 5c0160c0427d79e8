"""`apply`: gives the writer its token, its settings, its locks and its view of the live table."""

from contextlib import closing
from functools import partial

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.dbt.shared_build import ensure_shared
from osmleads.jobs.loading_leads import live_leads
from osmleads.planning.putting_back import plan_put_backs
from osmleads.version import CODE_VERSION
from osmleads_core.sidecar.locks import snapshot_lock, writer_lock
from osmleads_writer.api import NocoWriteRepository
from osmleads_writer.journal import Journal
from osmleads_writer.ports import Pace, Terms
from osmleads_writer.result import ApplyResult
from osmleads_writer.run import apply_plans, require_api_access
from osmleads_writer.stopping import StopRequest
from osmleads_writer.writes import ApplyContext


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
        result, put_backs = ApplyResult(dry_run), partial(plan_put_backs, workspace, connection)
        context = ApplyContext(
            connection, Journal(connection), api, live, pace, terms, stop, result, put_backs
        )
        require_api_access(context)
        if plan_id is not None:
            # A wrong number is told before the rules are built.
            context.journal.plan(plan_id)
        ensure_shared(workspace, connection)
        with stop.on_signals():
            apply_plans(context, plan_id)
    return result
