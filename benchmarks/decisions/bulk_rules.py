"""People decide rows that they do not see: on a sample, or by a standing approval."""

from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import NamedTuple
from unittest.mock import patch

from hypothesis import strategies
from hypothesis.stateful import initialize, precondition, rule

from benchmarks.decisions.machine import STANDING_BY, Machine, flags, people, picked, picks
from benchmarks.decisions.model import Breach, Said
from benchmarks.decisions.office import Item
from osmleads.sampling.groups import ACTION_KINDS
from osmleads_core.sidecar.connection import Row

_ENOUGH = 30

kinds = strategies.sampled_from(["create", "refresh", "reused_id"])


class Rest(NamedTuple):
    sample_id: int
    said: Said
    items: list[Item]


class BulkRules(Machine):
    @cached_property
    def rests(self) -> list[Rest]:
        return []

    def items(self, kind: str, ids: list[int]) -> list[Item]:
        find = self.office.actions if kind in ACTION_KINDS else self.office.candidates
        return find("id = any(%s::bigint[])", ids)

    def listed(self, kind: str) -> set[int]:
        return {row.id for row in self.office.read("list", kind=kind)}

    @initialize(by=people, kind=kinds, seed=picks, is_taken_back=flags)
    def begin_with_a_sample(self, by: str, kind: str, seed: int, is_taken_back: bool) -> None:
        """Later, few groups are large enough to leave a rest."""
        if "samples" not in self.without:
            self.sample(by=by, kind=kind, word="accept", most_answers=_ENOUGH, seed=seed)
        if is_taken_back and self.rests and "take-backs" not in self.without:
            self.take_the_rest_back(by=by, pick=0, is_applied=False)

    @precondition(lambda history: "samples" not in history.without)
    @rule(
        by=people,
        kind=kinds,
        word=strategies.sampled_from(["accept", "reject"]),
        most_answers=strategies.sampled_from([_ENOUGH, _ENOUGH, 2]),
        seed=picks,
    )
    def sample(self, by: str, kind: str, word: str, most_answers: int, seed: int) -> None:
        """A sample that is left open is resumed by the next draw."""
        with patch("osmleads.sampling.samples.secrets.token_hex", return_value=str(seed)):
            sample = self.office.post(by, "draw", kind=kind, accept=word == "accept")
        for _ in range(most_answers):
            if sample and sample["state"] in ("sampling", "failing"):
                sample = self._answer_shown(by, kind, word, sample)
        if sample and sample["state"] == "offered":
            listed = self.listed(kind)
            if self.office.post(by, "sample", sample=sample["id"], step="decide_rest"):
                items = self.items(kind, sorted(listed - self.listed(kind)))
                items = list({item.subject: item for item in items}.values())
                self.rests.append(Rest(sample["id"], Said(word, by, self.office.step, "sample"), items))
                for item in items:
                    self.office.note(item, self.rests[-1].said)
                self.tally[f"decided on a sample: {kind}"] += len(items)

    def _answer_shown(self, by: str, kind: str, word: str, sample: Row) -> Row | None:
        [item] = self.items(kind, [sample["shown_id"]])
        if reply := self.office.press(by, item, word, sample=sample["id"]):
            self.office.note(item, Said(word, by, self.office.step))
            return dict(reply["sample"])
        return self.office.post(by, "sample", sample=sample["id"], step="skip", row=item.id)

    @precondition(lambda history: history.rests and "take-backs" not in history.without)
    @rule(by=people, pick=picks, is_applied=flags)
    def take_the_rest_back(self, by: str, pick: int, is_applied: bool) -> None:
        [(sample_id, said, items)] = picked(self.rests, pick)
        if is_applied:
            self.office.apply()
        standing = [item for item in items if self.model.last(item.subject) == said]
        written = [item for item in standing if self.model.written_on(item.subject, said)]
        if not (reply := self.office.post(by, "sample", sample=sample_id, step="take_back")):
            self.tally["not taken back, as it is written: sample"] += bool(written)
            return
        self.tally["taken back: a sample's rest"] += 1
        if len(written) > reply.get("left", 0) or len(written) == len(items):
            text = (
                f"A sample's rest was taken back, though {len(written)} of its {len(items)} rows are written"
            )
            self.office.report([Breach("taken back", text)])
        for item in standing:
            if item not in written:
                self.office.note_taken_back(item)

    @precondition(lambda history: "standing" not in history.without and len(history.model.standing) < 2)
    @rule(kind=strategies.sampled_from(["create", "refresh"]), is_applied=flags)
    def approve_in_advance(self, kind: str, is_applied: bool) -> None:
        # By a third person, so that the page tells these approvals from Ann's and Ben's.
        until = (datetime.now(UTC) + timedelta(days=30)).date()
        terms = ("--by", STANDING_BY, "--cap", 100, "--until", until, f"--{kind}", "*")
        if result := self.office.run("standing", "add", *terms):
            self.model.standing[result["approval_id"]] = kind
        if is_applied:
            self.office.apply()

    @precondition(lambda history: history.model.standing)
    @rule(by=people, pick=picks)
    def revoke(self, by: str, pick: int) -> None:
        [number] = picked(list(self.model.standing), pick)
        if self.office.run("standing", "revoke", number, "--by", by):
            del self.model.standing[number]
