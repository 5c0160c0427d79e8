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

from osmleads.alerts.failures import SEE_THE_LOG, troubles_of_apply
from osmleads.alerts.sending import send_alert
from osmleads.config.workspace import Workspace
from osmleads.jobs.children import child_command
from osmleads.worker.child import run_child
from osmleads.worker.state import State
from osmleads_core.sidecar.connection import Connection, Row, connect, first_line, scalar
from osmleads_core.sidecar.errors import OsmleadsError
from osmleads_core.sidecar.locks import anything_is_locked
from osmleads_writer.stopping import Stopped, StopRequest

ROUND_SECONDS = 10
MOST_MONTH_STARTS = 3
FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=15), timedelta(hours=6)

_NEWEST_DECISION = """
select id, now() - decided_at as age from ledger.action_decision
where exists (select from ledger.action_decision where decision = 'approved')
order by id desc limit 1
"""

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
        self._applied_until: int | None = None
        self._retry_at: datetime | None = None
        self._wait = FIRST_WAIT
        self._settings_at_last_apply: object = None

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
                self._work(Workspace(self.orders.config), now)
            else:
                self._say(
                    logging.INFO, f"There are no settings at {self.orders.config} yet; run `osmleads init`."
                )
            self._beat()
        except (OsmleadsError, OSError, psycopg.Error) as error:
            self._say(logging.ERROR, f"The worker cannot work: {first_line(error)}")
            if self.orders.heartbeat:
                self.orders.heartbeat.unlink(missing_ok=True)

    def _work(self, workspace: Workspace, now: datetime) -> None:
        # Not `workspace.connect()`, which writes. This way an empty sidecar stays empty, for a restore.
        with connect(workspace.sidecar_dsn()) as connection:
            decision, is_busy = _newest_decision(connection), anything_is_locked(connection)
        self._folder.mkdir(exist_ok=True)
        with (self._folder / "worker.lock").open("a") as lock:
            try:
                # Not filelock: another scheduler takes its turn with flock(1), so the file must stay.
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            state, schedule = State.read(self._state_file, now), self.orders.schedule
            due = None if schedule == "off" else next_month(schedule, state.done_until)
            if is_busy or self.stop.is_made:
                return
            if due and due <= now:
                self._month(workspace, state, now)
            elif decision and self._is_time_to_apply(workspace, decision, now):
                self._apply(workspace, state, decision, now)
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
                state.told = set(troubles_of_apply(result["apply"]))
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

    def _is_time_to_apply(self, workspace: Workspace, decision: Row, now: datetime) -> bool:
        if decision["age"] < self.orders.grace:
            return False
        if decision["id"] != self._applied_until:
            return True
        if self._retry_at is None:
            return False
        return now >= self._retry_at or workspace.settings != self._settings_at_last_apply

    def _apply(self, workspace: Workspace, state: State, decision: Row, now: datetime) -> None:
        printed = self._run(workspace, "apply", "--all", "--no-alerts")
        result = printed or {"error": "It was killed, or crashed."}
        _log_apply(result)
        if self.stop.is_made:
            return
        self._applied_until, self._settings_at_last_apply = decision["id"], workspace.settings
        troubles = troubles_of_apply(result)
        if troubles.keys() - {"settled"} or result.get("pending"):
            self._retry_at, self._wait = now + self._wait, min(2 * self._wait, LONGEST_WAIT)
            log.info(
                "The worker tries again from %s UTC, or after a new decision.", f"{self._retry_at:%H:%M}"
            )
        else:
            self._retry_at, self._wait = None, FIRST_WAIT
        news = {key: line for key, line in troubles.items() if key not in state.told}
        if troubles.keys().isdisjoint({"error", "stopped"}):
            # It has seen every plan, so a trouble that it does not name is over.
            state.told &= troubles.keys()
        if news and send_alert(workspace, "`apply` needs a look", list(news.values())):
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


def _newest_decision(connection: Connection) -> Row | None:
    """None until something has been approved."""
    if scalar(connection, "select to_regclass('ledger.action_decision')") is None:
        return None
    return connection.execute(_NEWEST_DECISION).fetchone()


def _log_apply(result: dict[str, Any]) -> None:
    if "error" in result:
        log.error("`apply` ended early: %s", result["error"])
        return
    log.info("Applied %(applied)d, skipped %(skipped)d, failed %(failed)d, still to do %(pending)d.", result)
    for cause in filter(None, [result["stopped"], *(plan["error"] for plan in result["refused"])]):
        log.error("%s", cause)
    for note in [*result["failures"][:10], *result["warnings"][:10]]:
        log.warning("Action %(action_id)d, a %(kind)s: %(reason)s. %(detail)s", note)
