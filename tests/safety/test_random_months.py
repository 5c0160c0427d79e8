"""Seeded months of OSM edits, people, workflows, scripts, scrapers and a shared user, against the real NocoDB.

Others also write before the first run, and between a plan and its apply. OSMLEADS_TEST_SEED picks another history.
"""

import json
import os
import random
from datetime import date, timedelta

import pytest

from osmleads import fetch_relationships, is_safe_to_delete_noco_lead
from osmleads.demo.old_scraper import scraped_record
from osmleads.sandbox.state import READ_ROLE

BUSINESSES, MONTHS = 70, 4
# The sandbox has three users, so the two runs cast them differently. Our own token is the user `writer`.
CASTS = {
    "with the audit": {"scraper": "scraper", "shared": "writer", "person": "person"},
    "without the audit": {"shared": "scraper", "workflow": "writer", "person": "person"},
}
TAG_OF = {
    "phone": "phone",
    "website": "website",
    "email": "email",
    "city": "addr:city",
    "subcategory": "cuisine",
}


class World:
    def __init__(self, town, seed, cast):
        self.cast = cast
        self.town, self.noco, self.random = town, town.table, random.Random(seed)
        self.foreign, self.touched, self.expected = {}, set(), {}
        self.absent_for, self.numbers = {}, iter(range(100_000, 1_000_000))

    def user(self, *roles):
        return getattr(
            self.noco, self.cast[self.random.choice([role for role in roles if role in self.cast])]
        )

    def value(self, field):
        number = next(self.numbers)
        values = {"phone": f"+377 93{number}", "website": f"https://s{number}.mc", "email": f"a@m{number}.mc"}
        return values.get(field, f"Word{number}")

    def open_business(self):
        fields = self.random.sample(sorted(TAG_OF), 3)
        number = next(self.numbers)
        self.town.add(
            f"n{number}", {TAG_OF[field]: self.value(field) for field in fields}, name=f"Cafe {number}"
        )

    def osm_edits(self):
        for name in list(self.town.objects):
            field, dice = self.random.choice(sorted(TAG_OF)), self.random.random()
            if dice < 0.08:
                self.town.remove(name)
                self.absent_for[name] = 0
            elif dice < 0.5:
                self.town.retag(name, **{TAG_OF[field]: self.value(field) if dice > 0.15 else None})
        self.open_business()
        self.absent_for = {name: months + 1 for name, months in self.absent_for.items()}
        for name, item in self.town.objects.items():
            # A value that OSM drops is kept.
            known = self.expected.setdefault(name, dict.fromkeys(TAG_OF, ""))
            known.update({field: item.tags[tag] for field, tag in TAG_OF.items() if tag in item.tags})

    def old_scraper_runs(self):
        updates = {}
        for row in self.noco.rows():
            item = self.town.objects.get(f"n{row['osm_id']}")
            if item and self.random.random() < 0.3:
                found = scraped_record(item, "MC", "Monaco")
                tags = json.dumps(json.loads(row["raw_tags_json"]) | dict(item.tags))
                visit = {
                    field: found[field] for field in TAG_OF if found[field] and self.random.random() < 0.7
                }
                visit |= {field: found[field] for field in TAG_OF if not row[field]}
                visit |= {"raw_tags_json": tags, "scraped_at": "2026-01-01", "job_status": "running"}
                theirs = self.foreign.get(row["id"], {})
                updates[row["id"]] = {field: value for field, value in visit.items() if field not in theirs}
        self.user("scraper", "shared").update_many(updates)

    def others_work(self, share):
        for row in self.noco.rows():
            if self.random.random() < share:
                self.touched.add(row["id"])
                self.foreign.setdefault(row["id"], {}).update(self._work_on(row))

    def _work_on(self, row):
        lead, field = row["id"], self.random.choice(sorted(TAG_OF))
        deed = self.random.choice(["edit", "clear", "enrich", "note", "script", "comment"])
        if deed == "comment":
            self.noco.person.comment(lead, "Met them")
            return {}
        is_cleared = deed == "clear" and row[field] and field not in self.foreign.get(lead, {})
        values = {field: "" if is_cleared else self.value(field)}
        if deed == "note":
            values = {self.random.choice(["job_status", "query_name", "business_status"]): self.value("note")}
        if deed == "enrich":
            values = {"email": self.value("email"), "Email_Found": True}
        if deed == "script":
            self.noco.sql(
                f"update {self.noco.relation} set {field} = %s where id = %s", [values[field], lead]
            )
        else:
            self.user("shared", "workflow" if deed == "enrich" else "person").update(lead, **values)
        return values

    def lost_work(self):
        rows = {row["id"]: row for row in self.noco.rows()}
        return {
            lead: values
            for lead, values in self.foreign.items()
            if lead not in rows or any(rows[lead][field] != value for field, value in values.items())
        }


@pytest.fixture(params=CASTS)
def world(request, noco_town):
    cast, noco = CASTS[request.param], noco_town.table
    settings = {"scrapers": "scraper", "workflows": "workflow", "shared": "shared"}
    noco_town.configure(
        users={key: [f"{cast[role]}@example.org"] if role in cast else [] for key, role in settings.items()}
    )
    if request.param == "without the audit":
        noco.sql(f"revoke select on nc_audit_v2 from {READ_ROLE}")
    yield World(noco_town, os.environ.get("OSMLEADS_TEST_SEED", "1") + request.param, cast)
    noco.sql(f"grant select on nc_audit_v2 to {READ_ROLE}")


def test_no_foreign_value_is_ever_lost_and_untouched_leads_follow_their_source(world):
    town = world.town
    for _ in range(BUSINESSES):
        world.open_business()
    world.noco.scraper.create_many([scraped_record(item, "MC", "Monaco") for item in town.objects.values()])
    world.expected = {
        name: {field: item.tags.get(tag, "") for field, tag in TAG_OF.items()}
        for name, item in town.objects.items()
    }
    town.load("2025-12-01")
    world.others_work(0.1)
    outcomes = []
    for month in range(MONTHS):
        world.osm_edits()
        world.old_scraper_runs()
        world.others_work(0.08)
        plan = town.month(str(date(2026, 1, 1) + timedelta(days=31 * month)))
        for lead, assessed in plan.assessments.items():
            if assessed["safety"]:
                answer = is_safe_to_delete_noco_lead(
                    assessed["record"], fetch_relationships(lead, config=town.config)
                )
                assert answer["reasons"] == assessed["safety"]["reasons"]
        world.others_work(0.05)
        town.approve(plan.id)
        deletes = plan.summary["actions"]["delete"]
        outcomes.append(
            town.run("apply", plan.id, "--json", *(["--allow-deletes", deletes] if deletes > 10 else [])).json
        )

        assert outcomes[-1]["failed"] == 0
        assert world.lost_work() == {}

    untouched = {f"n{row['osm_id']}": row for row in world.noco.rows() if row["id"] not in world.touched}
    worked_on = {f"n{row['osm_id']}" for row in world.noco.rows() if row["id"] in world.touched}
    stale = {name for name, months in world.absent_for.items() if months >= 2}
    assert set(untouched) == set(world.expected) - stale - worked_on
    assert {name: {field: row[field] for field in TAG_OF} for name, row in untouched.items()} == {
        name: world.expected[name] for name in untouched
    }
    assert stale - worked_on and stale & worked_on and sum(outcome["skipped"] for outcome in outcomes)
