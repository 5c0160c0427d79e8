"""Without the audit, row meta alone tells who sent which field, while OSM changes every phone and website."""

import json
from types import SimpleNamespace

import pytest

OLDEST = {"phone": "+377 93 00 00 00", "website": "https://old.example"}
OLD = {"phone": "+377 93 00 00 01", "website": "https://old.example"}
NEW = {"phone": "+377 93 00 00 02", "website": "https://new.example"}
MINE = "+377 93 55 55 55"
VISIT = {"scraped_at": "2026-01-20", "job_status": "running"}
STAMP = {"modifiedBy": "us_shared", "modifiedTime": "2026-01-20T10:00:00.000Z"}
FAILED_SEARCH = {
    "website": "",
    "website_last_checked_at": "2025-12-01",
    "website_enrichment_status": "not_found",
    "Website_Found_By_Scraper": False,
    "Website_Review_Status": "",
}
BOTH, WEBSITE, PHONE = {"phone", "website"}, {"website"}, {"phone"}
# The writes, the fields that are then refreshed, and whether the lead is deleted once its object is gone.
CASES = {
    "revisited": ([("scraper", VISIT)], BOTH, True),
    "revisited_whole": ([("scraper", VISIT | OLD | {"query_name": "hospitality"})], BOTH, True),
    "edited": ([("person", {"phone": MINE})], WEBSITE, False),
    "edited_then_revisited": ([("person", {"phone": MINE}), ("scraper", VISIT)], WEBSITE, False),
    "confirmed": ([("person", {"phone": OLD["phone"]})], WEBSITE, False),
    "by_workflow": ([("workflow", {"phone": MINE})], WEBSITE, False),
    "shared_visit": ([("shared", VISIT | OLD | {"query_name": "hospitality"})], BOTH, True),
    "shared_edit": ([("shared", {"phone": MINE}), ("shared", VISIT)], WEBSITE, False),
    "shared_clears": ([("shared", {"website": ""})], PHONE, False),
    "shared_enriches": ([("shared", {"Email_Found": True})], WEBSITE, False),
    "shared_notes_status": ([("shared", {"job_status": "call on Monday"})], BOTH, False),
    "shared_files_it": ([("shared", {"query_name": "my favourites"})], BOTH, False),
    "shared_sets_back": ([("shared", {"phone": MINE}), ("shared", {"phone": OLD["phone"]})], WEBSITE, False),
    "shared_pauses": ([("shared", {"job_status": "paused"})], BOTH, False),
    "scraper_notes_status": ([("scraper", {"job_status": "do not call"})], BOTH, False),
    "dropped_column": ([("shared", {"nc_row_meta": {"c_gone": STAMP}})], BOTH, False),
    "beside_dropped_column": (
        [("shared", {"nc_row_meta": {"c_gone": STAMP, "c_phone": STAMP}})],
        WEBSITE,
        False,
    ),
    "other_row_meta": ([(None, {"nc_row_meta": {"pm": {"text": "note"}}})], set(), False),
    "agent": ([(None, {"nc_row_meta": {"c_city": {"modifiedBy": "us_scraper", "agent": 1}}})], set(), False),
}
TIMES = ("before adoption", "after adoption")


@pytest.fixture(scope="module")
def story(story_town):
    town, table, leads, objects = story_town, story_town.table, {}, {}

    def add(key, tags=OLD):
        number = len(leads) + 1
        objects[key] = town.add(f"n{number}", tags, name=f"Cafe {number}")
        leads[key] = town.scraped_lead(objects[key])

    def write(time):
        for case, (writes, _, _) in CASES.items():
            for fate in ("changes", "goes"):
                for by, fields in writes:
                    table.update(leads[case, time, fate], by=by, audit=False, **fields)

    for key in [(case, time, fate) for case in CASES for time in TIMES for fate in ("changes", "goes")]:
        add(key)
    for key in ("kept_old_value", "goes_back"):
        add(key, OLDEST)
    for key in ("searched_by_workflow", "searched_by_shared", "reviewed"):
        add(key, {})
    add("logged_by_first_release")
    town.load("2025-01-01")
    for key in ("kept_old_value", "goes_back"):
        town.retag(objects[key], **OLD)
        merged = {"raw_tags_json": json.dumps(town.objects[objects[key]].tags)}
        table.update(leads[key], by="shared", audit=False, **merged)
    table.update(leads["goes_back"], by="shared", audit=False, phone=OLD["phone"])
    table.update(leads["searched_by_workflow"], by="workflow", audit=False, **FAILED_SEARCH)
    table.update(leads["reviewed"], by="shared", **FAILED_SEARCH | {"Website_Review_Status": "open"})
    write(TIMES[0])
    town.month("2026-01-01")

    write(TIMES[1])
    table.update(leads["goes_back"], by="shared", audit=False, phone=OLDEST["phone"])
    table.update(leads["searched_by_shared"], by="shared", audit=False, **FAILED_SEARCH)
    town.sql(
        "insert into ledger.lead_change (noco_table_id, noco_record_id, origin, changed_fields, new_values) "
        "values ('t', %s, 'snapshot', '{nc_row_meta}', %s)",
        [
            leads["logged_by_first_release"],
            json.dumps(
                {"nc_row_meta": {"c_phone": {"modifiedBy": "us_scraper", "modifiedTime": "2026-01-02"}}}
            ),
        ],
    )
    for key, name in objects.items():
        town.remove(name) if key[-1] == "goes" else town.retag(name, **NEW)
    town.load("2026-02-01")
    return SimpleNamespace(town=town, leads=leads, plan=town.month("2026-04-01"))


@pytest.mark.parametrize("time", TIMES)
@pytest.mark.parametrize("case", CASES)
def test_a_write_claims_only_what_is_not_the_sources(story, case, time):
    _, refreshed, is_deleted = CASES[case]

    assert set(story.plan.changes_for(story.leads[case, time, "changes"])) == refreshed
    assert ("delete" in story.plan.kinds_for(story.leads[case, time, "goes"])) is is_deleted


def test_an_earlier_extract_proves_a_value_that_a_later_visit_left_standing(story):
    assert story.plan.changes_for(story.leads["kept_old_value"]) == NEW


def test_going_back_to_what_osm_once_said_is_a_persons_choice(story):
    assert set(story.plan.changes_for(story.leads["goes_back"])) == WEBSITE


@pytest.mark.parametrize(
    ("case", "refreshed"), [("searched_by_workflow", BOTH), ("searched_by_shared", BOTH), ("reviewed", BOTH)]
)
def test_a_failed_search_does_not_keep_osms_website_out(story, case, refreshed):
    assert set(story.plan.changes_for(story.leads[case])) == refreshed


def test_a_logged_move_of_row_meta_is_no_unknown_writers_edit(story):
    assert story.plan.changes_for(story.leads["logged_by_first_release"]) == NEW
    assert story.plan.protections[story.leads["logged_by_first_release"]] == []


def test_our_own_stamps_freeze_nothing(noco_town):
    town, noco = noco_town, noco_town.table
    kept, gone = (town.scraped_lead(town.add(f"n{n}", phone=OLD["phone"], name=f"Cafe {n}")) for n in (1, 2))
    noco.scraper.update(kept, **FAILED_SEARCH)
    noco.wait_for_audit(kept, updates=1)
    town.retag("n1", **NEW)
    town.retag("n2", phone=NEW["phone"])
    town.apply(town.month("2026-01-01").id)
    town.retag("n1", website="https://newer.example")
    town.remove("n2")
    town.load("2026-02-01")

    last = town.month("2026-04-01")
    town.apply(last.id)
    written = noco.row(kept)
    town.apply(town.must("undo", last.id)["plan_id"])

    assert (last.kinds_for(gone), written["website"]) == (["delete"], "https://newer.example")
    assert noco.sandbox.writer_id in json.dumps(written["nc_row_meta"])
    assert noco.row(kept)["website"] == NEW["website"]
    assert (
        town.sql(
            "select from ledger.lead_change where changed_by is distinct from %s", [noco.sandbox.scraper_id]
        )
        == []
    )
