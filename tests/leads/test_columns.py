"""How the loader reads a table whose columns are not the contract's, or have changed."""

import json

import pytest
import tomlkit

from osmleads.jobs.accepting_columns import accept_columns
from osmleads_core.sidecar.errors import Refused, WrongCall
from tests.support.lead_table import TABLE_ID

pytestmark = pytest.mark.quick

LINK = "https://www.openstreetmap.org/node/1"


def alter(table, change):
    table.sql(f"alter table {table.relation} {change}")


def add(table, name, definition="text", title=None):
    alter(table, f'add "{name}" {definition}')
    table.sql(
        "insert into nc_columns_v2 values (%s, %s, %s, %s)", [f"c_{name}", TABLE_ID, name, title or name]
    )


def accept(loader):
    return [f"{each.change}. {each.follows}" for each in accept_columns(loader.workspace, "Ann")]


def map_columns(loader, table, **columns):
    loader.configure(table.settings_toml(loader.folder) + tomlkit.dumps({"columns": columns}))


def test_a_default_is_no_value_unless_the_lead_held_it_before(lead_table, loader):
    add(lead_table, "Stage")
    add(lead_table, "Price", "numeric(8, 2) default -5")
    add(lead_table, "Tick", "boolean default true")
    add(lead_table, "Seen", "timestamp default '2026-01-02 03:04'")
    add(lead_table, "Token", "uuid default gen_random_uuid()")
    early = lead_table.insert(source="OSM", Stage="New")
    accept(loader)
    loader.load()
    alter(lead_table, """alter "Stage" set default 'New'""")
    first = lead_table.insert(source="OSM")
    loader.load()
    alter(lead_table, """alter "Stage" set default 'Fresh'""")
    second, priced = lead_table.insert(source="OSM"), lead_table.insert(source="OSM", Price=7)

    loader.load()

    records = loader.records()
    assert {lead: record["extra_json"] for lead, record in records.items()} == {
        early: {"Stage": "New"},
        first: None,
        second: None,
        priced: {"Price": "7.00"},
    }
    assert loader.changes() == []
    with loader.live() as live:
        assert live.records(records) == records


def test_an_edit_beside_a_change_of_columns_is_still_logged(lead_table, loader):
    add(lead_table, "Notes")
    lead = lead_table.insert(source="OSM", city="Nice")
    accept(loader)
    loader.load()
    add(lead_table, "Stage", "text default 'New'")
    lead_table.update(lead, by=None, city="Monaco", Notes="Call")
    accept(loader)

    loader.load()

    [change] = loader.changes()
    assert change["changed_fields"] == ["city", "extra_json"]


def test_an_audit_entry_is_read_by_the_columns_id_whatever_its_title_was(lead_table, loader):
    lead = lead_table.insert(source="OSM")
    entry = {"old_data": {"city": None}, "data": {"city": "1"}, "column_meta": {"city": {"id": "c_phone"}}}
    lead_table.audit(lead, json.dumps(entry))

    loader.load()

    assert [change["changed_fields"] for change in loader.changes("audit")] == [["phone"]]


def test_a_column_that_is_dropped_and_added_under_one_name_is_drift(lead_table, loader):
    lead_table.insert(source="OSM", Offer_URL="https://offers.example")
    loader.load()
    alter(lead_table, 'drop "Offer_URL", add "Offer_URL" text')
    lead_table.sql("update nc_columns_v2 set id = 'c_again' where id = 'c_Offer_URL'")

    with pytest.raises(Refused, match=r"is missing; .* was added"):
        loader.load()
    accept(loader)
    loader.load()

    assert [record["Offer_URL"] for record in loader.records().values()] == ["https://offers.example"]


def test_a_retyped_column_loses_no_lead_its_value(lead_table, loader):
    add(lead_table, "Size")
    lead = lead_table.insert(source="OSM", Size="large", postcode="98000")
    accept(loader)
    loader.load()
    alter(
        lead_table, 'alter "Size" type bigint using null, alter postcode type bigint using postcode::bigint'
    )

    assert accept(loader) == [
        '"Size" was retyped from text to bigint. Nothing else changes.',
        '"postcode" was retyped from text to bigint. It cannot hold postcode any more. '
        "A value in it protects its lead from deletion; 1 lead has one.",
    ]
    loader.load()
    assert loader.records()[lead]["extra_json"] == {"Size": "large", "postcode (2)": "98000"}

    alter(lead_table, "alter postcode type text")
    accept(loader)
    loader.load()
    assert (loader.records()[lead]["extra_json"], loader.changes()) == ({"Size": "large"}, [])


def test_without_source_only_a_row_with_an_osm_link_is_osms(lead_table, loader):
    lead_table.insert_many(
        [{"maps_link": link} for link in (LINK, "osm.org/way/2", "https://maps.example", None)]
    )
    map_columns(loader, lead_table, name="name", osm_url="maps_link")

    loader.load()

    assert [record["source"] for record in loader.records().values()] == ["OSM", "OSM", None, None]


def test_a_changed_mapping_is_drift_and_a_title_that_follows_a_rename_is_none(lead_table, loader):
    lead = lead_table.insert(name="Blue Door", osm_url=LINK, phone="9301")
    map_columns(loader, lead_table, name="name", osm_url="osm_url")
    loader.load()
    lead_table.sql("update nc_columns_v2 set title = 'Company' where id = 'c_name'")
    assert accept(loader) == ['"name" was renamed to "Company" (name). Nothing else changes.']

    map_columns(loader, lead_table, name="Company", osm_url="osm_url")
    assert loader.load().changed_rows == 0

    map_columns(loader, lead_table, name="Company", osm_url="osm_url", phone="phone")
    with pytest.raises(Refused, match='"phone" holds the field phone'):
        loader.load()
    accept(loader)
    loader.load()
    record = loader.records()[lead]
    assert (record["phone"], record["extra_json"], loader.changes()) == ("9301", None, [])


@pytest.mark.parametrize(
    ("columns", "error", "cause"),
    [
        ({"phone": "Telephone"}, Refused, 'gives "Telephone" for phone, and the table has no such column'),
        ({"postcode": "review_count"}, Refused, "which is a Number and no SingleLineText"),
        ({"osm_url": "Link"}, Refused, "It has no URL column for the OSM link"),
        ({"fone": "phone"}, WrongCall, r"none of our fields \(say phone\)"),
        ({"id": "cid"}, WrongCall, "none of our fields"),
        ({"city": "name"}, WrongCall, "to another field too"),
    ],
)
def test_a_wrong_mapping_is_refused_with_its_cause(lead_table, loader, columns, error, cause):
    map_columns(loader, lead_table, **{"name": "name", "osm_url": "osm_url"} | columns)

    with pytest.raises(error, match=cause):
        loader.load()


@pytest.mark.parametrize("change", ["drop name", "drop osm_url, drop osm_id", "drop created_by"])
def test_a_table_that_osmleads_cannot_work_on_cannot_be_accepted(lead_table, loader, change):
    alter(lead_table, change)

    with pytest.raises(Refused, match="cannot work on the lead table"):
        accept(loader)
    assert loader.sql("select from ledger.table_shape") == []


def test_the_grants_of_an_earlier_release_are_enough_for_the_contracts_table(lead_table, loader):
    lead_table.sql("""
        revoke select on nc_columns_v2 from lead_reader;
        grant select (id, fk_model_id, column_name) on nc_columns_v2 to lead_reader
    """)
    lead = lead_table.insert(source="OSM", phone="9301")
    loader.load()
    alter(lead_table, "rename phone to tel")
    lead_table.sql("update nc_columns_v2 set column_name = 'tel' where id = 'c_phone'")
    lead_table.update(lead, by=None, tel="9302")

    assert accept(loader) == ['"phone" was renamed to "tel". Nothing else changes.']
    loader.load()
    assert loader.records()[lead]["phone"] == "9302"
