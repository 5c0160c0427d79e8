"""What the rules of a history share: its office, its allowance of plans, and the invariant."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import TypeVar

from hypothesis import strategies
from hypothesis.stateful import RuleBasedStateMachine, invariant

from benchmarks.decisions.model import Breach
from benchmarks.decisions.office import PEOPLE, REGIONS, Office

T = TypeVar("T")

# She gives the standing approvals, and does nothing else.
STANDING_BY = "Cleo"

people = strategies.sampled_from(PEOPLE)
regions = strategies.sampled_from(REGIONS)
picks = strategies.integers(0, 119)
flags = strategies.booleans()


def picked(items: Sequence[T], pick: int) -> list[T]:
    return [items[pick % len(items)]] if items else []


class Machine(RuleBasedStateMachine):
    """A plan takes seconds, so a history has only `builds` of them."""

    def __init__(self, office: Office, builds: int, without: Collection[str]) -> None:
        super().__init__()
        self.office, self.model, self.tally = office, office.model, office.tally
        self.builds, self.without = builds, without
        self.steps = self.built_at = -1
        self.tally["histories"] += 1

    def teardown(self) -> None:
        self.tally["steps"] += self.steps
        self.office.stage.close()

    def may_plan(self) -> bool:
        """Plans are spread over the history, so that each has something new to act on."""
        return self.builds > 0 and self.steps > self.built_at + 4

    def plan_if_due(self, region: str) -> None:
        if self.may_plan():
            self.builds -= self.office.plan(region)
            self.built_at = self.steps

    def approve_all_of(self, by: str, business: int) -> None:
        for item in self.office.waiting():
            if item.subject.business == business and not self.model.last(item.subject):
                self.office.decide(by, item, "accept")

    @invariant()
    def no_lead_is_doubled_and_no_value_lost(self) -> None:
        self.steps += 1
        leads, released = self.office.leads(), self.model.released()
        ours = Counter(row["osm_id"] for lead, row in leads.items() if row["osm_id"] and lead not in released)
        self.office.report(
            Breach("leads", f"Object {osm_id} has two leads") for osm_id, count in ours.items() if count > 1
        )
        self.office.report(
            Breach("leads", f"Lead {lead} lost the phone that a person typed")
            for lead, phone in self.model.typed.items()
            if leads.get(lead, {}).get("phone") != phone
        )
