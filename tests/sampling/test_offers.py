"""The samples and the parts that a group offers, and what the parts are called."""

from dataclasses import replace

import pytest

from osmleads.planning import resolving
from osmleads.sampling import offers, samples
from osmleads.sampling.groups import Group
from osmleads.sampling.naming import part_in_words
from osmleads.sampling.splitting import facets, parts, size
from tests.support.open_rows import ask, ask_about
from tests.support.samples import CREATES, MATCHES, NUMBERS, decide, draw


def taken(ledger, group, accept):
    sample = decide(ledger, draw(ledger, group, accept))
    return accept, sample.answers, sample.members


@pytest.mark.parametrize("accept", [True, False])
def test_a_flawless_sample_takes_what_was_offered_whatever_it_leaves_out(ledger, accept):
    ask_about(ledger, range(1, 31))
    ask(ledger, ({"lead": lead, "osm_id": 900 + lead} for lead in range(1, 6)))
    ask_about(ledger, range(100, 140), region="port")
    draw(ledger, replace(MATCHES, region="port"))

    offered = offers.of_group(ledger, MATCHES, 0.2)

    assert [offer.rows for offer in offered] == [25, 35]
    assert taken(ledger, MATCHES, accept) in offered


@pytest.mark.parametrize("by", ["score", "reasons", "region"])
def test_a_part_takes_what_was_offered_while_the_sample_of_the_whole_was_open(ledger, by):
    ask_about(ledger, range(1, 81), score=0.991)
    ask_about(ledger, range(101, 221), region="port", evidence={"reasons": ["same_phone"]})
    whole = draw(ledger)
    found = [part.group for part in parts(ledger, MATCHES, by)]

    offered = offers.of_parts(ledger, MATCHES, by, found, 0.2, whole.id)
    assert offers.of_parts(ledger, MATCHES, by, found, 0.2, None) == [[], []]
    samples.give_up(ledger, "Ann", whole.id)

    assert [[offer.rows for offer in of_part] for of_part in offered] == [[120, 120], [80, 80]]
    assert taken(ledger, found[1], True) == offered[1][0]
    assert all(accepting.answers > 2 * whole.answers_needed for accepting, _ in offered)


def test_no_sample_is_offered_that_saves_little_or_would_be_refused(ledger, plan):
    def ways(group):
        return [offer.accept for offer in offers.of_group(ledger, group, 0.2)]

    plan("create", range(1, 16))
    plan("delete", NUMBERS, region="port")
    ask_about(ledger, NUMBERS)
    assert (ways(CREATES), ways(Group("delete")), ways(MATCHES)) == ([], [], [True, False])

    sample = draw(ledger)
    late = ask_about(ledger, range(500, 600))
    assert ways(MATCHES) == []
    resolving.resolve(ledger, "Ben", dict.fromkeys(late, False))
    samples.give_up(ledger, "Ann", sample.id)
    assert ways(MATCHES) == [False]


@pytest.mark.parametrize("usual_score", [0.991, 0.999])
def test_only_what_gives_two_parts_is_offered_as_a_split(ledger, usual_score):
    ask_about(ledger, range(1, 30), score=usual_score)
    ask_about(ledger, [30], score=usual_score, evidence={"reasons": []})
    assert facets(ledger, MATCHES) == []

    ask_about(ledger, [31], region="port")

    assert facets(ledger, MATCHES) == ["score", "region"]
    for by in ("score", "region"):
        found = parts(ledger, MATCHES, by)
        assert sorted(part.rows for part in found) == [1, 30]
        assert [facets(ledger, part.group) for part in found] == [[], []]
        assert [size(ledger, part.group).rows for part in found] == [part.rows for part in found]


@pytest.mark.parametrize(
    ("group", "name"),
    [
        (Group("create", region="town", purpose="usual"), None),
        (Group("create", "fast_food (luxeillum)"), "Fast food (luxeillum)"),
        (Group("create", "a second row for its object"), "A second lead for the same map entry"),
        (
            Group("refresh", "category, country_code changed; phone reformatted; blanks filled"),
            "Trade, country code changed; phone written differently; empty fields filled",
        ),
        (Group("refresh", "marked CLOSED (object gone)"), "Marked closed: off the map"),
        (Group("match", min_score=0.57, max_score=0.996), "57% to 99.6% likely"),
        (Group("match", min_score=0, max_score=0), "0% likely"),
        (Group("match", "match from 0.80, suggested"), "80% to 95% likely"),
        (Group("collision", "collision at rank 1, suggested"), "Found in the same way"),
        (
            Group("match", reasons="no source, of an old release"),
            "The lead names no source; of an old release",
        ),
    ],
)
def test_a_part_is_named_in_plain_words(group, name):
    assert part_in_words(group) == name
