"""Hand edits by the user that the scraper writes as, each of which OSM could be taken to explain."""

import json
from types import SimpleNamespace

import pytest

ONE, TWO, THREE = (f"+377 93 00 00 0{n}" for n in (1, 2, 3))
SITE, OTHER_SITE, EMAIL = "https://one.example", "https://two.example", "info@cafe.example"
TAGS = {"phone": ONE, "website": SITE, "contact:website": OTHER_SITE, "tourism": "hotel"}
VISIT = "visit"
# A case has its steps in January and in February. A step is a change of tags,
# the scraper's visit with the fields that it replaces, or a hand edit.
CASES = {
    "closes_what_was_tagged_closed": (
        [("osm", {"disused": "yes"})],
        [("osm", {"disused": None}), ("hand", {"business_status": "CLOSED"})],
    ),
    "closes_what_is_tagged_closed_later": (
        [("hand", {"business_status": "CLOSED"})],
        [("osm", {"disused": "yes"})],
    ),
    "closes_beside_a_disused_shop": (
        [("osm", {"disused:shop": "shoes"}), ("hand", {"business_status": "CLOSED"})],
        [("osm", {"disused:shop": None})],
    ),
    "sets_the_scrapers_phone_back": (
        [("osm", {"phone": TWO}), (VISIT, {"phone": TWO}), ("hand", {"phone": ONE})],
        [],
    ),
    "clears_the_scrapers_email": (
        [("osm", {"email": EMAIL}), (VISIT, {"email": EMAIL}), ("hand", {"email": ""})],
        [],
    ),
    "types_an_email_and_clears_it": ([("hand", {"email": "me@cafe.example"})], [("hand", {"email": ""})]),
    "reopens_and_mends_the_phone": (
        [("osm", {"disused:shop": "shoes"}), (VISIT, {"business_status": "CLOSED"})],
        [("osm", {"phone": TWO}), ("hand", {"business_status": "", "phone": TWO})],
    ),
    "corrects_the_phone_before_osm": ([("hand", {"phone": TWO})], [("osm", {"phone": TWO}), (VISIT, {})]),
    "picks_the_second_website": ([("hand", {"website": OTHER_SITE}), (VISIT, {})], []),
    "picks_the_other_category": ([("hand", {"category": "hotel"}), (VISIT, {})], []),
    "changes_the_phone_and_sets_it_back": (
        [("hand", {"phone": TWO}), ("hand", {"phone": ONE}), (VISIT, {})],
        [],
    ),
    "pauses_the_job": ([("hand", {"job_status": "paused"}), (VISIT, {})], []),
    "never_touches_it": ([("osm", {"phone": TWO}), (VISIT, {"phone": TWO}), (VISIT, {})], [(VISIT, {})]),
}
WITNESSES = {
    "both": {},
    "audit": {"row_meta": False},
    "row_meta": {"audit": False},
}
LATER = {"phone": THREE, "website": "https://three.example", "email": "new@cafe.example", "amenity": "bar"}
EDITS = [case for case in CASES if case != "never_touches_it"]


def edited_fields(case):
    return {field for steps in CASES[case] for who, values in steps if who == "hand" for field in values}


@pytest.fixture(scope="module")
def story(story_town):
    town, table = story_town, story_town.table
    keys = [(case, witness, fate) for case in CASES for witness in WITNESSES for fate in ("changes", "goes")]
    objects = {
        key: town.add(f"n{n}", TAGS | {"amenity": "cafe"}, name=f"Cafe {n}") for n, key in enumerate(keys, 1)
    }
    leads = {key: town.scraped_lead(name) for key, name in objects.items()}
    town.month("2025-12-01")

    for month, day in enumerate(("2026-01-01", "2026-02-01")):
        for key, lead in leads.items():
            for who, values in CASES[key[0]][month]:
                if who == "osm":
                    town.retag(objects[key], **values)
                    continue
                if who == VISIT:
                    tags = json.loads(table.row(lead)["raw_tags_json"]) | town.objects[objects[key]].tags
                    values = values | {"scraped_at": table.now(), "raw_tags_json": json.dumps(tags)}
                table.update(lead, values, by="shared", **WITNESSES[key[1]])
        town.month(day)

    for key, name in objects.items():
        is_closing = key[0] == "reopens_and_mends_the_phone"
        town.remove(name) if key[2] == "goes" else town.retag(
            name, **LATER, disused="yes" if is_closing else None
        )
    town.load("2026-03-01")
    return SimpleNamespace(town=town, leads=leads, plan=town.month("2026-05-01"))


@pytest.mark.parametrize("witness", WITNESSES)
@pytest.mark.parametrize("case", EDITS)
def test_a_hand_edit_is_never_overwritten_or_deleted(story, case, witness):
    changing, going = (story.leads[case, witness, fate] for fate in ("changes", "goes"))
    written = {
        field
        for lead in (changing, going)
        for row in story.plan.actions_for(lead)
        for field in row["values_after"]
    }

    assert written & edited_fields(case) == set()
    assert "delete" not in story.plan.kinds_for(going)
    assert story.plan.assessments[changing]["provenance"]["city"]["class"] == "unchanged_source_owned"


@pytest.mark.parametrize("witness", WITNESSES)
def test_visits_alone_freeze_nothing(story, witness):
    changing, going = (story.leads["never_touches_it", witness, fate] for fate in ("changes", "goes"))

    assert set(story.plan.changes_for(changing)) == {"phone", "website", "email", "category"}
    assert story.plan.kinds_for(going) == ["delete"]


def test_one_lead_is_judged_as_the_models_judge_it(story):
    asked = story.town.sql(
        "select noco_record_id, field, provenance_class, reason from ops_shared.lead_provenance"
    )

    assert {tuple(row.values()) for row in asked if row["noco_record_id"] in story.plan.assessments} == {
        (lead, field, owner["class"], owner["reason"])
        for lead, assessed in story.plan.assessments.items()
        for field, owner in assessed["provenance"].items()
    }


def test_an_update_by_filter_is_seen_in_the_audit(noco_town):
    town, noco = noco_town, noco_town.table
    town.configure(users={"scrapers": [], "shared": ["scraper@example.org"]})
    leads = [town.scraped_lead(town.add(f"n{n}", phone=ONE, name=f"Cafe {n}")) for n in (1, 2)]
    noco.scraper.update(
        leads[1], phone=TWO, scraped_at="2026-01-01", raw_tags_json=json.dumps({"phone": TWO})
    )
    town.month("2026-01-01")
    [table] = noco.sql("select base_id from nc_models_v2 where id = %s", [noco.sandbox.noco_table_id])
    noco.scraper.http.patch(
        f"/api/v1/db/data/bulk/noco/{table['base_id']}/{noco.sandbox.noco_table_id}/all",
        params={"where": f"(Id,in,{leads[0]},{leads[1]})"},
        json={"phone": TWO},
    ).raise_for_status()

    town.snapshot()

    for lead in leads:
        explained = town.must("explain", lead)
        assert explained["provenance"]["phone"]["class"] == "manual_owned"
        assert explained["provenance"]["name"]["class"] == "unchanged_source_owned"
    assert ("audit", "phone", "person") in {
        (write["witness"], write["field"], write["write_class"])
        for write in town.must("explain", leads[0])["writes"]
    }
