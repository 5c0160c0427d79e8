"""The map and the table change, and regions are planned, applied and undone."""

from hypothesis import strategies
from hypothesis.stateful import precondition, rule

from benchmarks.decisions import town
from benchmarks.decisions.machine import Machine, people, picked, picks, regions
from benchmarks.decisions.office import REGIONS
from benchmarks.decisions.world import DAYS_AGO

_REDRAWABLE = town.CHANGED + town.NEW + town.TWINS


class MonthRules(Machine):
    loads = undos = 0
    retired: frozenset[str] = frozenset()

    @precondition(lambda history: history.steps % 3 == 2)
    @rule(plan=strategies.none() | picks, next_region=regions)
    def apply(self, plan: int | None, next_region: str) -> None:
        self.office.apply(None if plan is None else picked(self.office.plans(), plan)[0])
        # Hypothesis leaves some rules out of each history, and one without a plan shows little.
        self.plan_if_due(next_region)

    def may_load(self) -> bool:
        return self.builds > 0 and self.loads < DAYS_AGO - 1

    def load(self, *wanted: str) -> None:
        self.loads += 1
        for region in wanted:
            if region not in self.retired:
                self.office.stage.load(self.office.town.objects(), DAYS_AGO - self.loads, region)
                self.tally["loads"] += 1

    @precondition(may_load)
    @rule(
        region=regions,
        phone=strategies.sampled_from([20, 30]),
        back=strategies.sets(strategies.sampled_from(town.GONE)),
    )
    def change_the_map(self, region: str, phone: int, back: set[int]) -> None:
        self.office.town.phone, self.office.town.back = phone, {*back, *town.RETURNED}
        self.load(region)

    @precondition(
        lambda history: history.may_load() and history.may_plan() and "redraws" not in history.without
    )
    @rule(by=people, pick=picks, region=regions)
    def redraw(self, by: str, pick: int, region: str) -> None:
        """A business comes under another object, just after its action was rejected, unless that is written."""
        office = self.office
        for item in picked([each for each in office.waiting() if each.subject.business in _REDRAWABLE], pick):
            business = item.subject.business
            if office.decide(by, item, "reject"):
                self.tally["redrawn after a rejection"] += 1
            office.town.redraw(business)
            self.load(*REGIONS)
            self.plan_if_due(region)
            for each in office.open_candidates():
                if each.subject[:2] == ("remap", business):
                    office.decide(by, each, "accept")

    @precondition(lambda history: history.undos < history.builds / 2 and history.steps > 10)
    @rule(pick=picks, by=people)
    def undo(self, pick: int, by: str) -> None:
        applied = self.office.actions("id = any(%s::bigint[])", list(self.model.writes))
        plan_ids = sorted({item.plan_id for item in applied} & {*self.office.plans()}, key=str, reverse=True)
        for plan_id in picked(plan_ids, pick):
            self.undos += 1
            if self.office.run("undo", plan_id):
                for kind in ("delete", "refresh", "restore"):
                    self.office.approve_kind(by, self.office.plans()[-1], kind)
                self.office.apply(self.office.plans()[-1])

    @precondition(lambda history: history.steps % 5 == 4)
    @rule(by=people, region=regions)
    def retire_or_reinstate(self, by: str, region: str) -> None:
        if self.office.run("region", "reinstate" if region in self.retired else "retire", region, "--by", by):
            self.retired ^= {region}

    @precondition(lambda history: len(history.model.typed) < 2 and history.steps > 5)
    @rule(pick=picks)
    def type_a_phone(self, pick: int) -> None:
        for lead in picked([lead for lead in self.office.leads() if lead not in self.model.typed], pick):
            self.model.typed[lead] = f"+33 9 99 {self.steps:06d}"
            self.office.stage.person.update(lead, phone=self.model.typed[lead])
            self.tally["edits"] += 1
