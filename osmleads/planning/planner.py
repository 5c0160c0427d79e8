"""Builds a region's models and, only if their tests pass, records the result in one transaction."""

import logging
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from osmleads.config.workspace import Workspace
from osmleads.dbt.region_build import region_build
from osmleads.dbt.runner import region_schema
from osmleads.dbt.search_index import index_objects
from osmleads.dbt.shared_build import drop_caches, ensure_shared, newest_lead_snapshot, shared_is_current
from osmleads.jobs.loading_leads import load_noco, snapshot_has_other_columns, snapshot_is_behind_our_writes
from osmleads.planning.freezing import freeze_plan
from osmleads.planning.overtaking import catch_up_on_rejections, ledger_marks, was_overtaken
from osmleads.planning.record_leads import record_leads, record_standings
from osmleads.planning.record_source import check_source, record_source
from osmleads.planning.summary import summarize_build
from osmleads.profiles.catalog import check_version, find_profile, read_profiles
from osmleads.regions.areas import publish_area
from osmleads.regions.renaming import leads_left_behind
from osmleads.reports.schema import ensure_reports
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Failed, Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock, region_lock, snapshot_lock
from osmleads_core.statements import statement

MAX_BUILDS = 5

log = logging.getLogger("osmleads")

Summary = dict[str, Any]


def plan(
    workspace: Workspace,
    region: str,
    *,
    report_only: bool = False,
    cleanup_profile: str | None = None,
    include_uncovered: bool = False,
    full: bool = False,
    on_build: Callable[[Connection, Summary], None] | None = None,
) -> Summary:
    """`on_build` can read the models that have a contract, after the plan is recorded and before they are dropped."""
    profiles = workspace.region(region).profiles
    if cleanup_profile is not None and cleanup_profile not in profiles:
        raise WrongCall(f"{region} has no profile {cleanup_profile}; clean up one of {', '.join(profiles)}.")
    variables: dict[str, Any] = {"region": region}
    if cleanup_profile:
        variables |= {"cleanup_profile": cleanup_profile, "include_uncovered": str(include_uncovered)}
    with workspace.connect() as connection, region_lock(connection, region):
        check_source(workspace, connection, region)
        publish_area(workspace, connection, region)
        if cleanup_profile:
            _refuse_unapproved(workspace, connection, cleanup_profile)
        ensure_reports(workspace, connection)
        if full:
            drop_caches(workspace, connection)
        with _current_snapshot(workspace, connection, region):
            for _ in range(MAX_BUILDS):
                with recording_lock(connection):
                    marks = ledger_marks(connection)
                with region_build(workspace, connection, variables):
                    summary = summarize_build(connection, region, "cleanup" if cleanup_profile else "sync")
                    summary["left_behind"] = leads_left_behind(workspace, connection, region)
                    if cleanup_profile:
                        summary |= {
                            "cleanup_profile": cleanup_profile,
                            "include_uncovered": include_uncovered,
                        }
                    if done := summary if report_only else _record(workspace, connection, marks, summary):
                        if on_build:
                            on_build(connection, done)
                        return done
                log.info("Some of the leads or objects of %s were recorded meanwhile; building again", region)
    raise Failed(
        f"Other work overtook {MAX_BUILDS} builds of {region}, so nothing was recorded; plan it again."
    )


@contextmanager
def _current_snapshot(workspace: Workspace, connection: Connection, region: str) -> Iterator[None]:
    """Shares the snapshot's lock, once the snapshot shows our last write and today's columns, and is normalised."""
    for _ in range(MAX_BUILDS):
        with snapshot_lock(connection, shared=True):
            _refuse_open_intents(connection, region)
            is_behind = _snapshot_is_behind(workspace, connection)
            if not is_behind and shared_is_current(workspace, connection):
                yield
                return
        with snapshot_lock(connection):
            if _snapshot_is_behind(workspace, connection):
                load_noco(workspace, connection)
            ensure_shared(workspace, connection)
    raise Failed("Other work keeps changing the snapshot or the rules; plan again when it has ended.")


def _snapshot_is_behind(workspace: Workspace, connection: Connection) -> bool:
    if newest_lead_snapshot(connection) is None:
        raise Refused(
            "There is no snapshot of the lead table, so nothing was planned; run `osmleads load noco`."
        )
    table_id = scalar(connection, "select noco_table_id from raw.lead_snapshot order by id desc limit 1")
    return (
        table_id != workspace.settings.noco.table_id
        or snapshot_has_other_columns(workspace, connection)
        or snapshot_is_behind_our_writes(connection)
    )


def _refuse_unapproved(workspace: Workspace, connection: Connection, name: str) -> None:
    profile = find_profile(read_profiles(workspace.rules.folder), name)
    if check_version(connection, profile) is None:
        raise Refused(
            f"Nobody has approved version {profile.version} of {name}, so no clean-up was planned; "
            f"run `osmleads profile approve {name} --by NAME` first."
        )


def _refuse_open_intents(connection: Connection, region: str) -> None:
    plan_id = scalar(connection, statement(__file__, "unsettled_plan"), {"region": region})
    if plan_id is not None:
        raise Refused(
            f"The apply of plan {plan_id} was cut off and some writes in {region} are unsettled, so nothing was "
            f"planned. Run `osmleads apply {plan_id}` first."
        )


def _record(workspace: Workspace, connection: Connection, marks: Row, summary: Summary) -> Summary | None:
    """Records nothing, and returns None, if other work has recorded something since `marks` that the build read."""
    region, run_id = summary["region"], str(uuid.uuid4())
    with recording_lock(connection), connection.transaction():
        if was_overtaken(connection, region, marks):
            return None
        record_source(connection, region)
        record_leads(connection, workspace, region, run_id)
        # A clean-up weighs other deletes, so it cannot say why a gone lead is kept.
        if summary["kind"] == "sync":
            record_standings(connection, region)
        index_objects(connection, region_schema(region), region)
        frozen = freeze_plan(
            connection,
            workspace,
            region=region,
            kind=summary["kind"],
            actions_query=f"select *, null::bigint as undoes_action_id from {region_schema(region)}.actions",
            run_id=run_id,
            summary=summary,
        )
        catch_up_on_rejections(connection, frozen["plan_id"], marks)
        return frozen
