"""Countries from boundaries, whole and cut. Coordinates are tenths of a degree."""

import numpy as np
import pytest

from osmleads_loader.osm.borders import Borders, Territory, country_of_boundary

pytestmark = pytest.mark.quick


def square(low, high):
    return [(low, low), (high, low), (high, high), (low, high), (low, low)]


def country(code, outer, inner=(), centre=None, is_part=False):
    return Territory(code, is_part, list(outer), list(inner), [np.divide(centre, 10)] if centre else [])


def place(territories, ways, *positions):
    borders = Borders(territories, {number: np.divide(points, 10) for number, points in ways.items()})
    return borders.place(np.divide(positions, 10).reshape(-1, 2)).countries


def test_beyond_a_closed_outline_lies_the_neighbour_that_shares_that_border():
    ways = {1: [(0, 0), (0, 2)], 2: [(0, 2), (2, 2), (2, 0)], 3: [(2, 0), (0, 0)]}
    territories = [country("LI", [1, 2, 3]), country("CH", [1, 98]), country("AT", [2, 99])]

    assert place(territories, ways, (1, 1), (-0.1, 1), (2.1, 1), (1, -0.1)) == [("LI",), ("CH",), ("AT",), ()]


def test_a_line_through_a_corner_crosses_the_border_once():
    territories = [country("VA", [1]), country("IT", [99], inner=[1])]

    assert place(territories, {1: square(0, 2)}, (1, 1), (3, 3), (-1, -1)) == [("VA",), ("IT",), ("IT",)]


def test_a_cut_outline_is_read_from_its_centre():
    ways = {1: [(-5, 1), (5, 1)]}
    territories = [country("SG", [1, 98], centre=(0, 0)), country("MY", [1, 99])]

    assert place(territories, ways, (1, 0.99), (1, 1.01), (0, -20)) == [("SG",), ("MY",), None]
    assert place([country("SG", [1, 98]), country("MY", [1, 99])], ways, (1, 0.99)) == [None]


def test_a_pier_beyond_a_provinces_coast_is_still_in_its_country():
    assert place([country("FR", [1], is_part=True)], {1: square(0, 2)}, (2.01, 1)) == [("FR",)]


def test_an_exclave_in_an_enclave_and_a_territory_in_its_state():
    ways = {1: square(0, 9), 2: square(1, 5), 3: square(2, 3), 4: square(6, 8)}
    territories = [country("NL", [1, 3], inner=[2]), country("BE", [2], inner=[3]), country("AW", [4])]

    assert place(territories, ways, (0.5, 0.5), (4, 4), (2.5, 2.5), (7, 7)) == [
        ("NL",),
        ("BE",),
        ("NL",),
        ("AW", "NL"),
    ]


def test_an_extract_may_keep_nothing_or_hold_no_way_of_a_boundary():
    assert place([country("MC", [1])], {1: square(0, 1)}) == []
    assert place([country("MC", [1])], {}, (0, 0)) == [None]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({"ISO3166-1": "li"}, ("LI", False)),
        ({"ISO3166-2": "FR-06"}, ("FR", True)),
        ({"ISO3166-1": "HK", "ISO3166-2": "CN-HK"}, ("HK", False)),
        ({"ISO3166-1": "MC", "boundary": "land_area"}, None),
        ({"ISO3166-1": "Monaco"}, None),
    ],
)
def test_only_an_administrative_boundary_with_a_code_counts(tags, expected):
    assert country_of_boundary({"boundary": "administrative"} | tags) == expected
