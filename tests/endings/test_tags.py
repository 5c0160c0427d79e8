"""A business that does not trade gets no lead. A lead that it has is closed only if it has ended."""

from types import SimpleNamespace

import pytest

# The extract is of 15 June 2020, so the clock would answer otherwise.
PAUSED = [
    {"construction": "yes"},
    {"building": "construction", "amenity": "cafe"},
    {"start_date": "2020-07"},
    {"opening_date": "2021"},
    {"inactive": "yes"},
    {"operational_status": "non_operational"},
    {"opening_hours": 'off "renovation"'},
]
ENDED = [{"end_date": "2020-06-14"}, {"end_date": "2019"}, {"opening_hours": 'closed "fermé définitivement"'}]
TRADING = [
    {"construction": "brick"},
    {"start_date": "2020"},
    {"start_date": "C19"},
    {"end_date": "2020-06"},
    {"end_date": "2022"},
    {"end_date": "1956"},
    {"end_date": "2012", "start_date": "2015"},
    {"opening_hours": 'off "by appointment"'},
    {"opening_hours": 'Mo-Fr 08:00-18:00; Su closed "rest day"'},
]


@pytest.fixture(scope="module")
def story(story_town):
    town, new, leads = story_town, {}, {}
    for number, tags in enumerate(PAUSED + ENDED + TRADING, 1):
        new[str(tags)] = town.add(f"n{number}", tags, name=f"New {number}")
        leads[str(tags)] = town.scraped_lead(town.add(f"w{number}", tags, name=f"Known {number}"))
        town.retag(f"w{number}", phone=f"+377 93 25 10 {number:02}")
    return SimpleNamespace(plan=town.month("2020-06-15"), new=new, leads=leads)


def outcome(story, tags):
    return story.plan.kinds_for(story.new[str(tags)]), list(story.plan.changes_for(story.leads[str(tags)]))


@pytest.mark.parametrize("tags", PAUSED, ids=str)
def test_one_that_is_not_open_yet_or_pauses_is_not_created_and_its_lead_is_kept_current(story, tags):
    assert outcome(story, tags) == ([], ["phone"])


@pytest.mark.parametrize("tags", ENDED, ids=str)
def test_one_that_has_ended_is_not_created_and_its_lead_is_closed(story, tags):
    assert outcome(story, tags) == ([], ["business_status"])


@pytest.mark.parametrize("tags", TRADING, ids=str)
def test_a_tag_that_only_looks_so_stops_nothing(story, tags):
    assert outcome(story, tags) == (["create"], ["phone"])
