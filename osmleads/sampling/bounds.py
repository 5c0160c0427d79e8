"""The upper bound on the wrong rows of a finite group, which holds wherever the person stops.

The bound after k wrong answers is the exact hypergeometric one at the level `risk(attempt, k)`. Take any true number
of wrong rows, and the first count of answers at which k wrong ones would rule it out. The bound can fall below that
number only if, for some k, there are at most k wrong among that many answers. That has a chance of at most
`risk(attempt, k)`, and these add up to 5% over all k and all attempts.
"""

from bisect import bisect_left
from math import exp, fsum, lgamma

RISK = 0.05
# Just over 0.99 ** 299, so that 299 right answers show under 1% in a group of any size.
_FLAWLESS_RISK = 0.04954


def risk(attempt: int, wrong: int) -> float:
    if (attempt, wrong) == (1, 0):
        return _FLAWLESS_RISK
    # The shares of all pairs add up to 1, of which the flawless first attempt's would be a quarter.
    return (RISK - _FLAWLESS_RISK) * _share(attempt) * _share(wrong + 1) / 0.75


def most_wrong(size: int, drawn: int, wrong: int, attempt: int = 1) -> int:
    """The most wrong rows that a group can hold whose first `drawn` rows hold `wrong`."""
    level = risk(attempt, wrong)
    possible = range(wrong, size - (drawn - wrong) + 1)
    ruled_out = bisect_left(possible, True, key=lambda count: _chance(size, count, drawn, wrong) <= level)
    return possible[ruled_out - 1]


def draws_needed(size: int, intolerable: int, wrong: int, attempt: int = 1) -> int:
    """The fewest draws that rule `intolerable` wrong rows out, if they hold `wrong`; at most all."""
    if wrong >= intolerable:
        return size
    level = risk(attempt, wrong)
    return bisect_left(
        range(size), True, lo=wrong, key=lambda drawn: _chance(size, intolerable, drawn, wrong) <= level
    )


def _share(number: int) -> float:
    return 1 / (number * (number + 1))


def _chance(size: int, count: int, drawn: int, wrong: int) -> float:
    """Of drawing at most `wrong` of the group's `count` wrong rows."""
    ways = _log_choose(size, drawn)
    return fsum(
        exp(_log_choose(count, found) + _log_choose(size - count, drawn - found) - ways)
        for found in range(max(0, drawn - (size - count)), min(wrong, count, drawn) + 1)
    )


def _log_choose(whole: int, part: int) -> float:
    return lgamma(whole + 1) - lgamma(part + 1) - lgamma(whole - part + 1)
