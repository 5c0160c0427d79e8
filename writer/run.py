"""One `apply`: settle what an earlier one left open, guard each plan, then write it kind by kind."""

import logging
import time
from collections.abc import Mapping

from tqdm import tqdm

from sidecar.errors import Failed, Refused
from writer.adding import Additions, Creates, Restores, twin_of
from writer.changing import Deletes, Refreshes
from writer.courier import Courier
from writer.guards import guard
from writer.journal import Plan
from writer.result import note_on
from writer.writes import Desk, Writes

log = logging.getLogger("osmleads")

# In the order of writing: what is hardest to take back comes last.
KINDS: Mapping[str, type[Writes]] = {
    "restore": Restores,
    "refresh": Refreshes,
    "create": Creates,
    "delete": Deletes,
}
_LOG_EVERY_SECONDS = 30


def reach(desk: Desk) -> None:
    """Fails, before anything is changed, unless the token reads the table that the database holds."""
    desk.require_same_table([desk.live.max_id()])


def apply_plans(desk: Desk, plan_id: int | None) -> None:
    """Fills `desk.result`. The caller holds the writer's lock and the snapshot's."""
    journal, result = desk.journal, desk.result
    plans = journal.plans_with_work() if plan_id is None else [journal.plan(plan_id)]
    result.plan_ids = [plan.id for plan in plans]
    desk.connection.execute("select set_config('search_path', %s, false)", [desk.terms.rules_schema])
    try:
        _settle_open_intents(desk)
        for plan in plans:
            try:
                guard(desk.connection, plan, desk.terms)
                _apply(desk, plan)
            except Refused as refusal:
                if plan_id is not None and not result.has_written:
                    raise
                result.refused[plan.id] = str(refusal)
    except Failed as reason:
        result.stopped = str(reason)
    progress = [journal.progress(plan) for plan in plans]
    result.already_applied = sum(counts["applied"] for counts in progress) - result.applied
    result.undecided = sum(counts["undecided"] for counts in progress)
    handled = result.skipped + result.failed + result.would_apply
    result.pending = max(0, sum(counts["to_do"] for counts in progress) - handled)


def _settle_open_intents(desk: Desk) -> None:
    for actions in desk.journal.open_intents():
        if desk.result.dry_run:
            log.warning(
                "%d writes of plan %d are in doubt; a real run settles them", len(actions), actions[0].plan_id
            )
            continue
        writes = KINDS[actions[0].kind](desk, desk.journal.plan(actions[0].plan_id))
        Courier(writes).settle(actions, "An earlier run was cut off")
        desk.result.settled += len(actions)
        log.info("Settled %d writes that an earlier run of plan %d left open", len(actions), writes.plan.id)


def _apply(desk: Desk, plan: Plan) -> None:
    for kind, writes in KINDS.items():
        if ids := desk.journal.to_do(plan, kind):
            # The ledger grows under the batches, and a plan that was made for an empty table would be kept.
            desk.connection.execute("set enable_seqscan = off")
            _write(Courier(writes(desk, plan)), ids, f"Plan {plan.id}, {kind}")
            desk.connection.execute("reset enable_seqscan")
    _report_late_twins(Creates(desk, plan))


def _write(courier: Courier, ids: list[int], title: str) -> None:
    desk, done, logged_at = courier.desk, 0, 0.0
    log.info("%s: %s to %s", title, f"{len(ids):,}", "check" if desk.result.dry_run else "write")
    with tqdm(total=len(ids), desc=title, unit=" leads", disable=None, leave=False) as bar:
        started = time.monotonic()
        while done < len(ids) and not desk.stop.is_made:
            size = courier.writes.batch_size if courier.is_proven or desk.result.dry_run else 1
            batch = ids[done : done + size]
            if desk.result.dry_run:
                courier.rehearse(batch)
            elif not courier.is_proven:
                courier.prove(batch[0])
            elif courier.writes.overlaps:
                courier.deliver_before(batch, ids[done + size : done + 2 * size])
            else:
                courier.deliver(batch)
            done += len(batch)
            bar.update(len(batch))
            if bar.disable and (seconds := time.monotonic() - started) > logged_at + _LOG_EVERY_SECONDS:
                logged_at, rate = seconds, done / seconds
                left = tqdm.format_interval((len(ids) - done) / rate)
                log.info(
                    "%s: %s of %s, %.0f a second, %s left", title, f"{done:,}", f"{len(ids):,}", rate, left
                )
    courier.finish()
    if done < len(ids):
        desk.stop.honour()


def _report_late_twins(additions: Additions) -> None:
    desk = additions.desk
    reported = {note.action_id for note in desk.result.warnings if note.reason == "late_twin"}
    if sent_twice := [pair for pair in desk.journal.sent_twice(additions.plan) if pair[0].id not in reported]:
        copies = additions.rows_made_by([action for action, _ in sent_twice])
        twins = (twin_of(action, lead, copies[action.id]) for action, lead in sent_twice)
        desk.result.warnings += [note_on(twin) for twin in twins if twin]
