"""Crowds cost a bounded number of rows each, where comparing all with all would cost thousands."""

HOTLINE = {"website": "burgerhut.co.uk", "phone": "+44 131 555 1234", "city": "London"}


def branches(count, **shared):
    return [
        {"name": "Burger Hut", "address": f"{n + 1} High Street", "lat": 51 + n / 5000, "lon": 0.1} | shared
        for n in range(count)
    ]


def test_a_chain_of_5000_with_one_hotline_adopts_each_branch_at_its_address(match):
    chain = branches(5000, **HOTLINE)

    matched = match(chain, chain)

    assert matched.adoptions() == [(n, n, 3) for n in range(1, 5001)]
    assert matched.most_rows_in_any_step() < 5000 * 200


def test_a_chain_of_5000_that_is_spelled_otherwise_finds_each_branch(match):
    matched = match(branches(5000, name="Burger Hut Express", city="London"), branches(5000, city="London"))

    assert (
        sum(pair["place"] == 1 and pair["noco_record_id"] == pair["osm_id"] for pair in matched.similar)
        == 5000
    )
    # The busiest step has a row for each word of each compared pair.
    assert matched.most_rows_in_any_step() < 5000 * 300


def test_a_phone_shared_by_50000_rows_pairs_nothing_by_itself(match):
    leads = [HOTLINE | {"name": f"Shop{n}"} for n in range(48_000)]
    objects = [HOTLINE | {"name": f"Unrelated{n}"} for n in range(2000)]

    matched = match(leads, objects)

    assert matched.ranked == matched.similar == []
    assert matched.most_rows_in_any_step() < 50_000 * 200


def test_a_hotline_does_not_single_out_the_one_branch_that_is_spelled_like_the_lead(match):
    lead = HOTLINE | {"name": "Burger Hut"}

    assert match([lead], [*branches(20, **HOTLINE, name="Burger Hut Cafe"), lead]).adoptions() == []


def test_a_food_court_of_2000_on_one_spot_pairs_nothing_by_its_spot(match):
    spot = {"lat": 51.5, "lon": 0.1}

    matched = match([spot | {"name": "Wok"}] * 2000, [spot | {"name": f"Stall{n}"} for n in range(2000)])

    assert matched.similar == []
    assert matched.most_rows_in_any_step() < 2000 * 200
