"""People approve and reject actions: one by one, by kind, and in files that may be old."""

import csv
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hypothesis import strategies
from hypothesis.stateful import precondition, rule

from benchmarks.decisions.machine import Machine, flags, people, picked, picks
from benchmarks.decisions.model import Said
from benchmarks.decisions.office import Item

verdicts = strategies.sampled_from(["reject", "reject", "accept"])


@dataclass(frozen=True)
class SavedFile:
    path: Path
    plan_id: int
    by: str
    step: int
    marks: dict[Item, str]


class ActionRules(Machine):
    @cached_property
    def files(self) -> list[SavedFile]:
        return []

    @rule(by=people, plan=picks, pick=picks, word=verdicts, on_page=flags)
    def decide_one(self, by: str, plan: int, pick: int, word: str, on_page: bool) -> None:
        [plan_id] = picked(self.office.plans(), plan)
        for item in picked(self.office.actions("plan_id = %s", plan_id), pick):
            self.office.decide(by, item, word, on_page)

    @precondition(lambda history: "take-backs" not in history.without)
    @rule(by=people, pick=picks, overruling=strategies.none() | verdicts)
    def take_a_decision_back(self, by: str, pick: int, overruling: str | None) -> None:
        decided = [item for item in self.office.actions("true") if self.model.last(item.subject)]
        for item in picked(decided[::-1], pick):
            if overruling:
                self.office.decide(by, item, overruling, on_page=True)
            if self.office.who(item):
                self.office.take_back(by, item)

    @precondition(lambda history: "kinds" not in history.without)
    @rule(by=people, plan=picks, kind=strategies.sampled_from(["create", "refresh", "delete", "restore"]))
    def approve_kind(self, by: str, plan: int, kind: str) -> None:
        [plan_id] = picked(self.office.plans()[::-1][:4], plan)
        self.office.approve_kind(by, plan_id, kind)

    @precondition(lambda history: "files" not in history.without)
    @rule(
        by=people,
        plan=picks,
        words=strategies.lists(strategies.sampled_from(["", "", "yes", "no"]), min_size=3, max_size=9),
        is_read_now=flags,
    )
    def review(self, by: str, plan: int, words: list[str], is_read_now: bool) -> None:
        [plan_id] = picked(self.office.plans(), plan)
        folder = Path(tempfile.mkdtemp(dir=self.office.stage.folder))
        if not self.office.run("review", plan_id, "--out", folder):
            raise AssertionError(f"Plan {plan_id} could not be reviewed")
        path = folder / "actions.csv"
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        rows = [[key, words[place % len(words)], *rest] for place, (key, _, *rest) in enumerate(rows)]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        items = {item.id: item for item in self.office.actions("plan_id = %s", plan_id)}
        marks = {
            items[int(action_id)]: "accept" if word == "yes" else "reject"
            for _, word, action_id, *_ in rows
            if word
        }
        self.files.append(SavedFile(path, plan_id, by, self.office.step, marks))
        if is_read_now:
            self.read(self.files[-1])

    @precondition(lambda history: history.files)
    @rule(pick=picks)
    def read_old_file(self, pick: int) -> None:
        self.read(*picked(self.files, pick))

    def read(self, file: SavedFile) -> None:
        if self.office.run("approve", file.plan_id, "--by", file.by, "--file", file.path):
            for item, word in file.marks.items():
                self.office.note(item, Said(word, file.by, self.office.step), seen_until=file.step)
