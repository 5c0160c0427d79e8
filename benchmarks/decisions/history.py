"""Has Hypothesis draw histories from all the rules."""

import sys
from collections import Counter
from collections.abc import Collection
from unittest.mock import patch

import hypothesis
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.stateful import run_state_machine_as_test

from benchmarks.decisions.action_rules import ActionRules
from benchmarks.decisions.answer_rules import AnswerRules
from benchmarks.decisions.bulk_rules import BulkRules
from benchmarks.decisions.month_rules import MonthRules
from benchmarks.decisions.office import PEOPLE
from benchmarks.decisions.world import World

OPTIONAL = ("files", "kinds", "reattach", "redraws", "samples", "slips", "standing", "take-backs")


class History(ActionRules, AnswerRules, BulkRules, MonthRules):
    def teardown(self) -> None:
        try:
            if not sys.exception():
                self.write_whatever_can_be()
                self.try_to_take_the_written_back()
        finally:
            super().teardown()

    def write_whatever_can_be(self) -> None:
        """A rejection that was lost shows only when somebody approves in bulk."""
        if "standing" not in self.without:
            self.approve_in_advance(kind="create", is_applied=False)
            self.approve_in_advance(kind="refresh", is_applied=True)
        if "kinds" not in self.without:
            for plan_id in sorted({item.plan_id for item in self.office.waiting() if item.plan_id}):
                for kind in ("create", "refresh", "delete"):
                    self.office.approve_kind(PEOPLE[1], plan_id, kind)
            self.office.apply()

    def try_to_take_the_written_back(self) -> None:
        if "take-backs" not in self.without:
            items = self.answered() + self.office.actions("id = %s", max(self.model.writes))
            for place, item in enumerate(items):
                if (said := self.model.last(item.subject)) and self.model.written_on(item.subject, said):
                    self.office.take_back(PEOPLE[0], item, on_page=place % 2 == 0)


def explore(
    world: World,
    seed: int,
    histories: int,
    steps: int,
    builds: int,
    without: Collection[str] = (),
    keeps_going: bool = False,
) -> Counter[str]:
    """Raises if the model is broken. Nothing is shrunk, which would take hours."""
    tally = Counter[str]()

    @hypothesis.seed(seed)
    def begin() -> History:
        office = world.copy(tally)
        office.keeps_going = keeps_going
        return History(office, builds, without)

    settings = hypothesis.settings(
        max_examples=histories,
        stateful_step_count=steps,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        deadline=None,
        database=None,
        report_multiple_bugs=False,
    )
    # Hypothesis mixes in numbers from whatever code is imported, so that a seed would not name one history.
    with patch.object(HypothesisProvider, "_maybe_draw_constant", return_value=None):
        run_state_machine_as_test(begin, settings=settings, _min_steps=steps)  # type: ignore[arg-type]
    return +tally
