"""One story serves all review tests. Each test decides in its own copy of the story's sidecar."""

import copy
import csv
import os
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.review_page import chromium_path, launch_chromium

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
    with_lead("n7", "Kept Talking")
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
    town.add("n13", name="7-11", amenity="bar")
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
    # A review needs the ledger alone.
    town.sql("drop schema ops_r_town, ops_shared cascade")
    yield SimpleNamespace(
        town=town, leads=leads, report=report, recorded_by_report=recorded_by_report, plan=plan
    )
    towns.close(town)


class Desk:
    """The story's plan as a person meets it."""

    def __init__(self, town, plan_id):
        self.town, self.plan_id, self.out = town, plan_id, town.folder / "out"

    def review(self, plan_id=None):
        return self.town.must("review", plan_id or self.plan_id, "--out", self.out)

    def rows(self, sheet="actions", folder=None):
        if folder is None and not self.out.exists():
            self.review()
        with ((folder or self.out) / f"{sheet}.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def save(self, rows, encoding="utf-8", title="", **dialect):
        path = self.town.folder / "decided.csv"
        with path.open("w", encoding=encoding, errors="replace", newline="") as file:
            file.write(title)
            writer = csv.DictWriter(file, list(rows[0]), **dialect)
            writer.writeheader()
            writer.writerows(rows)
        return path

    def approve(self, path, plan_id=None):
        return self.town.run("approve", plan_id or self.plan_id, "--by", "tester", "--file", path, "--json")

    def resolve(self, path):
        return self.town.run("resolve", "--by", "tester", "--file", path, "--json")

    def decisions(self):
        rows = self.town.sql(
            "select evidence_json ->> 'name' as name, decision from ledger.action "
            "join ledger.action_state on action_id = id where decision is not null"
        )
        return {row["name"]: row["decision"] for row in rows}

    def resolutions(self):
        rows = self.town.sql("select * from ledger.adoption_candidate where review_outcome is not null")
        return {row["noco_record_id"]: row["review_outcome"] for row in rows}


@pytest.fixture
def desk(story, postgres, tmp_path):
    dsn = postgres.create_database(template=story.town.sidecar_dsn)
    town = copy.copy(story.town)
    town.folder, town.config, town.sidecar_dsn = tmp_path, tmp_path / "osmleads.toml", dsn
    (tmp_path / "dsn").write_text(dsn)
    town.settings = town.settings | {"sidecar": {"dsn_file": "dsn"}}
    town.configure()
    yield Desk(town, story.plan["plan_id"])
    postgres.drop_database(dsn)


@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        reason = "There is no chromium on PATH to open the page in."
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser
