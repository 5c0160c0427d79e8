"""A continent's countries, from an index with the faults that Geofabrik's has."""

from contextlib import closing
from datetime import date

import pytest

from osmleads.regions.census import likely_countries
from osmleads_core.sidecar.errors import Failed
from osmleads_loader.osm.geofabrik import yearly_extracts
from osmleads_loader.osm.index import Index, Listing
from osmleads_loader.osm.transfer import Server

pytestmark = pytest.mark.quick

COUNTRIES = {
    "france": {"box": (0, 0, 10, 10), "countries": ["FR"]},
    "monaco": {"box": (5, 5, 6, 6), "countries": ["MC"]},
    "united-kingdom": {"box": (9.5, 0, 20, 10), "countries": ["GB"]},
    "vanuatu": {"box": (30, 0, 31, 1), "countries": ["VU"]},
    "tokelau": {"box": (32, 0, 33, 1), "countries": ["VU"]},
    "kosovo": {"box": (34, 0, 35, 1), "subdivisions": ["RS-KM"]},
    "isle-of-man": {"box": (19.4, 0, 20.4, 1)},
    "malaysia-singapore-brunei": {"box": (40, 0, 41, 1), "countries": ["MY"]},
}
REPEATS = {
    "great-britain": {"box": (9.5, 0, 18, 10), "countries": ["GB"]},
    "alps": {"box": (8, 2, 12, 4)},
    "pacific": {"box": (25, -5, 33.5, 5)},
    "channel": {"box": (0, 0, 20, 10), "countries": ["FR", "GB"]},
    "fr/jersey": {"box": (-0.3, 0, 0.7, 1), "subdivisions": ["FR-NJ"]},
}


@pytest.fixture
def server(geofabrik):
    with closing(Server(geofabrik.url, retries=0, retry_wait_seconds=0)) as server:
        yield server


@pytest.mark.parametrize("outlines", ["in the index", "as .poly files"])
def test_a_continent_is_its_countries_each_once(geofabrik, server, outlines):
    geofabrik.list_region("world")
    for name, listed in sorted((COUNTRIES | REPEATS).items()):
        west, south, east, north = listed["box"]
        corners = f"{west} {south}\n{east} {south}\n{east} {north}\n{west} {north}"
        if outlines == "as .poly files":
            geofabrik.files[f"/world/{name}.poly"] = f"outline\n1\n{corners}\nEND\nEND\n".encode()
            listed = listed | {"box": None}
        geofabrik.list_region(f"world/{name}", id=name, parent="world", **listed)
    geofabrik.list_region("world/norfolk", parent="united-kingdom")
    index = Index(server)

    countries, repeats = index.parts(index.find("world"))

    assert ({each.id for each in countries}, {each.id for each in repeats}) == (set(COUNTRIES), set(REPEATS))
    likely = likely_countries(index)
    assert [
        likely[f"world/{id_}"] for id_ in ("malaysia-singapore-brunei", "kosovo", "fr/jersey", "norfolk")
    ] == [
        {"MY", "SG", "BN"},
        {"XK"},
        {"FR"},
        {"GB"},
    ]


def test_a_broken_index_is_named_and_asked_for_once(geofabrik, server):
    geofabrik.list_region("world")
    geofabrik.list_region("world/land", parent="world", box=(0, 0, 1, 1))
    geofabrik.files["/index-v1.json"] = geofabrik.files["/index-v1.json"].replace(b"coordinates", b"corners")
    geofabrik.misbehave("/index-v1.json", 503)
    unreachable, broken = Index(server), Index(server)

    for _ in range(2):
        with pytest.raises(Failed, match="cannot be fetched"):
            unreachable.find("world")
    with pytest.raises(Failed, match="is not Geofabrik's index"):
        broken.parts(broken.find("world"))


def test_a_country_is_never_split_even_if_it_has_no_parent(geofabrik, server):
    geofabrik.list_region("russia", countries=["RU"])
    geofabrik.list_region("russia/kaliningrad", parent="russia")
    index = Index(server)

    assert index.parts(index.find("russia")) == ([index.find("russia")], [])


@pytest.mark.parametrize(
    ("oldest_lead", "loaded", "years"),
    [
        (2022, None, [22, 24, 25]),
        (2023, None, [22, 24, 25]),
        (2016, None, [21, 22, 24, 25]),
        (2022, date(2024, 1, 1), [25]),
        (2022, date(2025, 3, 1), []),
    ],
)
@pytest.mark.parametrize("takes_head", [True, False])
def test_old_extracts_begin_with_the_last_before_the_oldest_lead(
    geofabrik, server, takes_head, oldest_lead, loaded, years
):
    geofabrik.takes_head = takes_head
    geofabrik.files |= {f"/monaco-{year}0101.osm.pbf": b"x" * year for year in (21, 22, 24, 25)}

    geofabrik.misbehave("/monaco-230101.osm.pbf", 403)

    found = yearly_extracts(server, Listing("monaco", []), oldest_lead, loaded)

    assert list(found.items()) == [(date(2000 + year, 1, 1), year) for year in years]
