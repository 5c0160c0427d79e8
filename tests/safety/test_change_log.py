"""From snapshots and the audit to each field's owner, while OSM changes every phone, website and city."""

from types import SimpleNamespace

import pytest

OLD = {
    "phone": "+377 93 00 00 01",
    "website": "https://old.example",
    "addr:city": "Monaco",
    "addr:full": "1 Quai",
}
NEW = {"phone": "+377 93 00 00 02", "website": "https://new.example", "addr:city": "Monte-Carlo"}
ALL = {"phone", "website", "city"}
CASES = [
    "untouched",
    "downstream",
    "edited",
    "cleared",
    "scripted",
    "by_workflow",
    "hidden_by_scraper",
    "unaudited_early",
    "audited_early",
    "by_hand",
    "rescraped",
    "scraper_invents",
    "marker_cleared",
    "stranger",
    "workflow_early",
]


@pytest.fixture(scope="module")
def story(story_town):
    town, table = story_town, story_town.table
    objects = {
        case: town.add(f"n{number}", OLD, name=f"Cafe {number}") for number, case in enumerate(CASES, 1)
    }
    leads = {case: town.scraped_lead(name) for case, name in objects.items()}
    table.sql(f"update {table.relation} set created_by = 'us_person' where id = %s", [leads["by_hand"]])
    table.update(leads["unaudited_early"], audit=False, row_meta=False, name="Mine")
    table.update(leads["audited_early"], name=f"{table.row(leads['audited_early'])['name']} Bar")
    table.update(leads["workflow_early"], by="workflow", audit=False, row_meta=False, job_status="exported")
    table.send_downstream(leads["downstream"])
    first = town.month("2026-01-01")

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
        ("audited_early", "unchanged_source_owned", ALL),
        ("rescraped", "proven_source_refresh", {"website", "city"}),
        ("marker_cleared", "enrichment_owned", {"website", "city"}),
        ("by_workflow", "enrichment_owned", {"website", "city"}),
        ("downstream", "enrichment_owned", set()),
        ("edited", "manual_owned", {"website", "city"}),
        ("cleared", "manual_owned", {"website", "city"}),
        ("hidden_by_scraper", "manual_owned", {"website", "city"}),
        ("stranger", "manual_owned", {"website", "city"}),
        ("unaudited_early", "manual_owned", set()),
        ("by_hand", "manual_owned", set()),
        ("scripted", "unknown", {"website", "city"}),
        ("scraper_invents", "unknown", {"website", "city"}),
    ],
)
def test_a_refresh_changes_only_what_the_source_still_owns(story, case, phone_class, refreshed):
    lead = story.leads[case]

    assert story.second.assessments[lead]["provenance"]["phone"]["class"] == phone_class
    assert story.classes[lead, "phone"] == phone_class
    assert set(story.second.changes_for(lead)) == refreshed


def test_an_unchanged_month_writes_nothing(story):
    assert story.first.actions == []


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


def test_a_workflows_edit_of_unknown_fields_claims_them_all(story):
    assert story.second.actions_for(story.leads["workflow_early"]) == []
