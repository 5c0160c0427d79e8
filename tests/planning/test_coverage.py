"""What a plan says of the leads that it keeps current, and of the candidates that anything waits for."""

import re
from types import SimpleNamespace

import pytest

from osmleads.jobs.region_run import RegionRun
from osmleads.planning.summary_text import describe_plan


@pytest.fixture(scope="module")
def story(story_town):
    town, table = story_town, story_town.table
    leads = [town.scraped_lead(town.add(f"n{number}", name=f"Cafe {number}")) for number in range(1, 10)]
    table.sql(f"update {table.relation} set created_by = 'us_person' where id = any(%s)", [leads[:3]])
    table.send_downstream(leads[3])
    table.update(leads[4], phone="+377 93 00 00 01")
    town.remove("n6")
    town.scraped_lead("n7")
    town.scraped_lead("n7")
    town.scraped_lead(town.add("n20", name="Fine Shoes", shop="shoes"))
    place = {"source": "gmaps", "country": "Monaco", "city": "Monaco", "address": "4 Rue Basse"}
    for name, tags in (("Blue Door", {"amenity": "cafe"}), ("Golden Scissors", {"shop": "hairdresser"})):
        town.add(f"n{len(name) + 30}", tags, name=name, addr__street="Rue Basse", addr__housenumber="4")
        town.lead(name=f"{name}s Monaco", **place)
    town.configure(matching={"hold_score": 0.5})
    table.sql(f"update {table.relation} set created_at = '2025-06-01'")
    first = town.month("2026-01-01")
    town.load("2025-01-01")
    town.configure(downstream=None)
    return SimpleNamespace(town=town, first=first, blind=town.month("2026-02-01"))


def limits(plan):
    return [(limit["rule"], limit["leads"]) for limit in plan.summary["coverage"]["limits"]]


def test_the_limits_add_up_and_the_largest_comes_first(story):
    coverage = story.first.summary["coverage"]

    assert (coverage["osm_leads"], coverage["kept_current"], coverage["outside_profiles"]) == (12, 4, 1)
    assert limits(story.first) == [
        ("open_question", 3),
        ("unnamed_user", 3),
        ("id_not_found", 1),
        ("in_use", 1),
    ]


def test_the_text_names_the_user_and_each_remedy(story):
    text = describe_plan(story.first.summary)

    assert "4 of 12 OSM leads (33%)" in text
    for remedy in ("person@example.org", "[users]", "1 January", "a rule for them"):
        assert remedy in text


def test_old_extracts_are_advised_only_until_one_is_loaded(story):
    assert "1 January" not in describe_plan(story.blind.summary)
    assert "Add the region that holds them" in describe_plan(story.blind.summary)


def test_run_review_and_status_tell_a_plan_in_the_same_words(story):
    town, plan = story.town, story.blind
    told = [
        describe_plan(plan.summary),
        RegionRun(plan=plan.summary).in_a_line(),
        town.run("review", plan.id).stdout,
        town.run("status").stdout,
    ]

    assert len({re.search(r"\d+ to create.*? findings?", text)[0] for text in told}) == 1
    assert "2 questions, 1 finding" in told[0] and "2 questions to answer" in told[-1]
    assert "osmleads review" not in told[-1]


def test_without_downstream_settings_nothing_is_kept_current(story):
    assert story.blind.summary["coverage"]["kept_current"] == 0
    assert limits(story.blind)[0] == ("downstream_unknown", 5)


def test_a_collision_is_one_question_and_a_likeness_that_holds_nothing_is_a_finding(story):
    stored = story.town.sql(
        "select kind, is_question, count(*) from ledger.adoption_candidate where kind <> 'unmatched' group by 1, 2"
    )

    assert (story.first.summary["questions"], story.first.summary["findings"]) == (2, 1)
    assert {tuple(row.values()) for row in stored} == {
        ("collision", True, 3),
        ("match", True, 1),
        ("match", False, 1),
    }
