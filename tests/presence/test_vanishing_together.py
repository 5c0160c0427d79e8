"""Many objects that leave one place at once look like a cut extract."""

import math
import random

import pytest

HELD, STALE = ("missing", 2, "vanished_together"), ("stale_confirmed", 2)
# The metres north of the first object at which others vanish with it, and at which others stay.
PLACES = {
    "four others": ([10, 20, 30, 40], [], STALE),
    "five others": ([10, 20, 30, 40, 50], [], HELD),
    "five others at the same point": ([0] * 5, [], HELD),
    "the fifth at 249 m": ([10, 20, 30, 40, 249], [], HELD),
    "the fifth at 251 m": ([10, 20, 30, 40, 251], [], STALE),
    "five of nine": ([10] * 5, [-240] * 4, HELD),
    "five of ten": ([10] * 5, [-240] * 5, STALE),
    "survivors beyond 250 m": ([10] * 5, [-251] * 20, HELD),
}


@pytest.fixture(scope="module")
def town(new_atlas):
    with new_atlas() as atlas:
        leaving, staying = [], []
        for place, (gone, kept, _) in enumerate(PLACES.values(), 1):
            cafes = [
                atlas.cafe(f"n{place * 100 + number}", lon=7 + place / 20, north_m=metres)
                for number, metres in enumerate([0, *gone, *kept])
            ]
            leaving += cafes[: len(gone) + 1]
            staying += cafes[len(gone) + 1 :]
        atlas.load("2025-01-01", *leaving, *staying)
        atlas.load("2025-02-01", *staying)
        atlas.load("2025-04-01", *staying)
        atlas.plan()
        yield atlas


@pytest.mark.parametrize(("place", "name"), list(enumerate(PLACES, 1)))
def test_absence_is_uncertain_when_five_others_and_over_half_within_250_m_vanish_too(town, place, name):
    assert town.standing(f"n{place * 100}") == PLACES[name][2]


def test_neighbours_that_left_in_another_month_or_came_back_did_not_vanish_with_it(atlas):
    street = [atlas.cafe(f"n{number}", north_m=number) for number in range(1, 7)]
    square = [atlas.cafe(f"n{number}", lon=7.3, north_m=number) for number in range(11, 17)]
    atlas.load("2025-01-01", *street, *square)
    atlas.load("2025-02-01", *street[3:])
    atlas.load("2025-04-01")

    atlas.plan()
    assert (atlas.standing("n1"), atlas.standing("n11")) == (STALE, HELD)

    atlas.load("2025-04-02", square[-1])
    atlas.plan()
    assert atlas.standing("n11") == STALE


def test_closures_that_an_older_file_reveals_are_weighed_against_the_neighbours_that_live_on(atlas):
    closed = [atlas.cafe(f"n{number}", lon=7.2 if number < 7 else 7.3) for number in range(1, 13)]
    living = [atlas.cafe(f"w{number}") for number in range(1, 7)]
    atlas.watch(*(f"n{cafe.id}" for cafe in closed))
    atlas.load("2025-02-01", *living)
    atlas.load("2025-04-01", *living)
    atlas.load("2025-01-01", *closed, *living)

    atlas.plan()

    assert (atlas.standing("n1"), atlas.standing("n7")) == (STALE, HELD)


@pytest.mark.parametrize(("lon", "lat"), [(7.2, 43.5), (180, -16.8), (15.6, 78.2)])
def test_the_grid_finds_what_measuring_every_pair_finds(atlas, lon, lat):
    chance, cafes, gone = random.Random(lat), [], set()
    for number in range(1, 401):
        north, east = chance.uniform(-800, 800), chance.uniform(-800, 800)
        degrees = lon + east / 111_195 / math.cos(math.radians(lat))
        cafes.append(atlas.cafe(f"n{number}", lon=(degrees + 180) % 360 - 180, lat=lat, north_m=north))
        if chance.random() < 0.5 + north / 1000:
            gone.add(number)
    world = {"box": (-180, lat - 1, 180, lat + 1), "boundary": "header", "filler": 5000}
    atlas.load("2025-01-01", *cafes, **world)
    atlas.load("2025-02-01", *(cafe for cafe in cafes if cafe.id not in gone), **world)

    atlas.plan()

    expected = atlas.sql(
        """
        select one.osm_id
        from raw.osm_object as one
        inner join raw.osm_object as other on one.osm_id <> other.osm_id
        where one.last_seen_at is not null and distance_m(one.lat, one.lon, other.lat, other.lon) <= 250
        group by 1
        having count(other.last_seen_at) >= 5 and count(other.last_seen_at) * 2 > count(*)
        order by 1
        """
    )
    assert 50 < len(expected) < len(gone)
    assert atlas.sql("select osm_id from ops_r_west.objects_gone_in_crowds order by 1") == expected
