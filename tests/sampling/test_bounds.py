"""The bound, against exact arithmetic and against a person who stops at the best moment."""

import random
from fractions import Fraction
from math import comb

import pytest

from benchmarks.reviewer.stopping import chance_of_false_bound, share_of_false_bounds
from osmleads.sampling.bounds import RISK, draws_needed, most_wrong, risk

pytestmark = pytest.mark.quick


@pytest.mark.parametrize("size", [300, 1_000, 12_345, 100_000, 1_000_000])
def test_299_right_answers_show_under_one_percent(size):
    assert most_wrong(size, 299, 0) / size < 0.01


def test_a_large_group_needs_no_fewer_and_a_small_one_does():
    assert [draws_needed(size, size // 100, 0) for size in (1_000_000, 1_000)] == [299, 259]


@pytest.mark.parametrize(("drawn", "wrong"), [(0, 0), (30, 0), (150, 2), (199, 7), (200, 3), (5, 5)])
def test_the_bound_is_the_exact_one(drawn, wrong):
    def chance(count):
        ways = sum(comb(count, found) * comb(200 - count, drawn - found) for found in range(wrong + 1))
        return Fraction(ways, comb(200, drawn))

    assert most_wrong(200, drawn, wrong) == max(n for n in range(201) if chance(n) > risk(1, wrong))


def test_the_risks_of_all_attempts_add_up_to_five_percent():
    total = sum(risk(attempt, wrong) for attempt in range(1, 300) for wrong in range(300))

    assert RISK - 1e-5 < total <= RISK


@pytest.mark.parametrize(("size", "count"), [(10_000, 100), (2_000, 20), (500, 50), (60, 1)])
def test_nobody_can_stop_or_draw_again_so_that_the_bound_is_false_more_often(size, count):
    assert chance_of_false_bound(size, count, risk, attempts=5) <= RISK
    assert share_of_false_bounds(size, count, risk, attempts=5, runs=2_000, chance=random.Random(1)) < 0.062


def test_the_same_person_defeats_the_usual_bound():
    def usual(attempt, wrong):
        return RISK

    assert share_of_false_bounds(2_000, 20, usual, attempts=1, runs=2_000, chance=random.Random(1)) > 0.12
