"""Where each region stands: the age of its data, what waits for a person, and unfinished applies."""

from datetime import UTC, datetime, timedelta
from typing import Any

from osmleads.config.workspace import Workspace
from osmleads.planning.summary import open_now
from osmleads.regions.decisions import is_retired
from osmleads.scoring.wording import kinds_in_words
from osmleads.terminal import counted, one_line
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.locks import region_is_locked, writer_is_locked
from osmleads_core.statements import statement
from osmleads_writer.journal import MAX_PLAN_AGE

_SNAPSHOT = """
    select id as snapshot_id, data_time, extract(day from now() - data_time)::integer as data_age_days,
        now() - data_time > make_interval(days => %(max_age)s) as is_too_old_for_deletes,
        reconciliation_completed_at is not null as is_planned
    from ledger.source_snapshot where region_id = %(region)s and is_in_sequence
    order by data_time desc limit 1
"""
_NO_SNAPSHOT = dict.fromkeys(["snapshot_id", "data_time", "data_age_days"]) | {
    "is_too_old_for_deletes": False,
    "is_planned": False,
}
_LAST_LOAD = """
    select id as snapshot_id, completeness_status, downloaded_at, failure_reason
    from ledger.source_snapshot where region_id = %(region)s order by downloaded_at desc limit 1
"""
_UNSETTLED_PLANS = """
    select array(
        select distinct plan_id from ledger.action where id in (
            select action_id from ledger.write_journal group by action_id
            having max(id) = max(id) filter (where event = 'intent')
        )
    )
"""
_PENDING = """
    select (summary_json #>> '{eligibility,pending_review}')::bigint from ledger.plan
    where region_id = %(region)s and kind = 'sync' order by id desc limit 1
"""
_OPEN_WORK = ("undecided", "to_apply", "failed", "outdated")


def known_regions(workspace: Workspace, connection: Connection) -> list[str]:
    """Those of the settings, and those that have left the settings and still have data."""
    loaded = connection.execute("select distinct region_id from ledger.source_snapshot where is_in_sequence")
    return sorted({*workspace.settings.regions, *(row["region_id"] for row in loaded)})


def read_status(workspace: Workspace) -> dict[str, Any]:
    with workspace.connect() as connection:
        values = {
            "max_age": workspace.settings.safety.max_snapshot_age_days,
            "max_plan_age": MAX_PLAN_AGE,
            "rules_hash": workspace.rules.hash,
            "unsettled_plans": scalar(connection, _UNSETTLED_PLANS),
        }
        is_applying = writer_is_locked(connection)
        return {
            "leads": connection.execute(
                "select id as snapshot_id, taken_at, row_count as rows from raw.lead_snapshot "
                "order by id desc limit 1"
            ).fetchone(),
            "is_applying": is_applying,
            "regions": {
                region: _region(workspace, connection, values | {"region": region}, is_applying)
                for region in known_regions(workspace, connection)
            },
        }


def _region(workspace: Workspace, connection: Connection, values: Row, is_applying: bool) -> Row:
    region = values["region"]
    state = {
        "is_in_settings": region in workspace.settings.regions,
        "is_retired": is_retired(connection, region),
        "is_busy": region_is_locked(connection, region),
        **(connection.execute(_SNAPSHOT, values).fetchone() or _NO_SNAPSHOT),
        "last_load": connection.execute(_LAST_LOAD, values).fetchone(),
        "plans": connection.execute(statement(__file__, "plans"), values).fetchall(),
        **open_now(connection, region),
        "pending_review": scalar(connection, _PENDING, values) or 0,
    }
    # During an apply, an open intent is a write on its way.
    unsettled = [] if is_applying else [plan for plan in state["plans"] if plan["unsettled"]]
    cut_off = [
        f"The apply of plan {plan['plan_id']} was cut off with {counted(plan['unsettled'], 'write')} "
        f"unsettled: osmleads apply {plan['plan_id']}"
        for plan in unsettled
    ]
    if state["is_retired"]:
        return state | {"waiting": cut_off}
    in_use = [*_data_tasks(workspace, region, state), *_decision_tasks(workspace, region, state)]
    return state | {"waiting": cut_off + in_use}


def _data_tasks(workspace: Workspace, region: str, state: Row) -> list[str]:
    if not state["is_in_settings"]:
        return [
            f"It has left the settings and can still hold deletes: osmleads region retire {region} --by NAME"
        ]
    if state["is_busy"]:
        return []
    load, downloads = state["last_load"], workspace.region(region).geofabrik
    # Only `run` goes on with a new region's old extracts.
    again = f"osmleads {'run' if downloads else 'load osm'} {region}"
    if load and load["completeness_status"] != "complete":
        reason = one_line(load["failure_reason"] or f"It was cut off: {again}", 600)
        return [f"The last load, of {load['downloaded_at']:%Y-%m-%d}, did not count. {reason}"]
    if state["snapshot_id"] is None:
        return [f"Nothing is loaded: osmleads run {region}"]
    if downloads and not state["plans"]:
        return [f"It has no plan yet: {again}"]
    if state["is_too_old_for_deletes"]:
        is_just_loaded = datetime.now(UTC) - load["downloaded_at"] < timedelta(days=1)
        remedy = ", although it was just loaded. Check where its extracts come from."
        return [
            "The data is too old for deletes" + (remedy if is_just_loaded else f": osmleads run {region}")
        ]
    return [] if state["is_planned"] else [f"The data is not planned yet: osmleads plan {region}"]


def _way_to_decide(workspace: Workspace, plan_id: int) -> str:
    has_files = workspace.review_folder(f"plan-{plan_id}").exists()
    return "osmleads serve --by NAME" if has_files else f"osmleads review {plan_id}"


def _decision_tasks(workspace: Workspace, region: str, state: Row) -> list[str]:
    tasks = []
    for plan in state["plans"]:
        number = plan["plan_id"]
        if plan["obstacle"] == "superseded" or not any(plan[count] for count in _OPEN_WORK):
            continue
        again = (
            f": osmleads plan {region}" if plan["kind"] == "sync" else f"; make the {plan['kind']} plan again"
        )
        if plan["obstacle"]:
            tasks.append(f"Plan {number} is {plan['obstacle']}, and cannot be applied{again}")
            continue
        if outdated := plan["outdated"]:
            tasks.append(
                f"A later decision has outdated {counted(outdated, 'action')} of plan {number}{again}"
            )
        if plan["undecided"]:
            undecided = counted(plan["undecided"], "action")
            suspicious = f", {plan['suspicious']:,} of them suspicious" if plan["suspicious"] else ""
            tasks.append(
                f"Plan {number} has {undecided} to decide{suspicious}: {_way_to_decide(workspace, number)}"
            )
        if left := plan["to_apply"] + plan["failed"]:
            failed = f", {plan['failed']:,} of them failed before" if plan["failed"] else ""
            tasks.append(
                f"Plan {number} has {counted(left, 'action')} to apply{failed}: osmleads apply {number}"
            )
    if questions := state["open_questions"]:
        kinds = kinds_in_words(questions)
        way = _way_to_decide(
            workspace, max(plan["plan_id"] for plan in state["plans"] if plan["kind"] != "undo")
        )
        tasks.append(f"{counted(state['questions'], 'question')} to answer ({kinds}): {way}")
    if pending := state["pending_review"]:
        tasks.append(
            f"{counted(pending, 'business', 'businesses')} pending in a profile: osmleads profile pending {region}"
        )
    return tasks
