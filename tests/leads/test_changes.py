"""What the ledger keeps of other people's changes, and that it never takes ours for theirs."""

import json
from datetime import timedelta

import pytest

from osmleads.jobs.loading_leads import snapshot_is_behind_our_writes

pytestmark = pytest.mark.quick


@pytest.fixture
def cafe(lead_table, loader):
    lead = lead_table.insert(source="OSM", name="Blue Door", phone="1")
    loader.load()
    return lead


def our_refresh(lead_table, loader, lead, settled=True, **fields):
    before = lead_table.row(lead)
    action = loader.intend("refresh", lead, {name: before[name] for name in fields}, fields)
    lead_table.update(lead, by="writer", **fields)
    if settled:
        loader.journal(action, "applied", lead, lead_table.record(lead))
    return action


def told(changes):
    return [(change["changed_fields"], change["changed_by"]) for change in changes]


def test_an_edit_is_kept_with_its_values_and_both_stamps(lead_table, loader, cafe):
    lead_table.update(cafe, by="workflow", Email_Found=True)
    loader.load()
    lead_table.update(cafe, by="person", phone=None)

    assert loader.load().recorded_changes == 2

    for origin in ("snapshot", "audit"):
        enriched, cleared = loader.changes(origin)
        assert told([enriched, cleared]) == [(["Email_Found"], "us_workflow"), (["phone"], "us_person")]
        assert (cleared["old_values"]["phone"], cleared["new_values"]["phone"]) == ("1", None)
        assert cleared["changed_at"] == lead_table.row(cafe)["updated_at"]
    assert loader.changes("snapshot")[1]["previous_by"] == "us_workflow"
    assert set(loader.changes("snapshot")[1]["new_values"]["nc_row_meta"]) == {"c_phone"}
    assert loader.load().recorded_changes == 0


def test_a_scripts_sql_is_not_blamed_on_the_last_editor(lead_table, loader, cafe):
    lead_table.update(cafe, by="scraper", name="Blue Door Cafe")
    loader.load()
    lead_table.update(cafe, by=None, email="a@b.example")

    loader.load()

    change = loader.changes("snapshot")[-1]
    assert (change["changed_by"], change["changed_at"], change["previous_by"]) == (None, None, "us_scraper")


def test_a_moved_stamp_alone_is_a_change_and_a_dragged_row_is_none(lead_table, loader, cafe):
    lead_table.update(cafe, by=None, nc_order=7.5)
    loader.load()
    lead_table.update(cafe, by="person", audit=False)
    loader.load()

    assert told(loader.changes()) == [([], "us_person")]


def test_other_sources_are_left_out_until_they_matter(lead_table, loader):
    plain, named, mapped = lead_table.insert_many([{"source": "gmaps"}] * 3)
    for lead in (plain, named, mapped):
        lead_table.audit(lead, '{"data": {"name": "Old"}}', at=lead_table.now() - timedelta(days=90))
    lead_table.update(plain, name="Recent")
    loader.load()
    assert loader.changes() == []

    lead_table.update(named, by=None, osm_id="7")
    loader.map(mapped)
    loader.load()

    assert sorted(change["noco_record_id"] for change in loader.changes("audit")) == [named, mapped]


def test_a_lead_that_was_osms_stays_watched(lead_table, loader, cafe):
    lead_table.update(cafe, by=None, source="manual")
    loader.load()
    lead_table.update(cafe, by=None, name="Red Door")
    loader.load()

    assert told(loader.changes()) == [(["source"], None), (["name"], None)]


def test_our_own_writes_are_nobodys_edit(lead_table, loader, cafe):
    our_refresh(lead_table, loader, cafe, phone="2", scraped_at="2026-07-04T10:11:12Z")
    our_refresh(lead_table, loader, cafe, phone="3")
    made = lead_table.insert(by="writer", source="OSM", name="New")
    loader.journal(loader.intend("create"), "applied", made, lead_table.record(made))
    our_refresh(lead_table, loader, made, name="Newer")
    assert snapshot_is_behind_our_writes(loader.connection)

    loader.load()

    assert loader.changes() == []
    assert not snapshot_is_behind_our_writes(loader.connection)


def test_an_edit_just_before_our_write_is_not_hidden_by_the_read_back(lead_table, loader, cafe):
    lead_table.update(cafe, name="Mine", audit=False)
    our_refresh(lead_table, loader, cafe, phone="2")

    loader.load()

    assert told(loader.changes()) == [(["name"], None)]


def test_putting_our_write_back_is_an_edit(lead_table, loader, cafe):
    our_refresh(lead_table, loader, cafe, phone="2")
    lead_table.update(cafe, by=None, phone="1", updated_at=None, updated_by=None, nc_row_meta=None)

    assert loader.load().changed_rows == 0

    assert [change["old_values"]["phone"] for change in loader.changes()] == ["2"]


def test_a_lead_that_we_made_is_watched_from_its_read_back(lead_table, loader):
    loader.load()
    edited, deleted = lead_table.insert_many([{"source": "OSM", "name": "New"}] * 2, by="writer")
    for lead in (edited, deleted):
        loader.journal(loader.intend("create"), "applied", lead, lead_table.record(lead))
    lead_table.update(edited, by=None, name="Mine")
    lead_table.delete(deleted)

    loader.load()

    assert [(c["noco_record_id"], c["origin"]) for c in loader.changes()] == [
        (edited, "snapshot"),
        (deleted, "removed"),
    ]


def test_a_person_who_shares_the_writers_user_is_still_a_person(lead_table, loader, cafe):
    our_refresh(lead_table, loader, cafe, phone="2")
    lead_table.update(cafe, by="writer", phone="9")
    lead_table.update(cafe, by="writer", phone="2")
    same_as_ours = json.dumps({"old_data": {"phone": "1"}, "data": {"phone": "2"}})
    lead_table.audit(cafe, same_as_ours, by="writer", at=lead_table.now() + timedelta(hours=2))

    loader.load()

    assert [change["old_values"]["phone"] for change in loader.changes("audit")] == ["2", "9", "1"]


def test_an_open_intents_write_is_ours_before_and_after_it_is_settled(lead_table, loader, cafe):
    action = our_refresh(lead_table, loader, cafe, settled=False, phone="2")
    loader.load()
    loader.journal(action, "applied", cafe, lead_table.record(cafe))
    loader.load()

    assert loader.changes() == []


def test_an_open_intents_write_may_land_after_a_snapshot(lead_table, loader, cafe):
    loader.intend("refresh", cafe, {"phone": "1"}, {"phone": "2"})
    loader.load()
    lead_table.update(cafe, by="writer", phone="2")
    loader.load()

    assert loader.changes() == []


@pytest.mark.parametrize("field", ["name", "phone"])
def test_an_open_intent_hides_no_edit(lead_table, loader, cafe, field):
    our_refresh(lead_table, loader, cafe, settled=False, phone="2")
    lead_table.update(cafe, {field: "Mine"})

    loader.load()

    assert told(loader.changes()) == [([field], "us_person")] * 2


def test_what_an_intent_seemed_to_explain_is_recorded_when_it_was_not_ours(lead_table, loader, cafe):
    action = loader.intend("refresh", cafe, {"phone": "1"}, {"phone": "2"})
    lead_table.update(cafe, by="person", phone="2")
    lead_table.audit(999, "{}", at=lead_table.now() + timedelta(hours=3))
    loader.load()
    loader.journal(action, "skipped", cafe)

    loader.load()

    assert told(loader.changes("audit")) == [(["phone"], "us_person")]


@pytest.mark.parametrize("trash", [False, True])
def test_only_someone_elses_delete_is_a_removal(lead_table, loader, trash):
    theirs, ours, unsettled = lead_table.insert_many([{"source": "OSM", "name": "Blue Door"}] * 3)
    loader.load()
    whole_row = loader.records()[theirs]
    loader.journal(loader.intend("delete", ours), "applied", ours)
    loader.intend("delete", unsettled)
    lead_table.delete(theirs, ours, unsettled, trash=trash)

    loader.load()
    lead_table.delete(theirs)
    loader.load()

    assert [(c["origin"], c["old_values"]) for c in loader.changes()] == [("removed", whole_row)]


def test_taking_our_delete_out_of_the_trash_is_an_edit(lead_table, loader, cafe):
    loader.journal(loader.intend("delete", cafe), "applied", cafe)

    loader.load()

    assert told(loader.changes()) == [(["__nc_deleted"], None)]


def test_a_scrapers_visits_are_kept_once_and_without_their_values(lead_table, loader, cafe):
    for month in (1, 2, 3):
        lead_table.update(cafe, by="scraper", scraped_at=f"2026-0{month}-01", raw_tags_json=f"[{month}]")

    loader.load()
    loader.load()

    (visit,) = loader.changes("audit")
    assert (visit["changed_fields"], visit["new_values"]) == (["raw_tags_json", "scraped_at"], {})
    assert visit["changed_at"] == lead_table.row(cafe)["updated_at"]


def test_an_audit_entry_that_cannot_be_read_is_a_change_of_unknown_fields(lead_table, loader, cafe):
    for details in ("not json", "[]", '{"data": 3}', None):
        lead_table.audit(cafe, details)
    lead_table.audit(cafe, '{"data": {}}', op_type="DATA_LINK")
    lead_table.audit(cafe, r'{"data": {"name": "a\u0000\ud800", "review_rating": 1e999}}')
    lead_table.audit(cafe, '{"data": {"name": ' + "[" * 100_000)
    lead_table.audit("1___2", "{}")

    loader.load()

    assert [c["changed_fields"] for c in loader.changes()] == [None] * 7


def test_an_action_explains_one_entry_only(lead_table, loader, cafe):
    our_refresh(lead_table, loader, cafe, phone="2")
    lead_table.update(cafe, by="scraper", phone="1")
    lead_table.update(cafe, by="writer", phone="2")

    loader.load()

    assert told(loader.changes("audit")) == [(["phone"], "us_scraper"), (["phone"], "us_writer")]


def test_a_visit_that_changes_a_value_keeps_the_tags_that_explain_it(lead_table, loader, cafe):
    lead_table.update(cafe, by="scraper", phone="2", scraped_at="2026-01-01", raw_tags_json='{"phone": "2"}')

    loader.load()

    (visit,) = loader.changes("audit")
    assert visit["new_values"] == {"phone": "2", "raw_tags_json": '{"phone": "2"}'}


def test_an_entry_is_found_by_its_changed_row_or_at_the_end_of_the_audit(
    lead_table, loader, cafe, monkeypatch
):
    lead_table.audit(cafe, "{}", op_type="DATA_INSERT")
    loader.load()
    lead_table.audit(cafe, "{}", op_type="DATA_LINK")
    assert loader.load().recorded_changes == 1

    # As if the entry had filled a gap that a vacuum left.
    monkeypatch.setattr("osmleads_loader.leads.audit.OVERLAP_PAGES", -1000)
    lead_table.update(cafe, phone="2")
    loader.load()

    assert told(loader.changes("audit")) == [(None, "us_person"), (["phone"], "us_person")]
