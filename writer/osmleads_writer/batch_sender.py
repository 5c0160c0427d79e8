"""Takes a batch through check, intent, call, read-back and outcome, whatever goes wrong on the way."""

import logging
from collections.abc import Sequence

from osmleads_core.sidecar.locks import recording_lock
from osmleads_writer.api import Denied, NotTaken, Rejected, Trouble, Unanswered, remedy
from osmleads_writer.journal import NOT_WRITTEN, Action, Finding
from osmleads_writer.result import note_on
from osmleads_writer.stopping import Stopped
from osmleads_writer.writes import Writes

log = logging.getLogger("osmleads")

# Halving the largest batch down to one bad row takes eight calls. More errors than that are the server's.
_SERVER_ERRORS_IN_A_ROW = 9


class BatchSender:
    def __init__(self, writes: Writes) -> None:
        self.writes = writes
        self.context = writes.context
        self.is_proven = False
        self._server_errors = 0

    def check_only(self, ids: Sequence[int]) -> None:
        for found in self.writes.check(self.context.journal.approved(ids)):
            if found.reason:
                self.context.result.count("skipped", found)
            else:
                self.context.result.would_apply_by_kind[found.action.kind] += 1

    def prove(self, action_id: int) -> None:
        """Writes one row and watches its neighbours, since one NocoDB release updated without a WHERE."""
        live = self.context.live
        for action in self.context.journal.approved([action_id]):
            lead = action.noco_record_id or 0
            others = {lead - 2, lead - 1, lead + 1, lead + 2, live.max_id()} - {lead}
            before = live.records(sorted(others))
            self.write([action_id])
            after = live.records(list(before))
            hit = [
                row["id"]
                for row in before.values()
                if self.writes.hit_other_row(action, row, after.get(row["id"]))
            ]
            if self.is_proven and hit:
                raise Stopped(
                    f"A {action.kind} of lead {lead} also hit lead {hit[0]}, so nothing more was sent. "
                    "Unless someone did the same to that lead just then, restore NocoDB's backup and "
                    "change its version."
                )

    def write(self, ids: Sequence[int], *, may_repeat: bool = True) -> None:
        """On return every action has an outcome."""
        repeats = 0
        in_doubt: list[Action] = []
        while cleared := self._clear(ids, in_doubt):
            actions = [found.action for found in cleared]
            ids = [action.id for action in actions]
            trouble = self._attempt(cleared)
            if isinstance(trouble, Denied):
                if not in_doubt:
                    self._fail(actions, trouble.reason, str(trouble))
                raise Stopped(remedy(trouble))
            may_have_landed = bool(in_doubt) or not isinstance(trouble, NotTaken | Rejected)
            if may_have_landed and not (actions := self.record_landed(actions)):
                return
            is_passing = isinstance(trouble, NotTaken | Unanswered)
            if trouble and not may_have_landed:
                self._fail(actions, trouble.reason, str(trouble))
            elif is_passing and self.writes.is_repeatable:
                in_doubt[:] = actions
            else:
                is_over = trouble is None and not in_doubt and self.writes.is_repeatable
                actions = self.settle(actions, str(trouble or "NocoDB answered 200"), wait=not is_over)
                in_doubt.clear()
            if trouble and is_passing and actions:
                if (may_repeat or isinstance(trouble, NotTaken)) and self.context.api.wait_to_repeat(
                    trouble, repeats
                ):
                    repeats += 1
                    continue
                actions = self._give_up(actions, trouble, bool(in_doubt))
            self._narrow_down(actions, len(cleared), may_repeat=not is_passing)
            return

    def settle(self, actions: Sequence[Action], why: str, *, wait: bool = True) -> list[Action]:
        """Closes open intents. Returns those whose write did not land in its time."""
        context = self.context
        left = self.record_landed(actions)
        seconds = context.journal.seconds_to_settle(left, context.pace) if left and wait else 0
        if seconds >= 1:
            log.info("Waiting up to %.0f s for %d writes whose answer was lost", seconds, len(left))
        while left and seconds > 0:
            context.stop.sleep(min(seconds, 1))
            seconds -= 1
            left = self.record_landed(left)
        if left:
            self.writes.require_same_table(left)
            # The API has seen nothing that the database has not, so this last look is final.
            left = self.record_landed(left)
            self._fail(left, NOT_WRITTEN, f"{why}, and the table does not show the write")
        return left

    def record_landed(self, actions: Sequence[Action]) -> list[Action]:
        """Returns the actions that the table does not show."""
        connection = self.context.connection
        if landed := self.writes.read_back(actions) if actions else []:
            with recording_lock(connection), connection.transaction():
                self.writes.record(landed)
                if self.writes.plan.undoes_plan_id:
                    self.writes.query("reject_undone", landed)
                self.context.journal.add("applied", landed)
            self.is_proven, self._server_errors = True, 0
        for found in landed:
            self.context.result.count("applied", found)
            if found.reason:
                self.context.result.warnings.append(note_on(found))
        done = {found.action.id for found in landed}
        return [action for action in actions if action.id not in done]

    def _clear(self, ids: Sequence[int], in_doubt: list[Action]) -> list[Finding]:
        """The actions that may be sent now. An earlier attempt that is in doubt is never just skipped."""
        self.context.api.wait_turn()
        actions = self.context.journal.approved(ids)
        findings = self.writes.check(actions) if actions else []
        if in_doubt and sum(not found.reason for found in findings) < len(in_doubt):
            self.settle(in_doubt, "The answer was lost")
            in_doubt.clear()
            return self._clear(ids, in_doubt)
        # After the check, since what it found in the way may be our own late write.
        doubted = [action for action in actions if action.was_in_doubt]
        if len(self.record_landed(doubted)) < len(doubted):
            in_doubt[:] = self.context.journal.approved([action.id for action in in_doubt])
            return self._clear(ids, in_doubt)
        self._journal("skipped", [Finding(f.action, None, f.reason, f.detail) for f in findings if f.reason])
        return [found for found in findings if not found.reason]

    def _attempt(self, cleared: Sequence[Finding]) -> Trouble | None:
        self._journal("intent", cleared)
        try:
            self.writes.send(cleared)
        except Trouble as trouble:
            return trouble
        return None

    def _give_up(self, actions: list[Action], trouble: Trouble, is_in_doubt: bool) -> list[Action]:
        """Only a 500 can be one row's fault."""
        if is_in_doubt and not (actions := self.settle(actions, str(trouble))):
            return []
        self._server_errors += 1
        if trouble.reason != "server_error" or self._server_errors > _SERVER_ERRORS_IN_A_ROW:
            raise Stopped(remedy(trouble))
        return actions

    def _narrow_down(self, failed: Sequence[Action], sent: int, *, may_repeat: bool) -> None:
        """One bad row fails alone."""
        ids = [action.id for action in failed]
        if ids and sent > 1:
            for half in (ids[: len(ids) // 2], ids[len(ids) // 2 :]):
                self.write(half, may_repeat=may_repeat)

    def _fail(self, actions: Sequence[Action], reason: str, why: str) -> None:
        self._journal("failed", [Finding(action, None, reason, {"why": why}) for action in actions])

    def _journal(self, event: str, findings: Sequence[Finding]) -> None:
        if findings:
            self.context.journal.add(event, findings)
        for found in findings:
            self.context.result.count(event, found)
