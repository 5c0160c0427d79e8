"""One `apply`: settle what an earlier one left open, guard each plan, then write it kind by kind."""

import logging
import time
from collections.abc import Mapping
from dataclasses import replace

from tqdm import tqdm

from osmleads_core.sidecar.errors import Failed, Refused
from osmleads_writer.adding import Additions, Creates, Restores, twin_of
from osmleads_writer.batch_sender import BatchSender
from osmleads_writer.changing import Deletes, Refreshes
from osmleads_writer.guards import guard
from osmleads_writer.journal import ApprovalWithdrawn, Plan
from osmleads_writer.result import ApplyResult, note_on
from osmleads_writer.writes import ApplyContext, Writes

log = logging.getLogger("osmleads")

# In the order of writing: what is hardest to take back comes last.
KINDS: Mapping[str, type[Writes]] = {
    "restore": Restores,
    "refresh": Refreshes,
    "create": Creates,
    "delete": Deletes,
}
_LOG_EVERY_SECONDS = 30


def require_api_access(context: ApplyContext) -> None:
    """Fails, before anything is changed, unless the token reads the table that the database holds."""
    context.require_same_table([context.live.max_id()])


def apply_plans(context: ApplyContext, plan_id: int | None) -> None:
    """Fills `context.result`. The caller holds the writer's lock and the snapshot's."""
    journal, result = context.journal, context.result
    plans = journal.plans_with_work() if plan_id is None else [journal.plan(plan_id)]
    result.plan_ids = [plan.id for plan in plans]
    context.connection.execute("select set_config('search_path', %s, false)", [context.terms.rules_schema])
    try:
        _settle_open_intents(context)
        _put_back(context)
        for plan in plans:
            try:
                guard(context.connection, plan, context.terms, context.live.shape)
                _apply(context, plan)
            except Refused as refusal:
                if plan_id is not None and not result.has_written:
                    raise
                result.refused[plan.id] = str(refusal)
    except Failed as reason:
        result.stopped = str(reason)
    progress = [journal.progress(plan) for plan in plans]
    result.already_applied = sum(counts["applied"] for counts in progress) - result.applied
    result.undecided = sum(counts["undecided"] for counts in progress)
    result.outdated = sum(counts["outdated"] for counts in progress)
    handled = result.skipped + result.failed + result.would_apply
    result.pending = max(0, sum(counts["to_do"] for counts in progress) - handled)


def _settle_open_intents(context: ApplyContext) -> None:
    for actions in context.journal.open_intents():
        if context.result.dry_run:
            log.warning(
                "%d writes of plan %d are in doubt; a real run settles them", len(actions), actions[0].plan_id
            )
            continue
        writes = KINDS[actions[0].kind](context, context.journal.plan(actions[0].plan_id))
        BatchSender(writes).settle(actions, "An earlier run was cut off")
        context.result.settled += len(actions)
        log.info("Settled %d writes that an earlier run of plan %d left open", len(actions), writes.plan.id)


def _apply(context: ApplyContext, plan: Plan) -> None:
    if not context.result.dry_run:
        context.journal.skip_written_by_other_plan(plan)
    for kind, writes in KINDS.items():
        while ids := context.journal.to_do(plan, kind):
            # The ledger grows under the batches, and a plan that was made for an empty table would be kept.
            context.connection.execute("set enable_seqscan = off")
            sender = BatchSender(writes(context, plan))
            try:
                _write(sender, ids, f"Plan {plan.id}, {kind}")
                break
            except ApprovalWithdrawn:
                for actions in context.journal.open_intents():
                    sender.settle(actions, "An approval in a later batch was withdrawn")
        context.connection.execute("reset enable_seqscan")
    _report_late_twins(Creates(context, plan))


def _write(sender: BatchSender, ids: list[int], title: str) -> None:
    context, done, logged_at = sender.context, 0, 0.0
    log.info("%s: %s to %s", title, f"{len(ids):,}", "check" if context.result.dry_run else "write")
    with tqdm(total=len(ids), desc=title, unit=" leads", disable=None, leave=False) as bar:
        started = time.monotonic()
        while done < len(ids) and not context.stop.is_made:
            size = sender.writes.batch_size if sender.is_proven or context.result.dry_run else 1
            batch, warned = ids[done : done + size], len(context.result.warnings)
            if context.result.dry_run:
                sender.check_only(batch)
            elif not sender.is_proven:
                sender.prove(batch[0])
            else:
                sender.write(batch)
            if len(context.result.warnings) > warned:
                _put_back(context)
            done += len(batch)
            bar.update(len(batch))
            if bar.disable and (seconds := time.monotonic() - started) > logged_at + _LOG_EVERY_SECONDS:
                logged_at, rate = seconds, done / seconds
                left = tqdm.format_interval((len(ids) - done) / rate)
                log.info(
                    "%s: %s of %s, %.0f a second, %s left", title, f"{done:,}", f"{len(ids):,}", rate, left
                )
    if done < len(ids):
        context.stop.honour()


def _put_back(context: ApplyContext) -> None:
    """Returns the edits and leads that our writes wiped out, also those of a run that was cut off."""
    if context.result.dry_run:
        return
    for plan in map(context.journal.plan, context.plan_put_backs()):
        repair = replace(context, result=ApplyResult(plan_ids=[plan.id]))
        try:
            # No rule made it, so no change of the rules outdates it.
            guard(
                context.connection,
                plan,
                replace(context.terms, rules_hash=plan.rules_hash),
                context.live.shape,
            )
            for kind, writes in KINDS.items():
                for action_id in context.journal.to_do(plan, kind):
                    BatchSender(writes(repair, plan)).write([action_id])
        except Refused as refusal:
            context.result.refused[plan.id] = str(refusal)
        finally:
            context.result.add_put_back(repair.result)


def _report_late_twins(additions: Additions) -> None:
    context = additions.context
    reported = {note.action_id for note in context.result.warnings if note.reason == "late_twin"}
    if sent_twice := [
        pair for pair in context.journal.sent_twice(additions.plan) if pair[0].id not in reported
    ]:
        copies = additions.rows_made_by([action for action, _ in sent_twice])
        twins = (twin_of(action, lead, copies[action.id]) for action, lead in sent_twice)
        context.result.warnings += [note_on(twin) for twin in twins if twin]
