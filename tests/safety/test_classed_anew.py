"""Hand edits that were taken for a scraper's, and what becomes of them once they are judged rightly."""

import re
from types import SimpleNamespace

import pytest

from osmleads.dbt.rules import shipped_project

ONE, TWO, THREE = (f"+377 93 00 00 0{n}" for n in (1, 2, 3))
CASES = ("overwritten", "deleted", "taken_over", "untouched", "edited_afterwards")


@pytest.fixture(scope="module")
def story(noco_story_town):
    """While its user counts as a scraper, a hand edit is judged by its value alone."""
    town, noco = noco_story_town, noco_story_town.table
    objects = {case: town.add(f"n{n}", phone=ONE, name=f"Cafe {n}") for n, case in enumerate(CASES, 1)}
    leads = {case: town.scraped_lead(name) for case, name in objects.items()}
    town.month("2026-01-01")
    for case in ("overwritten", "deleted", "taken_over"):
        noco.scraper.update(leads[case], phone=TWO)
        town.retag(objects[case], phone=TWO)
    town.month("2026-02-01")
    town.remove(objects["deleted"])
    for case in ("overwritten", "untouched", "edited_afterwards"):
        town.retag(objects[case], phone=THREE, email="new@cafe.example")
    town.load("2026-03-01")
    misjudging = town.month("2026-05-01")
    town.apply(misjudging.id)
    noco.sql("select pg_sleep(1)")
    noco.scraper.update(leads["edited_afterwards"], phone=ONE)

    town.configure(users={"scrapers": [], "shared": ["scraper@example.org"]})
    town.retag(objects["taken_over"], phone=THREE)
    return SimpleNamespace(town=town, leads=leads, misjudging=misjudging, plan=town.month("2026-06-01"))


def test_the_changelogs_query_lists_the_writes_that_would_now_be_refused(story):
    [query] = re.findall(r"```sql(.*?)```", (shipped_project() / "CHANGELOG.md").read_text(), re.DOTALL)

    assert {tuple(row.values()) for row in story.town.sql(query)} == {
        (story.misjudging.id, kind, story.leads[case], "phone", TWO, "scraper@example.org")
        for case, kind in (("overwritten", "refresh"), ("deleted", "delete"))
    }


def test_a_baseline_that_took_over_a_persons_value_no_longer_proves_it(story):
    lead = story.leads["taken_over"]
    baselines = story.town.sql(
        "select source_owned_field_values ->> 'phone' as phone from ledger.noco_source_baseline "
        "where noco_record_id = %s order by id",
        [lead],
    )

    assert [row["phone"] for row in baselines] == [ONE, TWO, None]
    assert story.plan.actions_for(lead) == []
