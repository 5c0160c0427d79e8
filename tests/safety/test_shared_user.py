"""Seeded months in which the scraper, the workflows, the owner and osmleads all write as one NocoDB user.

The test knows who really made each write. OSMLEADS_TEST_SEED picks another history.
"""

import json
import os
import random
from collections import defaultdict
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest

from osmleads.demo.old_scraper import scraped_record
from osmleads.sandbox.state import READ_ROLE

BUSINESSES, MONTHS, ROUNDS = 90, 4, 3
WITNESSES = ("audit and row meta", "audit", "row meta")
TAG_OF = {"phone": "phone", "website": "website", "email": "email", "category": "amenity"}
SECOND_TAG_OF = {"phone": "contact:phone", "website": "contact:website", "category": "tourism"}
VISITED = (*TAG_OF, "business_status")


def choices(number, field):
    """A business has so few values that a hand edit often picks one that OSM has, had or will have."""
    return {
        "phone": [f"+377 93 {number:03} 00{n}" for n in range(3)],
        "website": [f"https://cafe{number}-{n}.mc" for n in range(3)],
        "email": [f"info{n}@cafe{number}.mc" for n in range(3)],
        "category": ["cafe", "restaurant", "hotel"],
        "business_status": ["CLOSED"],
        "job_status": ["paused"],
    }[field]


class World:
    def __init__(self, town, witnesses, seed):
        self.town, self.noco, self.has_audit = town, town.table, "audit" in witnesses
        self.random, self.clock = random.Random(seed), datetime(2026, 1, 1)
        self.theirs = defaultdict(set)
        self.ever_touched = set()
        # Hand edits since the last load, each with whether a visit has come since.
        self.unseen = {}
        self.tags_at_load = {}
        self.gone_in = {}

    def open_businesses(self):
        for number in range(1, BUSINESSES + 1):
            tags = {TAG_OF[field]: choices(number, field)[0] for field in ("phone", "website")}
            if number % 2:
                tags |= {tag: choices(number, field)[2] for field, tag in SECOND_TAG_OF.items()}
            self.town.add(f"n{number}", tags | {"amenity": "cafe"}, name=f"Cafe {number}")
        self.noco.writer.create_many([scraped_record(o, "MC", "Monaco") for o in self.town.objects.values()])

    def osm_changes(self, month):
        for name, item in list(self.town.objects.items()):
            if month > 0 and self.random.random() < 0.2:
                self.town.remove(name)
                self.gone_in[item.id] = month
                continue
            changes = {
                tag: self.random.choice(choices(item.id, field)[: 2 if field == "category" else 3])
                for field, tag in TAG_OF.items()
                if self.random.random() < 0.4
            }
            if item.id % 3 == 0:
                changes["disused:shop"] = self.random.choice(["shoes", None])
            self.town.retag(name, **changes)

    def others_write(self):
        rows = self.noco.rows()
        self.send({row["id"]: self.visit(row) for row in self.some(rows, 0.4) if self.object_of(row)})
        rows = [row for row in self.noco.rows() if int(row["osm_id"]) % 5]
        edits = {row["id"]: self.hand_edit(row) for row in self.some(rows, 0.12)}
        self.send(edits)
        reverted = self.some([row for row in rows if row["id"] in edits], 0.25)
        self.send({row["id"]: {field: row[field] for field in edits[row["id"]]} for row in reverted})
        found = {
            row["id"]: {"Email_Found": True, "email": self.other_value(row, "email") or "chef@example.org"}
            for row in self.some([row for row in rows if row["id"] not in edits], 0.02)
        }
        self.send(found)
        for lead, fields in (edits | found).items():
            self.ever_touched.add(lead)
            self.unseen |= {(lead, field): "made" for field in fields}

    def visit(self, row):
        """As the old scraper's: it fills blanks, and replaces a value by one that it thinks better."""
        item = self.object_of(row)
        scraped, tags = scraped_record(item, "MC", "Monaco"), json.loads(row["raw_tags_json"])
        self.clock += timedelta(minutes=1)
        sent = {field: scraped[field] for field in VISITED if scraped[field] > (row[field] or "")}
        if (tags | item.tags) != tags:
            sent["raw_tags_json"] = json.dumps(tags | item.tags)
        for lead, field in self.unseen:
            if lead == row["id"] and self.unseen[lead, field] != "overwritten":
                self.unseen[lead, field] = "overwritten" if field in sent else "visited"
        return sent | {"scraped_at": self.clock.isoformat()}

    def hand_edit(self, row):
        fields = self.random.sample([*VISITED, "job_status"], self.random.choice([1, 1, 2]))
        return {field: self.other_value(row, field) for field in fields}

    def other_value(self, row, field):
        values = [*choices(int(row["osm_id"]), field), "running" if field == "job_status" else ""]
        return self.random.choice([value for value in values if value != (row[field] or "")])

    def load(self):
        rows = {row["id"]: row for row in self.noco.rows()}
        for (lead, field), fate in self.unseen.items():
            if self.has_audit or not self.visits_alone_explain(rows[lead], field, fate):
                self.theirs[lead].add(field)
        self.unseen = {}
        self.town.snapshot()
        self.tags_at_load = {lead: row["raw_tags_json"] for lead, row in rows.items()}

    def visits_alone_explain(self, row, field, fate):
        """Without the edit, the scraper would have left the same row, and so nothing can tell that there was one."""

        def scraped(tags):
            item = replace(self.any_object, tags=json.loads(tags))
            return scraped_record(item, "MC", "Monaco")[field]

        if fate != "visited" or field not in VISITED:
            return fate == "overwritten"
        earlier = self.tags_at_load.get(row["id"])
        return row[field] and row[field] == scraped(row["raw_tags_json"]) != (earlier and scraped(earlier))

    def osmleads_runs(self, day):
        """Returns what it did to other people's work."""
        self.load()
        self.town.load(str(day))
        plan, before = self.town.plan(), {row["id"]: row for row in self.noco.rows()}
        self.town.approve(plan.id)
        deletes = plan.summary["actions"]["delete"]
        self.town.must("apply", plan.id, *(["--allow-deletes", deletes] if deletes > 10 else []))
        after = {row["id"]: row for row in self.noco.rows()}
        self.tags_at_load = {lead: row["raw_tags_json"] for lead, row in after.items()}
        return [
            (
                before[lead]["name"],
                field,
                before[lead][field],
                after[lead][field] if lead in after else "deleted",
            )
            for lead, fields in self.theirs.items()
            for field in sorted(fields)
            if lead in before and (lead not in after or after[lead][field] != before[lead][field])
        ]

    def send(self, updates):
        """Rows that send the same columns go together, since the sandbox's row meta tells only those apart."""
        alike = defaultdict(dict)
        for lead, fields in updates.items():
            alike[frozenset(fields)][lead] = fields
        for batch in alike.values():
            self.noco.writer.update_many(batch)

    def some(self, rows, share):
        return [row for row in rows if self.random.random() < share]

    def object_of(self, row):
        return self.town.objects.get(f"n{row['osm_id']}")

    @property
    def any_object(self):
        return next(iter(self.town.objects.values()))


@pytest.fixture(params=WITNESSES)
def world(request, noco_town):
    noco = noco_town.table
    noco_town.configure(users={"scrapers": [], "workflows": [], "shared": ["writer@example.org"]})
    if "audit" not in request.param:
        noco.sql(f"revoke select on nc_audit_v2 from {READ_ROLE}")
    if "row meta" not in request.param:
        noco.sql(f"alter table {noco.relation} disable trigger user")
    yield World(noco_town, request.param, os.environ.get("OSMLEADS_TEST_SEED", "1") + request.param)
    noco.sql(f"grant select on nc_audit_v2 to {READ_ROLE}")
    noco.sql(f"alter table {noco.relation} enable trigger user")


def test_what_a_person_or_workflow_wrote_is_never_written_or_deleted_by_us(world):
    world.open_businesses()
    world.town.load("2025-12-01")
    lost = []
    for month in range(MONTHS):
        world.osm_changes(month)
        for _ in range(ROUNDS):
            world.others_write()
            if world.random.random() < 0.4:
                world.load()
        lost += world.osmleads_runs(date(2026, 1, 1) + timedelta(days=31 * month))

    assert lost == []
    # It would pass as well if osmleads did nothing.
    untouched = [row for row in world.noco.rows() if row["id"] not in world.ever_touched]
    stale = {number for number, month in world.gone_in.items() if month < MONTHS - 1}
    live = [(row, item) for row in untouched if (item := world.object_of(row))]
    assert [row["name"] for row in untouched if int(row["osm_id"]) in stale] == []
    assert [row["name"] for row, item in live if row["phone"] != item.tags["phone"]] == []
    assert live and len(world.noco.rows()) < BUSINESSES
    assert any(int(row["osm_id"]) in stale and world.theirs[row["id"]] for row in world.noco.rows())
