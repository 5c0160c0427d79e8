"""A person who knows the truth, stops as soon as the bound is below it, and else draws again."""

import random
from collections import defaultdict
from collections.abc import Callable
from unittest.mock import patch

from osmleads.sampling import bounds

Risk = Callable[[int, int], float]
# With more wrong answers than this, the person draws again.
PATIENCE = 30


def share_of_false_bounds(
    size: int, count: int, risk: Risk, *, attempts: int, runs: int, chance: random.Random
) -> float:
    """By simulation, in a group with `count` wrong rows."""
    stops = [_stops(size, count, risk, attempt) for attempt in range(1, attempts + 1)]

    def can_stop(draws: list[int]) -> bool:
        places = sorted(chance.sample(range(size), count))
        # Before the wrong row at each place come `place` answers, of which `wrong` are wrong.
        return any(place >= draws[wrong] for wrong, place in enumerate(places[:PATIENCE]))

    return sum(any(map(can_stop, stops)) for _ in range(runs)) / runs


def chance_of_false_bound(size: int, count: int, risk: Risk, *, attempts: int) -> float:
    """The same without simulation, by following the chance of each number of wrong answers."""
    never = 1.0
    for attempt in range(1, attempts + 1):
        draws = _stops(size, count, risk, attempt)
        going_on, stopped = {0: 1.0}, 0.0
        for drawn in range(max(draws)):
            following: dict[int, float] = defaultdict(float)
            for wrong, chance in going_on.items():
                share = (count - wrong) / (size - drawn)
                following[wrong] += chance * (1 - share)
                following[wrong + 1] += chance * share
            following.pop(len(draws), None)
            going_on = {wrong: chance for wrong, chance in following.items() if drawn + 1 < draws[wrong]}
            stopped += sum(chance for wrong, chance in following.items() if wrong not in going_on)
        never *= 1 - stopped
    return 1 - never


def _stops(size: int, count: int, risk: Risk, attempt: int) -> list[int]:
    """For each number of wrong answers, the first draw at which the product's bound is under the truth."""
    with patch.object(bounds, "risk", risk):
        draws = [bounds.draws_needed(size, count, wrong, attempt) for wrong in range(min(count, PATIENCE))]
        for wrong, drawn in enumerate(draws):
            before, after = (bounds.most_wrong(size, n, wrong, attempt) for n in (drawn - 1, drawn))
            assert after < count <= before
    return draws
