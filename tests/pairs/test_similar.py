import json
import math
import random

import pytest

from osmleads.words import words

CITY = {"city": "Edinburgh"}


def at(metres_north):
    return {"lat": 55.95 + metres_north / 111_195, "lon": -3.2}


def test_a_name_near_the_leads_position_is_rank_7(match):
    [pair] = match([{"name": "Miramar"} | at(0)], [{"name": "Hôtel Miramar"} | at(12)]).similar

    assert (pair["match_rank"], pair["distance_m"], pair["reasons"]) == (7, 12, ["similar_name", "nearby"])
    assert pair["score"] >= 0.8


def test_a_similar_name_at_the_address_is_rank_8(match):
    lead = {"name": "Mad Mex - Oakland", "address": "370 Atwood St"} | CITY

    [pair] = match([lead], [{"name": "Mad Mex", "address": "Atwood Street, 370"} | CITY | at(0)]).similar

    assert (pair["match_rank"], pair["distance_m"]) == (8, None)
    assert pair["reasons"] == ["similar_name", "same_address", "same_city"]
    assert pair["score"] >= 0.8


def test_a_namesake_far_away_or_in_another_city_or_country_is_no_candidate(match):
    shop = {"name": "Blue Door"}
    others = [shop | at(1500), shop | {"city": "Perth"}, shop | {"country": "IE"} | at(100)]

    assert match([shop | CITY | at(0)], [*others, {"name": "Pavyllon"} | CITY]).similar == []


@pytest.mark.parametrize(
    "shared",
    [
        {"phone": "0131 496 0421"},
        {"website": "harbourside.example", "address": "12 High Street"},
        {"category": "restaurant", "address": "12 High Street"},
        {"category": "restaurant"} | at(0),
    ],
)
def test_a_phone_a_site_or_a_spot_raises_a_candidate_whatever_the_names(match, shared):
    [pair] = match([{"name": "Le Vistamar"} | shared], [{"name": "Pavyllon"} | shared]).similar

    assert pair["reasons"][0] == "different_name"
    assert pair["score"] < 0.5
    assert "another name" in words("reason", pair["caution"])


def test_a_lead_without_a_name_is_found_by_its_phone(match):
    phone = {"phone": "0131 496 0421"}

    assert match([phone], [{"name": "Pavyllon"} | phone]).candidates() == [1]


@pytest.mark.parametrize(
    ("name", "tags", "reason"),
    [
        ("Silver Birch Teahouse", {"name:en": "Silver Birch Teahouse"}, "other_name"),
        ("Marlowe's", {"old_name": "Marlowe's"}, "former_name"),
        ("Berezovaya Roshcha", {}, "other_name"),
    ],
)
def test_each_name_of_an_object_counts(match, name, tags, reason):
    teahouse = {"name": "Березовая Роща", "tags": json.dumps(tags)} | at(120)

    [pair] = match([{"name": name} | at(0)], [teahouse]).similar

    assert reason in pair["reasons"]
    assert pair["score"] >= 0.8


def test_a_pair_that_an_objection_keeps_from_rank_3_is_a_candidate(match):
    bank = {"website": "granite.example", "phone": "0131 496 0421"} | at(0)

    matched = match([bank | {"name": "Granite Bank ATM"}], [bank | {"name": "Granite Bank"}])

    assert matched.ranked == []
    assert "other_department" in matched.similar[0]["reasons"]


def test_a_shared_word_counts_for_less_where_many_names_have_it(match):
    lead, shop = {"name": "Tolbooth Flowers"} | at(0), {"name": "Tolbooth Blooms"} | at(60)
    neighbours = [{"name": f"Tolbooth {n}x"} | at(3000 + n) for n in range(20)]

    assert match([lead], [shop]).similar[0]["score"] > match([lead], [shop, *neighbours]).similar[0]["score"]


def test_the_listed_weights_add_up_to_the_score(match):
    [pair] = match([{"name": "Miramar Grill"} | at(0)], [{"name": "Miramar Terrace"} | at(140)]).similar

    log_odds = sum(entry["weight"] for entry in pair["weights"])
    assert 1 / (1 + math.exp(-log_odds)) == pytest.approx(float(pair["score"]), abs=0.01)


def test_a_name_alone_is_likely_only_while_no_other_object_bears_it(match):
    shop = {"name": "Blue Door"} | CITY

    assert match([shop], [shop]).similar[0]["score"] >= 0.8
    assert all(pair["score"] < 0.8 for pair in match([shop], [shop, shop]).similar)


def test_a_lead_keeps_its_three_best(match):
    shop = {"name": "Blue Door"}

    matched = match([shop | at(0)], [shop | at(metres) for metres in (400, 200, 10, 600, 80)])

    assert matched.candidates() == [3, 5, 2]
    assert [pair["place"] for pair in matched.similar] == [1, 2, 3]


def test_the_nearest_branch_of_a_large_chain_is_found(match):
    branches = [{"name": "Burger Hut"} | CITY | at(700 * n) for n in range(100)]

    assert match([{"name": "Burger Hut"} | at(700 * 41 + 30)], branches).candidates()[0] == 42


def test_a_neighbours_address_tells_which_branch_a_lead_is(match):
    branches = [{"name": "Burger Hut"} | CITY | at(2000 * n) for n in range(40)]
    neighbour = {"name": "Pavyllon", "address": "Mill Lane, 3"} | CITY | at(2000 * 30 + 40)

    best = match([{"name": "Burger Hut", "address": "5 Mill Ln"} | CITY], [*branches, neighbour]).similar[0]

    assert (best["osm_id"], best["match_rank"], best["distance_m"]) == (31, 8, None)
    assert "near_the_address" in best["reasons"]


def test_the_order_of_the_rows_changes_nothing(match):
    chance = random.Random(3)

    def place():
        name = " ".join(chance.sample(["Blue", "Door", "Red", "Lion", "Cafe", "Mill"], 2))
        return {"name": name, "address": f"{chance.randint(1, 40)} {chance.choice('ABCDEFG')}x Road"} | CITY

    leads = [place() for _ in range(200)]
    objects = [place() | at(chance.randint(0, 3000)) for _ in range(300)]

    ordered = match(leads, objects)
    shuffled = match(leads, objects, shuffle=lambda rows: chance.sample(rows, len(rows)))

    assert ordered.ranked
    assert ordered.similar
    assert (shuffled.ranked, shuffled.similar) == (ordered.ranked, ordered.similar)
