"""A profile drafted from a table as the old scraper's searches left it."""

import csv
import json

import pytest

from osmleads.profiles.rules import TAXONOMY

FORMULA = '=HYPERLINK("x");@Кафе, "b"'
OWN_RULES = (
    "My rules\r\n"
    "Rule ID;Notes;profile_id;effect;tag_key;tag_values;requires;priority;"
    "query_name;query_display_name;selector_id;industry_slug\r\n"
    "inns;Zoë asked for these;mine;include;amenity;biergarten;;;inn;Inns;inn;inn"
)


def found_by(search, count, *, name="Somewhere", category=None, taxonomy=None, has_tags=True, **tags):
    borne = (search, search.title(), f"{search}-1", f"{search}-slug")
    row = dict(zip(TAXONOMY, borne, strict=True)) | (taxonomy or {})
    row |= {"source": "OSM", "name": name, "category": category or next(iter(tags.values()))}
    return [row | {"raw_tags_json": json.dumps(tags) if has_tags else ""}] * count


LEADS = [
    *found_by("restaurants", 320, amenity="restaurant"),
    *found_by("restaurants", 5, amenity="restaurant", taxonomy={"selector_id": "older"}),
    *found_by("restaurants", 3, amenity="fuel"),
    *found_by("restaurants", 10, amenity="restaurant", has_tags=False),
    *found_by("hotels", 8, tourism="hotel"),
    *found_by("hotels", 4, amenity="parking", tourism="hotel"),
    *found_by("hotels", 3, amenity="parking", has_tags=False),
    *found_by("hotels", 3, tourism="hostel"),
    *found_by("hotels", 2, tourism="museum"),
    *found_by("pizza", 4, amenity="fast_food", cuisine="Pizza; kebab"),
    *found_by("shops", 1, shop="florist"),
    *found_by("shops", 5, shop="vacant"),
    *found_by("shops", 5, shop="a|b"),
    *found_by("pools", 9, name="", leisure="swimming_pool"),
    *found_by("pools", 1, leisure="swimming_pool"),
    *found_by("cafes", 3, amenity="cafe", taxonomy={"query_display_name": FORMULA}),
    *found_by("cafes", 4, amenity="cafe", taxonomy={"selector_id": None}),
    *found_by("bars", 3, amenity="bar", taxonomy={"selector_id": None, "industry_slug": "NULL"}),
    *found_by("dentists", 4, amenity="dentist", has_tags=False),
    {"source": "OSM", "name": "Broken", "raw_tags_json": '{"amenity": '},
    *(row | {"source": "gmaps"} for row in found_by("banks", 5, amenity="bank")),
    *(row | {"__nc_deleted": True} for row in found_by("banks", 5, amenity="bank")),
]


@pytest.fixture(scope="module")
def drafted(story_town):
    town = story_town
    seeds = town.folder / "seeds"
    town.table.insert_many(LEADS)
    (seeds / "mine").mkdir(parents=True)
    (seeds / "mine" / "Profile_Rules.csv").write_bytes(OWN_RULES.encode("cp1252"))
    (seeds / "profiles.csv").write_text("profile_id,version,description,retired\nmine,1,,no\n")
    town.sql("""
        insert into ledger.profile_version
        (profile_id, profile_version, rules_hash, rules_json, approved_by, approved_at)
        values ('existing', '1', 'other', '[]', 'tester', now())
    """)
    town.draft = town.must("profile", "draft", "existing")
    town.rules = {f"{rule['tag_key']}={rule['tag_values']}": rule for rule in town.draft["rules"]}
    town.saved = (seeds / "mine" / "Profile_Rules.csv").read_text("utf-8-sig")
    return town


def test_each_tag_that_leads_stand_for_gets_a_rule(drafted):
    assert {tag: (rule["leads"], rule["query_name"]) for tag, rule in drafted.rules.items()} == {
        "amenity=restaurant": (335, "restaurants"),
        "tourism=hotel": (15, "hotels"),
        "amenity=cafe": (7, "cafes"),
        "cuisine=pizza": (4, "pizza"),
        "amenity=bar": (3, "bars"),
        "tourism=hostel": (3, "hotels"),
        "shop=florist": (1, "shops"),
    }
    assert (drafted.draft["covered_leads"], drafted.draft["osm_leads"]) == (368, 398)


def test_noise_is_left_out_with_its_reason(drafted):
    assert {tag["tag"]: tag["reason"] for tag in drafted.draft["left_out"]} == {
        "amenity=fuel": "rare",
        "tourism=museum": "rare",
        "leisure=swimming_pool": "nameless",
        "shop=vacant": "no_business",
        "shop=a|b": "no_business",
        "category=dentist": "no_tag",
        "category=": "no_tag",
    }


def test_the_commonest_whole_taxonomy_is_taken_and_a_filled_gap_is_told(drafted):
    taken = {tag: (rule["selector_id"], rule["filled_in"]) for tag, rule in drafted.rules.items()}

    assert taken["amenity=restaurant"] == ("restaurants-1", [])
    assert taken["amenity=cafe"] == ("cafes-1", [])
    assert taken["amenity=bar"] == ("bars", ["selector_id", "industry_slug"])


def test_the_seed_keeps_its_rows_and_notes_and_gains_no_formula(drafted):
    assert drafted.saved.startswith(OWN_RULES.replace("\r", "") + "\namenity_restaurant;;existing;include;")
    cells = [cell for row in csv.reader(drafted.saved.splitlines(), delimiter=";") for cell in row]
    assert '\'=HYPERLINK("x");\'@Кафе, "b"' in cells


def test_nothing_is_created_until_a_person_approves(drafted):
    town = drafted
    town.configure(regions={"town": {"countries": ["MC"], "profiles": ["existing"]}})
    town.add("n1", name="Blue Door")
    town.add("n2", name="Grand", amenity="restaurant", tourism="hotel")
    town.add("n3", name="Pump", amenity="fuel")

    waiting = town.month("2026-01-01")
    approved = town.must("profile", "approve", "existing", "--by", "tester")
    created = {action["object"]: action["values_after"] for action in town.plan().actions}

    assert not waiting.actions and waiting.summary["eligibility"]["pending_review"] == 2
    assert approved["version"] == "2"
    assert {name: row["query_display_name"] for name, row in created.items()} == {
        "n1": FORMULA,
        "n2": "Hotels",
    }


def test_a_refusal_names_its_remedy_and_changes_no_seed(drafted):
    taken, misspelt = (drafted.run("profile", "draft", name) for name in ("existing", "My Leads"))

    assert taken.exit_code == 3 and "choose another name" in taken.stderr
    assert misspelt.exit_code == 2 and "lower-case" in misspelt.stderr
    assert (drafted.folder / "seeds/mine/Profile_Rules.csv").read_text("utf-8-sig") == drafted.saved


def test_a_table_of_noise_gives_no_profile_and_a_first_draft_keeps_the_shipped_ones(town):
    town.table.insert_many(found_by("hotels", 2, amenity="fuel"))
    town.snapshot()
    assert "write the profile by hand" in town.run("profile", "draft", "existing").stderr
    assert not (town.folder / "seeds").exists()
    town.table.insert_many(found_by("hotels", 1, tourism="hotel"))
    town.snapshot()

    said = town.run("profile", "draft", "existing").stdout

    assert "1 of 3 OSM leads" in said and "Too few in their search: amenity=fuel (2)" in said
    assert {row["profile_id"]: row["status"] for row in town.must("profile", "list")["profiles"]} == {
        "existing": "needs_approval",
        "luxeillum": "approved",
        "saas_redesign": "approved",
    }
