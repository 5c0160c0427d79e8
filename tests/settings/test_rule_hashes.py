"""Which edits of the dbt project void open plans, and which normalise every lead again."""

import shutil

import pytest

from osmleads.dbt.rule_hashes import hash_of_rules
from osmleads.dbt.rules import prepare_rules
from osmleads.dbt.runner import lead_rules_hash


def hashes(town):
    return town.workspace.rules.hash, lead_rules_hash(town.workspace)


@pytest.fixture(scope="module")
def shipped_hashes(story_town):
    return hashes(story_town)


@pytest.mark.parametrize(
    ("edits", "voids_plans", "normalises_again"),
    [
        (
            [
                ("normalized_leads.yml", "One row", "A single row"),
                ("normalized_leads.sql", "with leads as (", "-- The owner's note.\nwith leads as\n("),
                ("name_key.sql", "declare", "{# A note. #}\ndeclare"),
                ("profiles.csv", "Lodging, ", "Hotels, "),
            ],
            False,
            False,
        ),
        (
            [
                ("score_weights.csv", "base,-", "base,-1"),
                ("category_neighbours.csv", "events,lodging\n", ""),
                ("profile_rules.csv", "hotel|motel", "hotel"),
            ],
            True,
            False,
        ),
        ([("name_words.csv", "\n", "\nzzyzx,trade,\n")], True, True),
        ([("punycode.sql", "72", "73")], True, True),
    ],
    ids=["words", "matching", "a seed of names", "a function that a function calls"],
)
def test_an_edit_costs_only_what_it_changes(
    story_town, shipped_hashes, tmp_path, edits, voids_plans, normalises_again
):
    project = shutil.copytree(prepare_rules(None, tmp_path).folder, tmp_path / "project")
    for name, old, new in edits:
        (path,) = project.rglob(name)
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))
    story_town.configure(dbt_project=str(project))

    changed = [ours != shipped for ours, shipped in zip(hashes(story_town), shipped_hashes, strict=True)]

    assert changed == [voids_plans, normalises_again]


@pytest.mark.quick
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("select '-- a'", "select '-- b'"),
        ("select 'a  b'", "select 'a b'"),
        ("-- it's\nselect '-- a'", "-- it's\nselect '-- b'"),
        ("-- depends_on: {{ ref('a') }}\nselect 1", "-- depends_on: {{ ref('b') }}\nselect 1"),
        ("{{ \"'\" }} || '--a'", "{{ \"'\" }} || '--b'"),
    ],
)
def test_what_only_looks_like_a_comment_counts(one, other):
    assert hash_of_rules({"a.sql": one.encode()}) != hash_of_rules({"a.sql": other.encode()})
