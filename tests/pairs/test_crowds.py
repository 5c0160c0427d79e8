"""Crowds cost a bounded number of rows each, where comparing all with all would cost thousands."""

HOTLINE = {"website": "burgerhut.co.uk", "phone": "+44 131 555 1234", "city": "London"}


def branches(count, **shared):
    return [
        {"name": "Burger Hut", "address": f"{n + 1} High Street", "lat": 51 + n / 5000, "lon": 0.1} | shared
        for n in range(count)
    ]


def test_a_chain_of_5000_with_one_hotline_collides_and_lists_the_branch_at_the_address(match):
    chain = branches(5000, **HOTLINE)

    matched = match(chain, chain)

    assert matched.adoptions() == []
    assert {pair["objects_at_rank"] for pair in matched.ranked} == {5000}
    assert sum(pair["noco_record_id"] == pair["osm_id"] for pair in matched.ranked) == 5000
    assert matched.most_rows_in_any_step() < 5000 * 200


def test_a_chain_of_5000_that_is_spelled_otherwise_finds_each_branch(match):
    matched = match(branches(5000, name="Burger Hut Express", city="London"), branches(5000, city="London"))

    assert (
        sum(pair["place"] == 1 and pair["noco_record_id"] == pair["osm_id"] for pair in matched.similar)
        == 5000
    )
    assert matched.most_rows_in_any_step() < 5000 * 200


def test_a_phone_shared_by_50000_rows_pairs_nothing_by_itself(match):
    leads = [HOTLINE | {"name": f"Shop{n}"} for n in range(48_000)]
    objects = [HOTLINE | {"name": f"Unrelated{n}"} for n in range(2000)]

    matched = match(leads, objects)

    assert matched.ranked == matched.similar == []
    assert matched.most_rows_in_any_step() < 50_000 * 200
