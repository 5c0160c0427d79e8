"""Finding a business by whatever a person knows of it."""

from types import SimpleNamespace

import pytest

from osmleads.explain.finding import find
from osmleads_core.sidecar.errors import Refused, WrongCall

NAMES = ("L’Étoile", "Øresund", "Łódź", "Kırmızı", "100% Arabica", "東京ラーメン")


@pytest.fixture(scope="module")
def story(story_town):
    town = story_town
    town.add("n1", name="Gull's Nest", phone="+377 93 25 12 34", website="https://www.gullsnest.mc/")
    town.add("w2", name="Harbour Light", phone="+377 93 50 77 88")
    town.add("n3", name="Blue Door")
    leads = {name: town.lead(name=name, source="directory") for name in (*NAMES, "Old Name")}
    leads["gull"] = town.scraped_lead("n1", Email_Found=True)
    leads["renamed"] = town.scraped_lead("n3", name="Chez Marcel")
    town.table.insert_many([{"name": f"Tearoom {number}"} for number in range(150)])
    leads["tearoom"] = town.lead(name="The Tearoom")
    town.month("2026-01-01")
    town.table.update(leads["Old Name"], name="Fresh Paint")
    town.snapshot()
    with town.workspace.connect() as connection:
        connection.execute("set default_transaction_read_only = on")
        yield SimpleNamespace(town=town, leads=leads, connection=connection)


def subjects(story, query):
    return [hit["subject"] for hit in find(story.connection, query).hits]


@pytest.mark.parametrize(
    ("query", "lead"),
    [
        ("L'Etoile", "L’Étoile"),
        ("oresund", "Øresund"),
        ("lodz", "Łódź"),
        ("kirmizi", "Kırmızı"),
        ("ラーメン", "東京ラーメン"),
        ("100% ara", "100% Arabica"),
        ("resun", "Øresund"),
        ("Gulls Nest", "gull"),
        ("  GULL’S ", "gull"),
        ("93 25 12 34", "gull"),
        ("0037793251234", "gull"),
        ("http://gullsnest.mc/menu", "gull"),
        ("node/1", "gull"),
        ("Blue Door", "renamed"),
        ("Marcel", "renamed"),
        ("Fresh Paint", "Old Name"),
    ],
)
def test_a_lead_is_found_once(story, query, lead):
    assert subjects(story, query) == [str(story.leads[lead])]


def test_an_object_without_a_lead_is_found_after_its_build_is_dropped(story):
    [hit] = find(story.connection, "harbour").hits

    assert (hit["subject"], hit["state"], hit["regions"]) == ("way/2", "no_lead", ["town"])
    assert hit["name"] == "Harbour Light"
    assert subjects(story, "+377 93 50 77 88") == ["way/2"]


def test_a_number_is_a_leads_id_or_an_objects(story):
    assert subjects(story, "2")[:2] == ["2", "way/2"]


def test_the_exact_name_comes_first_among_many(story):
    found = find(story.connection, "tearoom")

    assert (found.hits[0]["noco_record_id"], len(found.hits), found.has_more) == (
        story.leads["tearoom"],
        20,
        True,
    )


@pytest.mark.parametrize("query", ["Old Name", "G%st", "Gull_ Nest", "x'; drop table raw.lead; --", '"q\\'])
def test_neither_a_former_name_nor_a_wildcard_matches(story, query):
    assert subjects(story, query) == []


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("", "nothing to"),
        ("%", "nothing to"),
        ("_'", "nothing to"),
        ("a\0b", "NUL"),
        ("a" * 501, "at most 500"),
    ],
)
def test_what_cannot_be_searched_for_is_refused(story, query, cause):
    with pytest.raises(WrongCall, match=cause):
        find(story.connection, query)


@pytest.mark.parametrize("query", ["Gulls Nest", "93251234"])
def test_explain_tells_the_story_of_a_sole_hit(story, query):
    told = story.town.must("explain", query)

    assert (told["lead"]["id"], told["safety"]["decision"]) == (story.leads["gull"], "protected")


def test_explain_lists_several_hits_with_their_commands(story):
    ran = story.town.run("explain", "Tearoom 14")
    matches = story.town.must("explain", "Tearoom 14")["matches"]

    assert ran.stdout.startswith("11 businesses match")
    assert all(f"osmleads explain {hit['subject']} " in ran.stdout for hit in matches)


def test_a_search_without_the_rules_names_the_command_that_builds_them(story):
    with story.town.workspace.connect() as connection, connection.transaction(force_rollback=True):
        connection.execute("drop schema ops_shared cascade")
        with pytest.raises(Refused, match="load noco"):
            find(connection, "gull")
