"""Makes the twin from the first extracts, carries it through the rest, and counts."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.twin.agreeing import edit_like_osm
from benchmarks.twin.history import History
from benchmarks.twin.operating import Operator
from benchmarks.twin.scoring import Business, Rows, businesses_of, changes_due, is_retired, losses
from osmleads.demo.businesses import is_same_business, plain, read_extract
from osmleads.demo.legacy.rates import Rates
from osmleads.demo.legacy.scraping import MANY_JOBS, Scrapers
from osmleads.demo.legacy.table import PERSON, LegacyTable, Origin, Owned
from osmleads.demo.legacy.work import Work
from osmleads.demo.real_place import RealPlace
from osmleads_core.sidecar.errors import WrongCall

# The table is made from this many extracts.
SCRAPED = 2
# Of a whole round of work, before each of osmleads' later runs.
WORK_BETWEEN = 0.25
ANSWER_ROUNDS = 2

log = logging.getLogger("benchmarks.twin")


@dataclass
class Tally:
    done: int = 0
    due: int = 0

    def count(self, is_done: bool) -> None:
        self.done, self.due = self.done + is_done, self.due + 1


@dataclass
class Figures:
    table: dict[str, int] = field(default_factory=dict)
    doctor_passed: bool = False
    plans: list[dict[str, Any]] = field(default_factory=list)
    refreshed: Tally = field(default_factory=Tally)
    refreshed_though_claimed: Tally = field(default_factory=Tally)
    retired: Tally = field(default_factory=Tally)
    retired_from_before: Tally = field(default_factory=Tally)
    suspicious_refreshes: Tally = field(default_factory=Tally)
    suspicious_creates: Tally = field(default_factory=Tally)
    # By kind: the suggested questions in which both sides are one business.
    right_suggestions: dict[str, Tally] = field(default_factory=dict)
    owned_values: int = 0
    agreeing_values: int = 0
    lost: list[tuple[int, str]] = field(default_factory=list)
    live_but_retired: int = 0
    answers: dict[str, int] = field(default_factory=dict)
    misses: list[dict[str, Any]] = field(default_factory=list)

    @property
    def questions_per_1000(self) -> float:
        return float(1000 * self.plans[0]["questions"] / self.table["rows"])


class Walk:
    def __init__(self, operator: Operator, paths: Sequence[Path], rates: Rates) -> None:
        self._place, self._rates = RealPlace(paths), rates
        self._files = list(self._place.files.values())
        if len(self._files) <= SCRAPED:
            raise WrongCall(f"The twin is made from {SCRAPED} extracts and needs a later one; give more.")
        self._history = History([read_extract(file) for file in self._files])
        self._table, self._operator = LegacyTable(operator.sandbox), operator
        self._figures = Figures()
        self._businesses: list[Business] = []
        self._counted: set[object] = set()
        self._agreeing: set[tuple[int, str, str]] = set()

    def run(self, answers: bool = True, loads_older: bool = True) -> Figures:
        """With `loads_older`, the first run also loads the extracts that the table was made from."""
        self._make_table()
        first_loaded = 0 if loads_older else SCRAPED
        try:
            self._operator.set_up(self._place.countries, self._history.extracts[0].time)
            self._figures.doctor_passed = self._operator.run("doctor", may_fail=True)["exit_code"] == 0
            self._operator.draft_profile()
            for now in range(SCRAPED, len(self._files)):
                log.info("Extract %s", self._files[now].path.name)
                if now > SCRAPED:
                    self._work(now, WORK_BETWEEN)
                loaded = self._files[first_loaded if now == SCRAPED else now : now + 1]
                self._operator.load(*(file.path for file in loaded))
                self._take_extract(now, answers)
            self._count_endings(first_loaded)
        finally:
            self._operator.stop()
        self._figures.answers = dict(self._operator.answers)
        self._figures.owned_values = sum(map(len, self._table.owned.values()))
        # Those that neither a scraper nor a later edit has replaced.
        self._figures.agreeing_values = sum(
            self._table.owned[lead].get(column) == Owned(PERSON, value)
            for lead, column, value in self._agreeing
        )
        return self._figures

    def _work(self, label: int, share: float) -> None:
        Work(self._table, self._rates, label, share).do()
        self._agreeing |= edit_like_osm(self._table, self._history, self._rates, label, share)

    def _make_table(self) -> None:
        table = self._table
        scrapers = Scrapers(table, self._rates, MANY_JOBS, self._place.country_name)
        for step, extract in enumerate(self._history.extracts[:SCRAPED]):
            (scrapers.revisit if step else scrapers.first_visit)(extract)
            self._work(step, 1 / SCRAPED)
        rows = table.rows()
        self._businesses = businesses_of(table, rows, self._history)
        for business in self._businesses:
            for lead in business.leads:
                quirks = {
                    "nameless": not rows[lead]["name"],
                    "blank raw_tags_json": not rows[lead]["raw_tags_json"],
                    "one of several rows": len(business.leads) > 1,
                }
                table.quirks[lead].update(quirk for quirk, applies in quirks.items() if applies)
        self._figures.table = {
            "rows": len(rows),
            **Counter(f"source {row['source']}" for row in rows.values()),
            **dict(sorted(Counter(quirk for quirks in table.quirks.values() for quirk in quirks).items())),
            "worked on": len(table.worked_on),
        }

    def _take_extract(self, now: int, answers: bool) -> None:
        figures, operator, before = self._figures, self._operator, self._table.rows()
        plan = operator.plan()
        figures.plans.append(
            {key: plan[key] for key in ("data_time", "questions")} | {"asked": operator.questions()}
        )
        for question in figures.plans[-1]["asked"]:
            if question["is_suggested"]:
                is_right = self._is_one_business(question["lead"], question["object"], now)
                figures.right_suggestions.setdefault(question["kind"], Tally()).count(is_right)
        for _ in range(ANSWER_ROUNDS if answers else 0):
            if operator.answer(lambda lead, target: self._is_one_business(lead, target, now)):
                plan = operator.plan()
        figures.plans[-1] |= {key: plan[key] for key in ("actions", "coverage")}
        figures.plans[-1]["suspicious"] = suspicious = operator.suspicious(plan)
        for kind, tally in (
            ("refresh", figures.suspicious_refreshes),
            ("create", figures.suspicious_creates),
        ):
            tally.done += sum(action["kind"] == kind for action in suspicious)
            tally.due += plan["actions"][kind]
        operator.apply(plan)

        after = self._table.rows()
        for lead in after.keys() - before.keys():
            name = f"{after[lead]['osm_type']}/{after[lead]['osm_id']}"
            extract = self._history.extracts[now]
            self._table.origins[lead] = Origin(name, extract.time) if name in extract.objects else None
        figures.lost += [loss for loss in losses(self._table, after) if loss not in figures.lost]
        # Until then `explain` takes osmleads' own writes for someone's edits.
        operator.load()
        self._count_changes(now, before, after)
        self._count_false_endings(now, before, after)

    def _is_one_business(self, lead: int, target: str, now: int) -> bool:
        origin, objects = self._table.origins.get(lead), self._history.extracts[now].objects
        if origin is None:
            return False
        course = self._history.course(origin)
        if (name := course[now]) is None:
            # A row still belongs to the object on which its business ended, unless another has moved in.
            last = course[self._history.last_seen(course, now)]
            return target == last and not self._history.extracts[now].is_open(target)
        return target == name or (target in objects and is_same_business(objects[name], objects[target]))

    def _count_changes(self, now: int, before: Rows, after: Rows) -> None:
        """A change counts once, in the first run that could have written it."""
        for business in self._businesses:
            for change in changes_due(business, self._history, now, self._table, before):
                if (key := (business, change.field, plain(change.field, change.value))) in self._counted:
                    continue
                self._counted.add(key)
                is_done = change.is_in(after)
                self._figures.refreshed_though_claimed.count(is_done)
                if not change.is_claimed:
                    self._figures.refreshed.count(is_done)
                    if not is_done:
                        self._note_miss("not refreshed", business, change.field, change.value, now, before)

    def _count_false_endings(self, now: int, before: Rows, after: Rows) -> None:
        for business in self._businesses:
            was_retired, is_now = (
                all(is_retired(lead, rows) for lead in business.leads) for rows in (before, after)
            )
            if business.course[now] and is_now and not was_retired:
                self._figures.live_but_retired += 1
                self._note_miss("live but retired", business, "business_status", "", now, before)

    def _count_endings(self, first_loaded: int) -> None:
        rows, now = self._table.rows(), len(self._files) - 1
        for business in self._businesses:
            if self._history.wait_is_over(business.course, now):
                is_done = all(is_retired(lead, rows) for lead in business.leads)
                if self._history.last_seen(business.course, now) < first_loaded:
                    self._figures.retired_from_before.count(is_done)
                    continue
                self._figures.retired.count(is_done)
                if not is_done:
                    self._note_miss("not retired", business, "business_status", "CLOSED", now, rows)

    def _note_miss(
        self, kind: str, business: Business, column: str, wanted: str, now: int, rows: Rows
    ) -> None:
        self._figures.misses += [
            {
                "kind": kind,
                "extract": f"{self._history.extracts[now].time:%F}",
                "lead": lead,
                "name": rows[lead]["name"],
                "course": business.course,
                "field": column,
                "held": rows[lead][column],
                "wanted": wanted,
                "quirks": sorted(self._table.quirks[lead]),
                "reason": self._operator.reason(lead, column),
            }
            for lead in business.leads
            if lead in rows
        ]
