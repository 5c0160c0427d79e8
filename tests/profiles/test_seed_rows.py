"""A bad row in a profile seed is named with its cause, and the hash follows what the rules mean."""

import pytest

from osmleads.dbt.rules import shipped_project
from osmleads.profiles.catalog import read_profiles, read_seed
from osmleads.profiles.rules import TAXONOMY, parse_profiles
from osmleads_core.sidecar.errors import WrongCall

pytestmark = pytest.mark.quick

PROFILE = {"profile_id": "inns", "version": "1", "description": "", "retired": ""}
RULE = {
    "profile_id": "inns",
    "rule_id": "pubs",
    "effect": "include",
    "tag_key": "amenity",
    "tag_values": "pub|bar",
    "requires": "website|url & food=yes",
    "priority": "",
} | dict.fromkeys(TAXONOMY, "pub")


def hash_with(**cells):
    return parse_profiles([PROFILE], [RULE | cells])["inns"].rules_hash


def test_the_shipped_versions_carry_the_hashes_of_the_shipped_rules():
    approved = [tuple(row.values()) for row in read_seed(shipped_project(), "shipped_profile_versions")]

    for profile in read_profiles(shipped_project()).values():
        line = (profile.id, profile.version, profile.rules_hash)
        assert line in approved, f"Give the profile a new version and add {','.join(line)}"
    assert len({row[:2] for row in approved}) == len(approved)


def test_the_hash_ignores_order_case_and_spacing():
    respelt = hash_with(
        tag_values="Bar | pub", requires="food = yes&url|website=*", effect="Include", priority="100"
    )

    assert respelt == hash_with()


@pytest.mark.parametrize("column", [column for column in RULE if column != "profile_id"])
def test_the_hash_follows_every_cell(column):
    assert hash_with(**{column: "7" if column == "priority" else "review"}) != hash_with()


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"profile_id": "ins"}, "names a profile that profiles.csv lacks"),
        ({"rule_id": "pubs"}, "repeats a rule_id"),
        ({"rule_id": ""}, "has no usable rule_id"),
        ({"effect": "allow"}, "write include, exclude or review"),
        ({"tag_key": "Amenity"}, "spell it as OSM does"),
        ({"tag_key": "amenity=pub"}, "spell it as OSM does"),
        ({"tag_values": ""}, "write them as cafe|bar"),
        ({"tag_values": "pub;bar"}, "write them as cafe|bar"),
        ({"tag_values": "pub, bar"}, "write them as cafe|bar"),
        ({"tag_values": "pub*"}, "write * alone"),
        ({"requires": "website and phone"}, "as a key under requires"),
        ({"requires": "website &"}, "as a key under requires"),
        ({"requires": "stars="}, "as values under requires"),
        ({"priority": "1.5"}, "no whole number"),
        ({"selector_id": "NULL"}, "has no selector_id"),
        ({"effect": "review", "industry_slug": ""}, "has no industry_slug"),
        ({"effect": "exclude"}, "excludes, yet has a query_name"),
    ],
)
def test_a_bad_rule_is_named_with_row_and_cause(cells, cause):
    with pytest.raises(WrongCall, match=r"Row 3 of the seed profile_rules\.csv") as error:
        parse_profiles([PROFILE], [RULE, RULE | {"rule_id": "bars"} | cells])

    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"profile_id": "inns"}, "Row 3 of the seed profiles.csv ('inns') repeats a profile"),
        ({"profile_id": "My Spas"}, "has no usable profile_id"),
        ({"version": ""}, "has no usable version"),
        ({"retired": "soon"}, "write yes or no"),
        ({}, "The profile spas takes no object"),
    ],
)
def test_a_bad_profile_is_named_with_its_cause(cells, cause):
    with pytest.raises(WrongCall) as error:
        parse_profiles([PROFILE, PROFILE | {"profile_id": "spas"} | cells], [RULE])

    assert cause in str(error.value)


@pytest.mark.parametrize(
    "cells",
    [{"tag_key": "osmleads:chain", "tag_values": "yes", "requires": ""}, {"requires": "osmleads:chain"}],
)
def test_being_a_chain_neither_takes_an_object_nor_is_a_condition(cells):
    with pytest.raises(WrongCall, match="misuses osmleads:chain"):
        hash_with(**cells)
