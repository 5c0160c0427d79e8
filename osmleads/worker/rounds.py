"""Every few seconds: is a month due, or has someone decided something? It runs one command at a time."""

import fcntl
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import psycopg
from cronsim import CronSim

from osmleads.alerts.failures import SEE_THE_LOG, gist, troubles_of_apply
from osmleads.alerts.sending import send_alert
from osmleads.config.workspace import Workspace
from osmleads.jobs.children import child_command
from osmleads.upkeep.status import read_status
from osmleads.worker.child import run_child
from osmleads.worker.ledger import Ledger, read_ledger
from osmleads.worker.state import State
from osmleads_core.sidecar.connection import connect, first_line
from osmleads_core.sidecar.errors import OsmleadsError, Refused
from osmleads_writer.stopping import Stopped, StopRequest

ROUND_SECONDS = 10
MOST_MONTH_STARTS = 3
FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=15), timedelta(hours=6)
# Longer than a redeploy takes.
ALERT_AFTER = timedelta(minutes=30)

log = logging.getLogger("osmleads")


@dataclass(frozen=True)
class Orders:
    config: Path
    schedule: str
    grace: timedelta
    month_options: Sequence[str] = ()
    heartbeat: Path | None = None
    log_format: str = "text"


def next_month(schedule: str, after: datetime) -> datetime:
    return next(CronSim(schedule, after.astimezone(UTC)))


class Worker:
    def __init__(self, orders: Orders) -> None:
        self.orders, self.stop = orders, StopRequest()
        self._folder = orders.config.parent / ".osmleads"
        self._state_file = self._folder / "worker.json"
        self._said: str | None = None
        # The newest decision at the last apply. A restart forgets it, since it may have mended something.
        self._applied_until = self._planned_until = 0
        self._retry_at: datetime | None = None
        self._wait = FIRST_WAIT
        self._settings_at_last_apply: object = None
        # The last that could be read: they say where alerts go.
        self._workspace: Workspace | None = None
        self._alert_at: datetime | None = None

    def run(self) -> None:
        """Until Ctrl-C or SIGTERM."""
        self._beat()
        with self.stop.on_signals(), suppress(Stopped):
            while True:
                self.round(datetime.now(UTC))
                self.stop.sleep(ROUND_SECONDS)
        log.info("The worker has stopped.")

    def round(self, now: datetime) -> None:
        try:
            if self.orders.config.exists():
                self._workspace = Workspace(self.orders.config)
                self._work(self._workspace, now)
            else:
                self._say(
                    logging.INFO, f"There are no settings at {self.orders.config} yet; run `osmleads init`."
                )
            self._beat()
            self._alert_at = None
        except (OsmleadsError, OSError, psycopg.Error) as error:
            self._say(logging.ERROR, f"The worker cannot work: {first_line(error)}")
            if self.orders.heartbeat:
                self.orders.heartbeat.unlink(missing_ok=True)
            self._alert_once(error, now)

    def _alert_once(self, error: Exception, now: datetime) -> None:
        is_refusal = isinstance(error, Refused)
        self._alert_at = self._alert_at or now + (timedelta() if is_refusal else ALERT_AFTER)
        if self._workspace and now >= self._alert_at:
            line = str(error) if is_refusal else SEE_THE_LOG
            is_told = send_alert(self._workspace, "the worker cannot work", [line], one_will_do=True)
            self._alert_at = datetime.max.replace(tzinfo=UTC) if is_told else now + LONGEST_WAIT

    def _work(self, workspace: Workspace, now: datetime) -> None:
        # Not `workspace.connect()`, which writes.
        with connect(workspace.sidecar_dsn()) as connection:
            ledger = read_ledger(connection, self._applied_until)
        self._folder.mkdir(exist_ok=True)
        with (self._folder / "worker.lock").open("a") as lock:
            try:
                # Not filelock: another scheduler takes its turn with flock(1), so the file must stay.
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            state, schedule = State.read(self._state_file, now), self.orders.schedule
            state.follow(ledger, self._state_file)
            due = None if schedule == "off" else next_month(schedule, state.done_until)
            if ledger.is_busy or self.stop.is_made:
                return
            if due and due <= now:
                self._month(workspace, state, now)
            elif self._is_time_to_apply(workspace, ledger, now):
                # Someone may decide while it plans, so the next round looks again.
                if not self._plan_expired_regions(workspace, ledger):
                    self._apply(workspace, state, ledger, now)
            else:
                outlook = (
                    f"The next month is due at {due:%Y-%m-%d %H:%M} UTC." if due else "No month is scheduled."
                )
                self._say(logging.INFO, f"The worker waits for approvals. {outlook}")

    def _month(self, workspace: Workspace, state: State, now: datetime) -> None:
        """One that failed is not repeated: that would send its digest again, and push out older backups."""
        if state.month_starts >= MOST_MONTH_STARTS:
            state.close_month(now, self._state_file)
            self._give_up_month(workspace)
            return
        state.month_starts += 1
        state.save(self._state_file)
        result = self._run(workspace, "month", *self.orders.month_options)
        if self.stop.is_made and (result is None or result["exit_code"]):
            state.month_starts -= 1
            state.save(self._state_file)
            log.info("The month was interrupted. The worker's next start takes it up.")
        elif result is None:
            log.error("The month was killed, or crashed.")
        else:
            if result["exit_code"]:
                # This raises if the month lost its sidecar, as in a redeploy. It then counts as cut off.
                connect(workspace.sidecar_dsn()).close()
            if "apply" in result:
                _log_apply(result["apply"])
                state.told = set(map(gist, troubles_of_apply(result["apply"])))
            state.close_month(now, self._state_file)
            self._tell_of_month(workspace, result.get("failed", ["month"]))

    def _give_up_month(self, workspace: Workspace) -> None:
        line = (
            f"It was cut off {MOST_MONTH_STARTS} times, as when memory runs out, and is not started again. "
            "Mend that, and run `osmleads month`."
        )
        log.error("The month is given up. %s", line)
        send_alert(workspace, "`month` was given up", [line])

    def _tell_of_month(self, workspace: Workspace, failed: list[str]) -> None:
        if not failed:
            log.info("The month is done.")
            return
        log.error("The month failed (%s); see %s.", ", ".join(failed), self._folder / "last-month.json")
        # The other steps have sent their own alerts.
        if untold := [step for step in failed if step in ("month", "digest")]:
            send_alert(workspace, "`month` needs a look", [f"Failed: {', '.join(untold)}. {SEE_THE_LOG}"])

    def _is_time_to_apply(self, workspace: Workspace, ledger: Ledger, now: datetime) -> bool:
        if ledger.quiet_for is not None:
            return ledger.has_approvals and ledger.quiet_for >= self.orders.grace
        if self._retry_at is None:
            return False
        return now >= self._retry_at or workspace.settings != self._settings_at_last_apply

    def _plan_expired_regions(self, workspace: Workspace, ledger: Ledger) -> bool:
        """Whether there were any. A plan that fails is tried again only after a new decision."""
        if self._planned_until == ledger.last_decision or not (regions := _regions_to_plan_again(workspace)):
            return False
        self._planned_until = ledger.last_decision
        for region in regions:
            if not self.stop.is_made:
                self._run(workspace, "plan", region)
        return True

    def _apply(self, workspace: Workspace, state: State, ledger: Ledger, now: datetime) -> None:
        printed = self._run(workspace, "apply", "--all", "--no-alerts")
        result = printed or {"error": "It was killed, or crashed."}
        _log_apply(result)
        if self.stop.is_made:
            return
        self._applied_until, self._settings_at_last_apply = ledger.last_decision, workspace.settings
        troubles = {gist(line): line for line in troubles_of_apply(result)}
        if any(result.get(key) for key in ("error", "stopped", "failed", "refused", "pending")):
            self._retry_at, self._wait = now + self._wait, min(2 * self._wait, LONGEST_WAIT)
            log.info(
                "The worker tries again from %s UTC, or after a new decision.", f"{self._retry_at:%H:%M}"
            )
        else:
            self._retry_at, self._wait = None, FIRST_WAIT
        news = {key: line for key, line in troubles.items() if key not in state.told}
        if not (result.get("error") or result["stopped"]):
            # It has seen every plan, so a trouble that it does not name is over.
            state.told &= troubles.keys()
        if news and send_alert(workspace, "`apply` needs a look", list(news.values()), one_will_do=True):
            state.told |= news.keys()
        state.save(self._state_file)

    def _run(self, workspace: Workspace, name: str, *options: str) -> dict[str, Any] | None:
        log.info("Starting `osmleads %s`", name)
        command = child_command(workspace, "--log-format", self.orders.log_format, name, *options)
        return run_child(command, self._folder / f"last-{name}.json", self.stop, self._beat)

    def _beat(self) -> None:
        if self.orders.heartbeat:
            self.orders.heartbeat.touch()

    def _say(self, level: int, message: str) -> None:
        """An idle round adds nothing to the log."""
        if message != self._said:
            log.log(level, "%s", message)
        self._said = message


def _regions_to_plan_again(workspace: Workspace) -> list[str]:
    """A plan lasts half a month, and people decide all month long. Their approvals carry over to a new one."""
    return [
        name
        for name, region in read_status(workspace)["regions"].items()
        if region["is_in_settings"] and not region["is_retired"]
        for plan in region["plans"]
        if (plan["kind"], plan["obstacle"]) == ("sync", "too old") and plan["to_apply"] + plan["failed"]
    ]


def _log_apply(result: dict[str, Any]) -> None:
    if "error" in result:
        log.error("`apply` ended early: %s", result["error"])
        return
    log.info("Applied %(applied)d, skipped %(skipped)d, failed %(failed)d, still to do %(pending)d.", result)
    for cause in filter(None, [result["stopped"], *(plan["error"] for plan in result["refused"])]):
        log.error("%s", cause)
    for note in [*result["failures"][:10], *result["warnings"][:10]]:
        log.warning("Action %(action_id)d, a %(kind)s: %(reason)s. %(detail)s", note)
