"""Others write to leads while OSM changes every business's phone, website and city."""

import json
from types import SimpleNamespace

import pytest

OLD = {"phone": "+377 93 00 00 01", "website": "https://old.example", "addr:city": "Monaco"}
NEW = {"phone": "+377 93 00 00 02", "website": "https://new.example", "addr:city": "Monte-Carlo"}
ALL = {"phone", "website", "city"}
CASES = [
    "untouched",
    "website_marker",
    "enriched",
    "offer",
    "downstream",
    "commented",
    "blocked",
    "edited",
    "cleared",
    "cleared_early",
    "scripted",
    "by_workflow",
    "hidden_by_scraper",
    "unaudited_early",
    "audited_early",
    "by_hand",
    "rescraped",
    "scraper_invents",
    "marker_cleared",
    "unproven",
    "stranger",
    "workflow_early",
]
POORER = {
    "blank": ({"phone": "+377 93 00 00 01"}, {"phone": None}),
    "no_country_code": ({"phone": "+377 93 00 00 01"}, {"phone": "93 00 00 01"}),
    "shared_host": ({"website": "https://own.example"}, {"website": "https://facebook.com/own"}),
    "script_link": ({"website": "https://own2.example"}, {"website": "javascript:alert(1)"}),
    "no_number": ({"addr:street": "Rue Basse", "addr:housenumber": "4"}, {"addr:housenumber": None}),
    "junk_for_a_blank": ({}, {"email": "no", "phone": "none"}),
    "only_tags": ({}, {"wheelchair": "yes"}),
}


@pytest.fixture(scope="module")
def story(story_town):
    town, table, objects = story_town, story_town.table, {}
    tags = dict.fromkeys(CASES, OLD) | {case: before for case, (before, _) in POORER.items()}
    tags |= {"closes": OLD, "reopens": {"disused:amenity": "cafe", "building": "yes"}}
    tags["formatted"] = {
        "website": "Shop.example",
        "phone": "+377 93-00-00-09",
        "addr:street": "Rue Haute",
        "addr:housenumber": "2",
        "addr:city": "Monaco",
        "addr:postcode": "98000",
    }
    for number, (case, own) in enumerate(tags.items(), 1):
        objects[case] = town.add(f"n{number}", own, name=f"Cafe {number}")
    born_with = {
        "website_marker": {"Website_Found_By_Scraper": True},
        "enriched": {"Email_Found": True},
        "offer": {"Offer_URL": "https://offers.example/1"},
        "blocked": {"Blocked": True},
        "cleared_early": {"phone": ""},
        "unproven": {"phone": "+377 93 77 77 77"},
        "formatted": {"website": "http://www.shop.example/", "phone": "+37793000009"},
    }
    leads = {case: town.scraped_lead(name, **born_with.get(case, {})) for case, name in objects.items()}
    table.sql(f"update {table.relation} set created_by = 'us_person' where id = %s", [leads["by_hand"]])
    table.update(leads["unaudited_early"], audit=False, name="Mine")
    table.update(leads["audited_early"], name=f"{table.row(leads['audited_early'])['name']} Bar")
    table.update(leads["workflow_early"], by="workflow", audit=False, job_status="exported")
    table.send_downstream(leads["downstream"])
    first = town.month("2026-01-01")

    table.comment(leads["commented"])
    table.update(leads["edited"], phone="+377 93 55 55 55")
    table.update(leads["cleared"], audit=False, phone="")
    table.update(leads["scripted"], by=None, phone="+377 93 66 66 66")
    table.update(leads["by_workflow"], by="workflow", phone="+377 93 44 44 44")
    table.update(leads["hidden_by_scraper"], phone="+377 93 55 55 55")
    table.update(leads["hidden_by_scraper"], by="scraper", scraped_at="2026-01-20")
    table.update(leads["rescraped"], by="scraper", phone=NEW["phone"], scraped_at="2026-01-20")
    table.update(leads["scraper_invents"], by="scraper", phone="+377 93 33 33 33")
    table.update(leads["marker_cleared"], by="workflow", Email_Found=True)
    table.update(leads["marker_cleared"], by="workflow", Email_Found=False)
    table.update(leads["stranger"], by="writer", phone=NEW["phone"])
    for case in CASES:
        town.retag(objects[case], **NEW)
    for case, (_, after) in POORER.items():
        town.retag(objects[case], **after)
    town.retag(objects["closes"], amenity=None, disused__amenity="cafe", phone=NEW["phone"])
    town.retag(objects["reopens"], amenity="cafe", disused__amenity=None)
    second = town.month("2026-02-01")
    classes = {
        (row["noco_record_id"], row["field"]): row["provenance_class"]
        for row in town.sql("select * from ops_shared.lead_provenance")
    }

    town.retag(objects["rescraped"], phone="+377 93 00 00 03")
    town.configure(users={"scrapers": ["scraper@example.org", "us_writer"]})
    town.load("2026-03-01")
    return SimpleNamespace(
        town=town, leads=leads, first=first, second=second, third=town.plan(), classes=classes
    )


@pytest.mark.parametrize(
    ("case", "phone_class", "refreshed"),
    [
        ("untouched", "unchanged_source_owned", ALL),
        ("commented", "unchanged_source_owned", ALL),
        ("blocked", "unchanged_source_owned", ALL),
        ("website_marker", "unchanged_source_owned", {"phone", "city"}),
        ("audited_early", "unchanged_source_owned", ALL),
        ("rescraped", "proven_source_refresh", {"website", "city"}),
        ("enriched", "enrichment_owned", {"website", "city"}),
        ("marker_cleared", "enrichment_owned", {"website", "city"}),
        ("by_workflow", "enrichment_owned", {"website", "city"}),
        ("offer", "enrichment_owned", set()),
        ("downstream", "enrichment_owned", set()),
        ("edited", "manual_owned", {"website", "city"}),
        ("cleared", "manual_owned", {"website", "city"}),
        ("hidden_by_scraper", "manual_owned", {"website", "city"}),
        ("stranger", "manual_owned", {"website", "city"}),
        ("unaudited_early", "manual_owned", set()),
        ("by_hand", "manual_owned", set()),
        ("scripted", "unknown", {"website", "city"}),
        ("scraper_invents", "unknown", {"website", "city"}),
        ("cleared_early", "unknown", {"website", "city"}),
        ("unproven", "unknown", {"website", "city"}),
    ],
)
def test_a_refresh_changes_only_what_the_source_still_owns(story, case, phone_class, refreshed):
    lead = story.leads[case]

    assert story.second.assessments[lead]["provenance"]["phone"]["class"] == phone_class
    assert story.classes[lead, "phone"] == phone_class
    assert set(story.second.changes_for(lead)) == refreshed


def test_an_unchanged_month_writes_nothing(story):
    assert story.first.actions == []


def test_a_baseline_is_never_copied_from_the_row(story):
    (baseline,) = story.town.sql(
        "select * from ledger.noco_source_baseline where noco_record_id = %s", [story.leads["unproven"]]
    )

    assert "phone" not in baseline["source_owned_field_values"]
    assert "phone" not in baseline["source_owned_field_hashes"]
    assert baseline["source_owned_field_values"]["website"] == OLD["website"]


def test_the_old_scrapers_formatting_is_proven_and_no_change(story):
    lead = story.leads["formatted"]

    assert {story.classes[lead, field] for field in ("website", "phone", "address")} == {
        "unchanged_source_owned"
    }
    assert story.second.actions_for(lead) == []


@pytest.mark.parametrize("case", POORER)
def test_a_refresh_never_writes_a_blank_or_a_poorer_value(story, case):
    assert story.second.actions_for(story.leads[case]) == []


def test_merged_json_and_sync_times_ride_along_with_a_real_change(story):
    (refresh,) = story.second.actions_for(story.leads["untouched"])
    written = refresh["values_after"]

    assert set(written) == ALL | {"raw_tags_json", "source_bbox_json", "scraped_at", "lead_updated_at"}
    assert json.loads(written["raw_tags_json"]) == {"name": "Cafe 1", "amenity": "cafe", **NEW}
    assert set(refresh["values_before"]) == set(written)


def test_a_closed_business_changes_its_status_alone_and_a_reopened_one_clears_it(story):
    assert story.second.changes_for(story.leads["closes"]) == {"business_status": "CLOSED"}
    assert story.second.changes_for(story.leads["reopens"]) == {"business_status": "", "category": "cafe"}


def test_what_a_scraper_rightly_wrote_stays_the_sources_when_osm_moves_on(story):
    lead = story.leads["rescraped"]
    proofs = story.town.sql(
        "select provenance_evidence_json #>> '{proofs,phone}' as proof from ledger.noco_source_baseline "
        "where noco_record_id = %s order by id",
        [lead],
    )

    assert [row["proof"] for row in proofs] == ["raw_tags_json", "scraper_refresh"]
    assert story.third.changes_for(lead)["phone"] == "+377 93 00 00 03"


def test_corrected_settings_correct_the_classes(story):
    assert (
        story.third.assessments[story.leads["stranger"]]["provenance"]["phone"]["class"]
        == "proven_source_refresh"
    )


def test_a_workflows_edit_of_unknown_fields_keeps_what_the_rows_tags_do_not_prove(story):
    (refresh,) = story.second.actions_for(story.leads["workflow_early"])

    assert set(refresh["values_after"]) == ALL | {"raw_tags_json"}
