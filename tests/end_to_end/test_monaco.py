"""Monaco from 2021 to 2026, as `demo --extract` walks it, against a real NocoDB.

The table is tidy, and its scraper and its person are two users, so that every value can be foretold.
A second profile in the working folder's seeds adds museums and fast food. A new plan follows each apply.
"""

from types import SimpleNamespace

import pytest

from osmleads.demo.businesses import read_extract
from osmleads.demo.months import accept_suggested_remaps, run_month
from osmleads.demo.old_scraper import HOSPITALITY, scraped_record
from osmleads.demo.real_place import RealPlace
from tests.support.reckoning import Reckoning, read_tags

YEARS = (2021, 2022, 2023, 2025, 2026)
WANTED = {
    "tourism": {"hotel", "guest_house", "hostel", "apartment", "museum"},
    "amenity": {"restaurant", "cafe", "bar", "pub", "nightclub", "fast_food"}
    | {"spa", "events_venue", "conference_centre", "exhibition_centre"},
    "leisure": {"resort", "spa", "sauna"},
}

# The judgements below are model-labelled, from the extracts' tags.
OLD_MUSEUM, NEW_MUSEUM = "n5405127621", "n10672624925"
REMAPS = {
    "Miramar": ("w507048725", "n10025852088", 2023),
    "Fairmont": ("r2093796", "n9944534420", 2023),
    "Hôtel de Paris": ("r8280869", "n11339077004", 2023),
    "Le Botticelli": ("w508221117", "n10025852090", 2023),
    "Les Perles": ("n7820195264", "w1317071902", 2025),
    "Les Perles again": ("w1317071902", "n12642567687", 2026),
    "L'Estragon": ("n6718153108", "w104865336", 2026),
    "the car museum": (OLD_MUSEUM, NEW_MUSEUM, 2026),
    "Villa Sauber": ("w94452761", "r13453960", 2022),
}
# Objects that look like the business of another lead, so that a person must decide.
TWINS = {"n9770669399", "w49209626", "w104865336", "n9703675091", "n11148572585", "n7829947085", NEW_MUSEUM}
REUSED_IDS = {
    "n7926333300": ("McCarthy's", "Trinity Irish Bar"),
    "n7281483697": ("La Trattoria", "COYA Monte-Carlo"),
    "n7857077111": ("Le Vistamar", "Pavyllon"),
    "n7780869724": ("Pizza Pino", "Pizza Mama"),
    "n7778318740": ("Mickey’s Pizza", "Foodaddict"),
    "n1306034043": ("La Gelateria", "Rossi La Bottega del Gelato"),
    "n2622751937": ("Snowflake", "MC Auto"),
    "n3365391469": ("Bamboou", "Spicy Bamboo"),
    "n4056395696": ("Gerhard's Cave", "Amici Miei"),
}
RESPELLINGS = {
    "n7778351995": "Le Michelangelo",
    "n2622751938": "Starbucks",
    "n4384305996": "U’ Cavagnetu",
    "w94452823": "Le Méridien Beach Plaza",
}


def by_object(rows):
    found = {row["osm_type"][0] + row["osm_id"]: row for row in rows}
    assert len(found) == len(rows)
    return found


def add_outings_profile(town):
    town.must("profile", "copy")
    with (town.folder / "seeds" / "profiles.csv").open("a") as profiles:
        profiles.write("outings,1,Museums and fast food,no\n")
    with (town.folder / "seeds" / "profile_rules.csv").open("a") as rules:
        rules.write("outings,museums,include,tourism,museum,,10,museum,Museums,museums,culture\n")
        rules.write("outings,snacks,include,amenity,fast_food,,20,snack,Snacks,snacks,restaurants\n")
    town.must("profile", "approve", "outings", "--by", "tester")


def fill_table(sandbox, place):
    """Enrichments and a person's edits fall also on leads that OSM would delete or refresh."""
    scraper, person = sandbox.client(sandbox.scraper_token), sandbox.client(sandbox.person_token)
    first, *_, last = (read_extract(file, HOSPITALITY) for file in place.files.values())
    records = {
        name: scraped_record(item, "Monaco", "Monaco")
        for name, item in first.objects.items()
        if item.tags.get("name")
    }
    leads = dict(zip(scraper.create_many(records.values()), records, strict=True))
    gone = place.leads_to_go({lead: records[name] for lead, name in leads.items()})
    redialled = [
        lead
        for lead, name in leads.items()
        if last.values.get(name, records[name])["phone"] not in ("", records[name]["phone"])
    ]
    others = sorted(leads.keys() - {*gone, *redialled})
    enriched, edited = gone[1::2] + others[::10], redialled[::4] + others[5::20]
    scraper.update_many(
        {lead: {"email": f"lead{lead}@example.org", "Email_Found": True} for lead in enriched}
    )
    person.update_many({lead: {"phone": f"+44 7700 900{lead % 1000:03}"} for lead in edited})


def claims_on(row, sandbox):
    by_person = {"phone"} if row["updated_by"] == sandbox.person_id else set()
    return by_person | ({"email", "phone"} if row["Email_Found"] else set())


@pytest.fixture(scope="module")
def monaco(noco_story_town, shared_data):
    town, sandbox = noco_story_town, noco_story_town.table.sandbox
    place = RealPlace((shared_data / "osm").glob("monaco-*.pbf"))
    extracts = dict(zip(YEARS, place.extracts(town.folder), strict=True))
    town.configure(**place.settings())
    town.configure(regions={"monaco": {"countries": place.countries, "profiles": ["luxeillum", "outings"]}})
    add_outings_profile(town)
    fill_table(sandbox, place)
    story = SimpleNamespace(town=town, start=by_object(town.table.rows()), rows={}, replans={}, expected={})

    story.reckoning = Reckoning(
        wanted=WANTED,
        remaps={old: new for old, new, _ in REMAPS.values()},
        twins=TWINS,
        new_tenants={name: new for name, (_, new) in REUSED_IDS.items()},
    )
    for year, extract in extracts.items():
        osm = read_tags(extract)
        for name, row in story.start.items() if year == YEARS[0] else ():
            story.reckoning.start_with(name, row, osm[name], claims_on(row, sandbox))
        story.reckoning.take(osm)
        story.expected[year] = {name: dict(values) for name, values in story.reckoning.rows().items()}

        run_month(town.workspace, "monaco", extract)
        story.rows[year] = by_object(town.table.rows())
        story.replans[year] = town.plan("monaco")
        accept_suggested_remaps(town.workspace, "monaco")
    story.replans["after the last remaps"] = town.plan("monaco")
    return story


def lead_of(monaco, name, year):
    (lead,) = [lead for lead, mapping in monaco.replans[year].mappings.items() if mapping["object"] == name]
    return lead


def questions(plan, subject):
    return [(row["kind"], row["object"]) for row in plan.candidates_for(subject) if row["decision"] is None]


@pytest.mark.parametrize("year", YEARS)
def test_nocodb_holds_what_plain_python_expects(monaco, year):
    rows, expected = monaco.rows[year], monaco.expected[year]

    assert rows.keys() == expected.keys()
    assert [
        (name, column, rows[name][column], value)
        for name, values in expected.items()
        for column, value in values.items()
        if rows[name][column] != value
    ] == []


@pytest.mark.parametrize("year", YEARS)
def test_after_each_apply_a_new_plan_is_empty(monaco, year):
    assert monaco.replans[year].actions == []


def test_of_the_leads_gone_from_osm_only_untouched_ones_are_deleted(monaco):
    deleted = monaco.start.keys() - monaco.rows[2026].keys()
    stale = {
        name
        for name, row in monaco.replans[2026].presence.items()
        if row["source_presence_state"] == "stale_confirmed"
    }
    spared = stale & monaco.rows[2026].keys()

    assert deleted == set(monaco.reckoning.deleted) != set()
    assert {monaco.start[name]["Email_Found"] for name in deleted} == {False}
    assert {monaco.start[name]["Email_Found"] for name in spared} == {True}
    assert len(monaco.town.sql("select from ledger.osm_lead_tombstone")) == len(deleted)


def test_nobodys_work_is_lost(monaco):
    sandbox = monaco.town.table.sandbox
    claimed = {name: columns for name, row in monaco.start.items() if (columns := claims_on(row, sandbox))}

    assert len(claimed) > 20
    for name, columns in claimed.items():
        for column in (*columns, "id", "Email_Found"):
            assert monaco.rows[2026][name][column] == monaco.start[name][column]


@pytest.mark.parametrize("business", REMAPS)
def test_a_remap_is_proposed_and_once_accepted_keeps_the_row(monaco, business):
    old, new, year = REMAPS[business]
    lead = lead_of(monaco, old, year)
    plans = list(monaco.replans.values())
    later = plans[YEARS.index(year) + 1 :]

    assert questions(monaco.replans[year], lead) == [("remap", new)]
    assert later[0].object_of(lead) == new
    assert [plan.id for plan in later if questions(plan, new)] == []
    assert questions(later[-1], lead) == []
    assert later[-1].kinds_for(new) in ([], ["refresh"])
    assert new not in monaco.rows[2026]
    assert lead in [row["id"] for row in monaco.rows[2026].values()]


def test_no_other_remap_is_proposed(monaco):
    proposed = monaco.town.sql(
        "select left(candidate_osm_type, 1) || candidate_osm_id as object from ledger.adoption_candidate "
        "where kind = 'remap'"
    )

    assert {row["object"] for row in proposed} == {new for _, new, _ in REMAPS.values()}


@pytest.mark.parametrize("name", REUSED_IDS)
def test_a_reused_id_is_held_for_review(monaco, name):
    assert ("reused_id", name) in questions(monaco.replans[2026], name)
    assert monaco.rows[2026][name]["name"] == REUSED_IDS[name][0]


@pytest.mark.parametrize("name", RESPELLINGS)
def test_a_respelling_is_a_plain_refresh(monaco, name):
    assert monaco.start[name]["name"] != monaco.rows[2026][name]["name"] == RESPELLINGS[name]
    assert [plan.id for plan in monaco.replans.values() if plan.candidates_for(name)] == []


@pytest.mark.parametrize("year", YEARS)
def test_the_twice_mapped_museum_is_one_lead(monaco, year):
    assert [name for name, row in monaco.rows[year].items() if "mtcc.mc" in row["website"]] == [OLD_MUSEUM]


@pytest.mark.parametrize(("brand", "closed"), [("McDonald's", "n1699870474"), ("Starbucks", "n4344161790")])
def test_a_closed_branch_is_not_remapped_to_the_next_one(monaco, brand, closed):
    branches = {
        name: row["business_status"] for name, row in monaco.rows[2026].items() if row["name"] == brand
    }
    lead = monaco.rows[2026][closed]["id"]

    assert branches.pop(closed) == "CLOSED"
    assert set(branches.values()) == {""}
    assert [plan.id for plan in monaco.replans.values() if plan.candidates_for(lead)] == []
