import pytest

NAME = {"name": "Blue Door"}
SITE = {"website": "bluedoor.co.uk"}
PHONE = {"phone": "+44 131 555 1234"}
ADDRESS = {"address": "12 High Street"}
CITY = {"city": "Edinburgh"}


@pytest.mark.parametrize(
    ("shared", "rank"),
    [
        (NAME | SITE | PHONE | ADDRESS | CITY, 3),
        (NAME | SITE | PHONE, 3),
        (NAME | SITE | ADDRESS, 4),
        (NAME | PHONE | ADDRESS, 5),
        (NAME | ADDRESS | CITY, 6),
        (NAME | ADDRESS | {"postcode": "EH1 1AA"}, 6),
    ],
)
def test_each_rank_adopts(match, shared, rank):
    matched = match([shared], [shared])

    assert matched.adoptions() == [(1, 1, rank)]
    assert matched.similar == []


@pytest.mark.parametrize(
    "shared",
    [
        SITE | PHONE | ADDRESS | CITY,
        NAME | PHONE | CITY,
        NAME | SITE | CITY,
        NAME | ADDRESS,
        NAME | PHONE | {"website": "https://facebook.com/"},
        NAME | ADDRESS | CITY | {"country": None},
        {"name": "", "website": "", "phone": "", "address": "", "city": ""},
    ],
)
def test_less_than_a_rank_asks_for_adopts_nothing(match, shared):
    assert match([shared], [shared]).ranked == []


@pytest.mark.parametrize(
    ("shared", "lead", "node"),
    [
        (SITE | PHONE, NAME, {"name": "Red Lion"}),
        (NAME | SITE | PHONE, {"category": "hotel"}, {"category": "dentist"}),
        (NAME | SITE | PHONE, {"country": "IE"}, {}),
        (NAME | PHONE, {"website": "facebook.com/blue"}, {"website": "facebook.com/door"}),
        (NAME | SITE | ADDRESS, CITY, {"city": "Perth"}),
        (NAME | PHONE | CITY, ADDRESS, {"address": "14 High Street"}),
        (NAME | CITY, ADDRESS, {"address": "12 High Street, Unit 2"}),
        (NAME | ADDRESS | CITY, {"category": "hotel"}, {"category": "dentist"}),
        (ADDRESS | CITY, NAME, {"name": "Blue Door Cafe"}),
    ],
)
def test_a_difference_that_matters_adopts_nothing(match, shared, lead, node):
    assert match([shared | lead], [shared | node]).ranked == []


def test_values_are_compared_after_normalising(match):
    lead = {
        "name": "The Blue Door Café Ltd",
        "website": "HTTP://www.bluedoor.co.uk/",
        "phone": "0131 555 1234",
    }

    matched = match([lead], [NAME | SITE | {"phone": "+44 131 555 0000;+44 131 555 1234"}])

    assert matched.adoptions() == [(1, 1, 3)]
    assert matched.ranked[0]["matched_fields"] == ["website", "phone", "country"]


def test_a_node_and_a_way_with_one_number_are_two_objects(match):
    shop = NAME | ADDRESS | CITY

    matched = match([shop], [shop, shop | {"osm_type": "way", "osm_id": 1}])

    assert [(pair["osm_type"], pair["objects_at_rank"]) for pair in matched.ranked] == [
        ("node", 2),
        ("way", 2),
    ]
    assert matched.adoptions() == []


def test_leads_that_match_one_object_at_different_ranks_are_not_unique(match):
    matched = match([NAME | SITE | PHONE, NAME | ADDRESS | CITY], [NAME | SITE | PHONE | ADDRESS | CITY])

    assert [(pair["match_rank"], pair["leads_at_rank"]) for pair in matched.ranked] == [(3, 2), (6, 2)]
    assert matched.adoptions() == []


def test_a_street_without_a_number_adopts_no_branch_of_a_chain(match):
    shop = NAME | CITY | {"address": "High Street"}

    assert match([shop], [shop]).adoptions() == [(1, 1, 6)]
    assert match([shop], [shop, NAME]).adoptions() == []


def test_a_hotline_does_not_single_out_the_one_branch_that_is_spelled_like_the_lead(match):
    branches = [SITE | PHONE | {"name": "Blue Door Cafe"}] * 20

    assert match([NAME | SITE | PHONE], [*branches, NAME | SITE | PHONE]).adoptions() == []


def test_behind_a_switchboard_name_and_address_still_adopt(match):
    schools = [SITE | PHONE | {"name": f"School {n}", "address": f"{n} High Street"} for n in range(1, 21)]

    assert match([schools[16]], schools).adoptions() == [(1, 17, 3)]


def test_a_site_and_hotline_adopt_no_branch_in_another_town(match):
    here, there = CITY | {"postcode": "EH1 1AA"}, {"city": "Leeds", "postcode": "LS1 1AA"}

    assert match([NAME | SITE | PHONE | here], [NAME | SITE | PHONE | there]).ranked == []


def test_a_hotline_and_an_equal_address_adopt_no_branch_in_another_town(match):
    branch = NAME | PHONE | ADDRESS
    here, there = CITY | {"postcode": "EH1 1AA"}, {"city": "Leeds", "postcode": "LS1 1AA"}

    assert match([branch | here], [branch | there]).ranked == []
    assert match([branch | here], [branch | here | {"city": "Leith"}]).adoptions() == [(1, 1, 5)]


@pytest.mark.parametrize(("shared", "rank"), [(SITE, 4), (PHONE, 5), (CITY, 6)])
def test_an_equal_address_far_away_is_not_adopted(match, shared, rank):
    branch = NAME | ADDRESS | shared | {"lat": 55.95, "lon": -3.2}

    assert match([branch], [branch | {"lat": 56.2}]).ranked == []
    assert match([branch], [branch | {"lat": 56.1}]).adoptions() == [(1, 1, rank)]
