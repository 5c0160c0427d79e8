"""One story serves all review tests. Each test decides in its own copy of the story's sidecar."""

from types import SimpleNamespace

import pytest

from tests.support.deciding import Desk, copy_of

FORMULA = '=HYPERLINK("https://bad.example","x");@SUM(1)'
MARKUP = "</script><img src=x onerror=document.title=1><!--"


def tell_story(town):
    leads = {}

    def with_lead(key, name, **tags):
        leads[name] = town.scraped_lead(town.add(key, name=name, **tags))

    with_lead("n1", "Blue Door", phone="+377 93 25 00 00")
    with_lead("n2", "Quay Side", phone="+377 93 25 00 02")
    with_lead("n3", "Old Mill", website="http://oldmill.example/")
    with_lead("n4", "Gone Fishing")
    with_lead("n5", "Miramar")
    with_lead("n6", "Twin Peaks")
    leads["twin"] = town.scraped_lead("n6")
    leads["Kept Talking"] = town.scraped_lead(town.add("n7", name="Kept Talking"), business_status="CLOSED")
    town.table.comment(leads["Kept Talking"])
    leads["Nowhere"] = town.lead(name="Nowhere\x1b[2J\nInn", source="gmaps", country="Monaco")
    town.snapshot()
    town.load("2026-01-01")

    town.retag("n1", phone="+377 93 25 11 11")
    town.retag("n2", phone="+377 93 25 22 22")
    town.retag("n3", website="https://oldmill.example/")
    town.add("w5", name="Miramar", near="n5")
    town.remove("n4", "n5", "n7")
    town.add("n12345678901", name="Café Łódź 東京 🍣", phone="+37793250099", addr__postcode="01234")
    town.add("n11", name=FORMULA)
    town.add("n12", name=MARKUP, website="javascript://bad.example/%0Adocument.title=1")
    town.add("n13", name="March 7", amenity="bar")
    town.load("2026-02-01")
    town.load("2026-04-01")
    return leads


@pytest.fixture(scope="session")
def story(towns):
    town = towns.open()
    leads = tell_story(town)
    report = town.must("plan", "town", "--report-only", "--out", town.folder / "report")
    recorded_by_report = town.sql(
        "select from ledger.plan union all select from ledger.noco_lead_mapping "
        "union all select from ledger.adoption_candidate"
    )
    plan = town.must("plan", "town")
    yield SimpleNamespace(
        town=town, leads=leads, report=report, recorded_by_report=recorded_by_report, plan=plan
    )
    towns.close(town)


@pytest.fixture
def desk(story, postgres, tmp_path):
    with copy_of(story.town, postgres, tmp_path) as town:
        yield Desk(town, story.plan["plan_id"])
