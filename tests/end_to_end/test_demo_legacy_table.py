"""The imitation of production's table: its writers' habits, and its record of who wrote what."""

import json
import random
from datetime import UTC, datetime

from benchmarks.twin.scoring import losses
from osmleads.demo.businesses import Extract
from osmleads.demo.extracts import OsmObject
from osmleads.demo.legacy.other_scrapers import google_record
from osmleads.demo.legacy.rates import Rates
from osmleads.demo.legacy.scraping import MANY_JOBS, Scrapers
from osmleads.demo.legacy.table import OTHER_SCRAPER, PERSON, LegacyTable, Visit
from osmleads.demo.legacy.work import Work
from osmleads.demo.old_scraper import scraped_record

PHONE = "+377 93 00 00 01"


def cafe(name, osm_type="node", number=1, **tags):
    return OsmObject(osm_type, number, {"amenity": "cafe", "name": name, **tags}, 43.7, 7.4)


def visit(item, **options):
    return Visit(scraped_record(item, "Monaco", "Monaco"), None, **options)


def test_a_second_visit_keeps_the_longer_value_and_merges_the_tags(noco):
    table = LegacyTable(noco.sandbox)
    [lead] = table.sync([visit(cafe("Blue Door Cafe", wifi="yes"))])

    assert table.sync([visit(cafe("Blue Door", phone=PHONE))]) == [lead]

    row = noco.row(lead)
    assert (row["name"], row["phone"]) == ("Blue Door Cafe", PHONE)
    assert json.loads(row["raw_tags_json"]) == {
        "amenity": "cafe",
        "name": "Blue Door",
        "wifi": "yes",
        "phone": PHONE,
    }
    assert row["created_by"] == row["updated_by"] == noco.sandbox.person_id


def test_a_node_lands_on_the_row_of_the_way_with_its_number(noco):
    table = LegacyTable(noco.sandbox)

    table.sync([visit(cafe("Anchor", "way")), visit(cafe("Blue Door", "node"))])

    assert [(row["osm_type"], row["name"]) for row in noco.rows()] == [("way", "Blue Door")]


def test_a_visit_without_the_lookup_adds_a_duplicate(noco):
    table = LegacyTable(noco.sandbox)

    table.sync([visit(cafe("Blue Door")), visit(cafe("Blue Door"), looks_up=False)])

    assert [row["osm_id"] for row in noco.rows()] == ["1", "1"]


def test_googles_record_merges_into_the_osm_row_with_its_phone_and_site(noco):
    table, item = LegacyTable(noco.sandbox), cafe("Blue Door", phone=PHONE)
    on_osm = visit(item)
    on_google = google_record(item, on_osm.record, random.Random(1)) | {"name": "Blue Door", "city": "Monaco"}

    first, second = table.sync([on_osm, Visit(on_google, None)])

    row = noco.row(first)
    assert first == second
    assert (row["source"], row["place_id"]) == ("OSM", on_google["place_id"])
    assert table.owned[first]["city"].owner == OTHER_SCRAPER
    assert "phone" not in table.owned[first]


def test_an_overwritten_value_and_a_deleted_row_are_losses_but_not_the_old_scrapers_doing(noco):
    table = LegacyTable(noco.sandbox)
    leads = table.sync([visit(cafe(f"Cafe {number}", number=number)) for number in (1, 2, 3, 4)])
    table.write(PERSON, {lead: {"phone": "555"} for lead in leads})

    noco.writer.update(leads[0], phone=PHONE)
    noco.writer.delete(leads[1])
    table.sync([visit(cafe("Cafe 3", number=3, phone=PHONE))])

    assert list(losses(table, table.rows())) == [(leads[0], "phone"), (leads[1], "row")]


def test_one_seed_gives_one_table(noco):
    objects = {f"node/{number}": cafe(f"Cafe {number}", number=number) for number in range(1, 41)}

    def made(seed):
        noco.empty()
        table, rates = LegacyTable(noco.sandbox), Rates(seed)
        Scrapers(table, rates, MANY_JOBS, "Monaco").first_visit(
            Extract(datetime(2021, 1, 1, tzinfo=UTC), objects)
        )
        Work(table, rates, "first", 1).do()
        assert list(losses(table, table.rows())) == []
        return [(row["source"], row["name"], row["website"], row["email"]) for row in noco.rows()]

    assert made(1) == made(1) != made(2)
