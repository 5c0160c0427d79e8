"""A month as Dagster definitions, with regions as partitions.

Each step is an osmleads command, so a worker needs only osmleads, its settings and the way to the sidecar.
"""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dagster as dg

from osmleads.alerts.sending import send_alert
from osmleads.config.workspace import Workspace
from osmleads.jobs.children import child_command
from osmleads.regions.renaming import is_retired
from osmleads_core.sidecar.errors import WrongCall

# On each run of a month: the id of the snapshot's run that began it.
MONTH_TAG = "osmleads/month"
PARTITION_TAG = "dagster/partition"


def monthly_definitions(
    config: Path | None = None,
    *,
    cron: str = "0 2 3 * *",
    retries: int = 2,
    retry_seconds: float = 600,
    sensor_seconds: int = 30,
) -> dg.Definitions:
    """Without `config`, the settings are found as the command line finds them."""
    workspace = Workspace(config)
    regions = list(workspace.settings.regions)
    retry = dg.RetryPolicy(max_retries=retries, delay=retry_seconds)

    @dg.asset(retry_policy=retry, description="The sidecar's copy of the lead table.")
    def lead_snapshot() -> dg.MaterializeResult[None]:
        return dg.MaterializeResult(metadata=_osmleads(workspace, "load", "noco"))

    @dg.asset(
        deps=[lead_snapshot],
        partitions_def=dg.StaticPartitionsDefinition(regions),
        retry_policy=retry,
        description="A region's newest extract, loaded and planned.",
    )
    def region_plan(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        return dg.MaterializeResult(metadata=_plan(workspace, context.partition_key))

    @dg.asset(
        deps=[region_plan], description="What is approved, written to NocoDB; then the digest of what waits."
    )
    def applied_actions() -> dg.MaterializeResult[None]:
        try:
            result = _osmleads(workspace, "apply", "--all")
        finally:
            _osmleads(workspace, "digest")
        counts = {name: result[name] for name in ("applied", "skipped", "failed", "pending")}
        if result["stopped"] or result["failed"] or result["refused"]:
            raise dg.Failure("Not all that is approved was written.", {**counts, "result": result})
        return dg.MaterializeResult(metadata=counts)

    snapshot_job = dg.define_asset_job("snapshot", [lead_snapshot])
    plan_job = dg.define_asset_job("plan", [region_plan])
    apply_job = dg.define_asset_job("apply", [applied_actions])

    @dg.sensor(
        jobs=[plan_job, apply_job],
        minimum_interval_seconds=sensor_seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def month(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """After a snapshot it plans every region, and once all have ended, well or not, it applies."""
        succeeded = dg.RunsFilter(job_name=snapshot_job.name, statuses=[dg.DagsterRunStatus.SUCCESS])
        for snapshot in context.instance.get_runs(succeeded, limit=1):
            tags = {MONTH_TAG: snapshot.run_id}
            runs = context.instance.get_runs(dg.RunsFilter(job_name=plan_job.name, tags=tags))
            waiting = set(regions) - {run.tags[PARTITION_TAG] for run in runs}
            for region in sorted(waiting):
                yield dg.RunRequest(
                    f"{snapshot.run_id} {region}", job_name=plan_job.name, partition_key=region, tags=tags
                )
            if not waiting and all(run.is_finished for run in runs):
                yield dg.RunRequest(snapshot.run_id, job_name=apply_job.name, tags=tags)

    @dg.run_failure_sensor(
        monitored_jobs=[snapshot_job, plan_job],
        minimum_interval_seconds=sensor_seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def alert(context: dg.RunFailureSensorContext) -> None:
        """Once a step's retries are used up. `apply` sends its own alerts."""
        run = context.dagster_run
        title = f"the {run.job_name} of {run.tags.get(PARTITION_TAG, 'the lead table')} failed"
        send_alert(workspace, title, [f"Dagster's run {run.run_id} says why."])

    return dg.Definitions(
        assets=[lead_snapshot, region_plan, applied_actions],
        jobs=[snapshot_job, plan_job, apply_job],
        schedules=[dg.ScheduleDefinition(name="monthly", job=snapshot_job, cron_schedule=cron)],
        sensors=[month, alert],
        # The commands are processes already.
        executor=dg.in_process_executor,
    )


def _plan(workspace: Workspace, region: str) -> dict[str, Any]:
    with workspace.connect() as connection:
        if is_retired(connection, region):
            return {"is_retired": True}
    if workspace.region(region).geofabrik:
        _osmleads(workspace, "load", "osm", region)
    plan = _osmleads(workspace, "plan", region)
    counts: dict[str, int] = plan["actions"]
    return {name: plan[name] for name in ("plan_id", "data_time", "questions", "standing")} | counts


def _osmleads(workspace: Workspace, *arguments: str) -> dict[str, Any]:
    """Its progress goes to the step's stderr."""
    command = child_command(workspace, *arguments)
    ran = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    answer: dict[str, Any] = json.loads(ran.stdout or '{"error": "It gave no answer."}')
    # `apply` exits with 1 or 3 for what it left, and says what that is.
    if "error" in answer or (ran.returncode and arguments[0] != "apply"):
        cause = answer.get("error") or answer.get("message")
        raise dg.Failure(
            f"`osmleads {' '.join(arguments)}` ended with status {ran.returncode}: {cause}",
            allow_retries=ran.returncode != WrongCall.exit_code,
        )
    return answer


@dg.definitions
def defs() -> dg.Definitions:
    return monthly_definitions()
