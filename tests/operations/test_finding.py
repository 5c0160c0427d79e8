"""Finding a business by whatever a person knows of it."""

from types import SimpleNamespace

import pytest

from osmleads.dbt.search_index import has_search_index, index_leads, install_trigrams
from osmleads.dbt.shared_build import shared_is_current
from osmleads.explain.finding import find, subject_or_hits
from osmleads_core.sidecar.errors import Failed, Refused, WrongCall
from tests.support.browsing import jargon_in

NAMES = (
    "L’Étoile",
    "Øresund",
    "Łódź",
    "Kırmızı",
    "100% Arabica",
    "東京ラーメン",
    "Кафе Пушкин",
    "The Anchor Ltd",
)


@pytest.fixture(scope="module")
def story(story_town):
    town = story_town
    town.add("n1", name="Gull's Nest", phone="+377 93 25 12 34", website="https://www.gullsnest.mc/")
    town.add("w2", name="Harbour Light", phone="+377 93 50 77 88")
    town.add("n3", name="Blue Door")
    address = {"addr:street": "Quai Antoine", "addr:housenumber": "4", "addr:city": "Èze"}
    town.add("n4", address, name="Salt Cellar", email="hello@saltcellar.fr")
    leads = {name: town.lead(name=name, source="directory") for name in (*NAMES, "Old Name")}
    leads["gull"] = town.scraped_lead("n1", Email_Found=True)
    leads["renamed"] = town.scraped_lead("n3", name="Chez Marcel")
    town.table.insert_many([{"name": f"Tearoom {number}", "city": "Bath"} for number in range(150)])
    leads["tearoom"] = town.lead(name="The Tearoom")
    leads["bath"] = town.lead(name="Old Bath Tearoom")
    leads["rouge"] = town.lead(name="Café Rouge", city="Paris", address="3 Rue Saint-Denis", postcode="75001")
    leads["paris"] = town.lead(name="Café de Paris", city="Monaco", email="Ann_Lee@cdp.mc; bar@gmail.com")
    leads["murphy"] = town.lead(name="O'Murphy & Sons", postcode="SW1A 1AA", email="annxlee@cdp.mc.example")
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
        ("東京", "東京ラーメン"),
        ("пушкин КАФЕ", "Кафе Пушкин"),
        ("gullsnest", "gull"),
        ("nest gull's", "gull"),
        ("ltd anchor the", "The Anchor Ltd"),
        ("Anchor Limited", "The Anchor Ltd"),
        ("monaco, paris cafe", "paris"),
        ("rouge rue saint denis", "rouge"),
        ("cafe 75001", "rouge"),
        ("murphy and sons sw1a1aa", "murphy"),
        ("o murphy SW1A 1AA", "murphy"),
        ("ann_lee@CDP.mc", "paris"),
        ("Ann Lee <ann_lee@cdp.mc>", "paris"),
        ("mailto:bar@gmail.com", "paris"),
        ("@gmail.com", "paris"),
        ("someone@gullsnest.mc", "gull"),
        ("Node 1", "gull"),
        ("openstreetmap.org/node/1#map=19/43.7/7.4", "gull"),
    ],
)
def test_a_lead_is_found_once(story, query, lead):
    assert subjects(story, query) == [str(story.leads[lead])]


@pytest.mark.parametrize(
    "form", ["lead {id}", "#{id}", "Lead #{id}", "https://noco.example/dashboard/#/nc/p1/{table}?rowId={id}"]
)
def test_a_lead_is_found_and_explained_by_its_number_or_link(story, form):
    lead = story.leads["paris"]
    query = form.format(id=lead, table=story.town.table.table_id)

    assert subjects(story, query) == [str(lead)]
    assert subject_or_hits(story.town.workspace, query) == str(lead)


@pytest.mark.parametrize(
    ("query", "leads"), [("cafe paris", ["paris", "rouge"]), ("cdp.mc", ["paris", "murphy"])]
)
def test_the_closer_hit_comes_first(story, query, leads):
    assert subjects(story, query) == [str(story.leads[lead]) for lead in leads]


def test_words_of_a_name_come_before_many_names_in_such_a_town(story):
    assert subjects(story, "tearoom bath")[0] == str(story.leads["bath"])


@pytest.mark.parametrize("query", ["cellar eze", "salt quai antoine 4", "hello@saltcellar.fr"])
def test_an_object_is_found_by_its_address_and_email(story, query):
    assert subjects(story, query) == ["node/4"]


def test_each_hit_says_what_it_is(story):
    def standing(query):
        return find(connection, query).hits[0]["standing"]

    with story.town.workspace.connect() as connection, connection.transaction(force_rollback=True):
        said = [standing(query) for query in ("gull", "rouge", "harbour")]
        connection.execute(
            "update raw.osm_span set last_seen_at = now(), last_snapshot_id = first_snapshot_id"
        )
        connection.execute("update raw.lead set __nc_deleted = true where name = 'Café Rouge'")
        connection.execute("delete from raw.lead where name = 'Chez Marcel'")
        said += [standing(query) for query in ("gull", "rouge", "harbour", "blue door")]

    assert said == [
        *("follows the map", "follows no map entry", "on the map, no lead"),
        *("off the map", "in the trash", "off the map, no lead", "deleted"),
    ]
    assert jargon_in(said) == []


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


@pytest.mark.parametrize(
    "query",
    [
        "Old Name",
        "G%st",
        "Gu_ls",
        "ann%@cdp.mc",
        "bob@gmail.com",
        "rouge monaco",
        "x'; drop table raw.lead; --",
        '"j\\',
    ],
)
def test_neither_a_former_name_nor_a_wildcard_nor_half_a_search_matches(story, query):
    assert subjects(story, query) == []


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("", "nothing to"),
        ("%", "nothing to"),
        ("_'", "nothing to"),
        ("a\0b", "NUL"),
        ("https://noco.example/#/nc/p1/mnosuchtable000?rowId=1", "another table"),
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


@pytest.mark.parametrize("schema", ["ops_shared", "ops_search"])
def test_a_search_that_is_not_built_names_the_command_that_builds_it(story, schema):
    with story.town.workspace.connect() as connection, connection.transaction(force_rollback=True):
        assert shared_is_current(story.town.workspace, connection)
        connection.execute(f"drop schema {schema} cascade")
        assert not shared_is_current(story.town.workspace, connection)
        with pytest.raises(Refused, match="load noco"):
            find(connection, "gull")


def test_a_pg_trgm_in_another_schema_is_used(story):
    with story.town.workspace.connect() as connection, connection.transaction(force_rollback=True):
        connection.execute('drop schema ops_search cascade; create schema "Our Tools"')
        connection.execute('create extension pg_trgm schema "Our Tools"')
        install_trigrams(connection)
        index_leads(connection, since=10**6)

        assert has_search_index(connection)
        assert find(connection, "rouge").hits[0]["noco_record_id"] == story.leads["rouge"]


def test_a_server_without_pg_trgm_is_told_what_to_install(story):
    with story.town.workspace.connect() as connection, connection.transaction(force_rollback=True):
        connection.execute("drop schema ops_search cascade")
        connection.execute("set local extension_control_path = '/no/contrib'")
        with pytest.raises(Failed, match="install its contrib package"):
            install_trigrams(connection)
