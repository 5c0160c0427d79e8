"""A table of eight columns with titles of its own, on the real NocoDB."""

from types import SimpleNamespace

import pytest

from osmleads import fetch_relationships, is_safe_to_delete_noco_lead
from tests.support.tables import towns_on_own_tables

MINE = "+377 93 99 99 99"
NAMES = ["Blue Door", "Red Kite", "Old Mill", "Gull's Nest", "Salt Barn", "Lime Tree", "Night Owl"]


@pytest.fixture(scope="module")
def open_town(towns, sandbox):
    yield from towns_on_own_tables(towns, sandbox)


@pytest.fixture(scope="module")
def story(open_town):
    town = open_town()
    table, leads, seen = town.table, {}, SimpleNamespace()
    for number, name in enumerate(NAMES, 1):
        phone = f"+377 93 00 00 0{number}"
        town.add(f"n{number}", name=name, phone=phone, email=f"hello@cafe{number}.mc")
        link = f"https://www.openstreetmap.org/node/{number}"
        leads[name] = table.scraper.create({"Company": name, "Tel": phone, "OSM link": link})
    leads["Typed In"] = table.person.create({"Company": "Typed In", "Tel": "+377 93 00 00 08"})
    town.add("n8", name="Typed In", phone="+377 93 00 00 08")
    leads["Misspelt"] = table.person.create({"Company": "Harbor Lites Cafe", "Town": "Monaco"})
    town.add("n10", name="Harbour Lites Cafe", addr__city="Monaco")
    town.add("n9", name="Newcomer", phone="+377 93 00 00 09", website="newcomer.mc", email="hi@newcomer.mc")

    def cells():
        return {row["Company"]: row for row in table.rows()}

    seen.first = town.month("2026-01-01")
    seen.created = town.apply(seen.first.id)
    table.person.update(leads["Red Kite"], Tel=MINE)
    table.person.update(leads["Salt Barn"], email="Call on Monday")
    table.sql(f"""update {table.relation} set "Stage" = 'Won' where id = %s""", [leads["Lime Tree"]])
    for name in ("n1", "n2", "n9"):
        town.retag(name, phone=f"+377 93 11 11 1{name[1]}")
    town.retag("n3", disused="yes")
    town.remove("n4", "n5", "n6")
    town.load("2026-02-01")
    seen.second = town.month("2026-04-01")
    seen.verdicts = {
        name: is_safe_to_delete_noco_lead(
            table.person.http.get(f"{table.person.records_path}/{lead}").json(),
            fetch_relationships(lead, config=town.config),
        )["decision"]
        for name, lead in leads.items()
    }
    seen.before = cells()
    seen.applied = town.apply(seen.second.id)
    seen.after = cells()
    seen.third = town.plan()
    seen.undone = town.apply(town.must("undo", seen.second.id)["plan_id"])
    seen.back = cells()
    return SimpleNamespace(town=town, leads=leads, **vars(seen))


def test_rows_with_an_osm_link_are_adopted_and_a_typed_in_business_is_not_created_again(story):
    assert [story.first.object_of(story.leads[name]) for name in NAMES] == [f"n{n}" for n in range(1, 8)]
    assert (story.first.kinds_for("n8"), story.first.kinds_for("n9")) == ([], ["create"])
    assert [each["object"] for each in story.first.candidates_for(story.leads["Misspelt"])] == ["n10"]
    assert story.first.actions_for("n9")[0]["pattern"] == "cafe (luxeillum)"


def test_a_new_lead_fills_the_mapped_columns_and_no_other(story):
    row = story.before["Newcomer"]

    assert (row["Tel"], row["Home_page"], row["OSM_link"]) == (
        "+377 93 00 00 09",
        "https://newcomer.mc",
        "https://www.openstreetmap.org/node/9",
    )
    assert (row["Stage"], row["email"]) == ("New", None)
    assert story.created["warnings"] == story.applied["warnings"] == story.undone["warnings"] == []


def test_a_new_phone_arrives_and_a_hand_edit_is_kept(story):
    phones = [story.after[name]["Tel"] for name in ("Blue Door", "Newcomer", "Red Kite")]

    assert phones == ["+377 93 11 11 11", "+377 93 11 11 19", MINE]


def test_only_the_untouched_lead_is_deleted_and_the_others_that_ended_are_closed(story):
    assert set(story.before) - set(story.after) == {"Gull's Nest"}
    assert {name for name, row in story.after.items() if row["Still_open_"] == "CLOSED"} == {
        "Old Mill",
        "Salt Barn",
        "Lime Tree",
    }
    assert (story.after["Salt Barn"]["email"], story.after["Lime Tree"]["Stage"]) == ("Call on Monday", "Won")


def test_the_python_api_takes_a_record_as_nocodb_gives_it(story):
    assert [name for name, verdict in story.verdicts.items() if verdict == "safe_to_delete"] == [
        "Gull's Nest"
    ]
    assert (story.verdicts["Salt Barn"], story.verdicts["Lime Tree"]) == ("protected", "protected")


def test_what_has_no_column_is_not_proposed_month_after_month(story):
    assert story.third.actions == []
    assert story.third.summary["coverage"]["osm_leads"] == len(story.after) - len(["Typed In", "Misspelt"])


def test_undo_brings_every_cell_back(story):
    def values(rows):
        stamps = ("created_at", "updated_at", "created_by", "updated_by")
        return {name: {k: v for k, v in row.items() if k not in stamps} for name, row in rows.items()}

    assert values(story.back) == values(story.before)


def test_doctor_knows_our_own_user_and_the_columns(story):
    found = story.town.must("doctor")

    roles = {author["email"]: author["named_as"] for author in found["survey"]["authors"]}
    assert roles == {
        "scraper@example.org": "scraper",
        "writer@example.org": "osmleads",
        "person@example.org": "person",
    }
    assert {check["name"]: check["message"] for check in found["checks"]}["columns"] == (
        "6 columns hold our fields, and a value in Stage, email protects its lead."
    )
