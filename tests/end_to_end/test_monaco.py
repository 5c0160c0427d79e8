"""Monaco from 2021 to 2026 on an untidy table in a real NocoDB, from `init` on.

monaco.txt holds every mapping, candidate and action of the walk. If a run differs, it leaves its own in
monaco.new.txt. After a change that is meant to decide otherwise, read the differences and move that file
over monaco.txt.
"""

import difflib
from pathlib import Path
from types import SimpleNamespace

import pytest

from osmleads.demo.legacy.rates import Rates
from tests.end_to_end.monaco_walk import NotingOperator, WalkOfAllRanks, transcript
from tests.support.sandbox import Noco

RECORDED = Path(__file__).with_name("monaco.txt")
# Fingerprints hold the leads' ids. No other test counts this far.
LAST_ID_BEFORE = 100_000

# The judgements below are model-labelled, from the extracts' tags.
REMAPS = {
    "Miramar": ("w507048725", "n10025852088"),
    "Fairmont": ("r2093796", "n9944534420"),
    "Hôtel de Paris": ("r8280869", "n11339077004"),
    "Le Botticelli": ("w508221117", "n10025852090"),
    "Les Perles, which moves twice": ("n7820195264", "n12642567687"),
    "the car museum, mapped twice for years": ("n5405127621", "n10672624925"),
}
REUSED_IDS = {
    "n7281483697": "La Trattoria",
    "n7857077111": "Le Vistamar",
    "n7780869724": "Pizza Pino",
    "n7778318740": "Mickey’s Pizza",
    "n1306034043": "La Gelateria",
    "n2622751937": "Snowflake",
    "n3365391469": "Bamboou",
}
RESPELLINGS = {
    "n2622751938": "Starbucks",
    "n4384305996": "U’ Cavagnetu",
    "w94452823": "Le Méridien Beach Plaza",
}
CLOSED_BRANCHES = {"n1699870474": "McDonald's", "n4344161790": "Starbucks"}


@pytest.fixture(scope="module")
def monaco(sandbox, shared_data, tmp_path_factory):
    noco, operator = Noco(sandbox), NotingOperator(sandbox, tmp_path_factory.mktemp("monaco"))
    noco.empty()
    noco.sql("select setval(pg_get_serial_sequence(%s, 'id'), %s)", [noco.relation, LAST_ID_BEFORE])
    figures = WalkOfAllRanks(operator, list((shared_data / "osm").glob("monaco-*.pbf")), Rates()).run()
    return SimpleNamespace(
        figures=figures,
        plans=operator.plans,
        plans_after_apply=operator.plans_after_apply,
        rows={row["id"]: row for row in noco.rows()},
    )


def first_row_of(monaco, name):
    """As it is in the end."""
    (lead,) = [mapping["lead"] for mapping in monaco.plans[0].mapping if mapping["object"] == name]
    return monaco.rows[lead]


def questions_on(monaco, row):
    candidates = (candidate for plan in monaco.plans for candidate in plan.candidate)
    return {
        (one["kind"], one["object"]) for one in candidates if one["lead"] == row["id"] and one["is_question"]
    }


def test_mappings_candidates_and_actions_are_the_recorded_ones(monaco):
    lines, new = transcript(monaco.plans), RECORDED.with_suffix(".new.txt")
    recorded = RECORDED.read_text(encoding="utf-8").splitlines()

    if differences := list(difflib.unified_diff(recorded, lines, RECORDED.name, new.name, n=0, lineterm="")):
        new.write_text("\n".join([*lines, ""]), encoding="utf-8")
        pytest.fail("\n".join([*differences[:60], f"If this is meant: mv {new} {RECORDED}"]), pytrace=False)


def test_the_walk_meets_every_rank_and_kind_of_action(monaco):
    first = monaco.plans[0]

    assert {row["kind"] for row in first.mapping} == {f"rank_{rank}" for rank in range(1, 7)}
    assert {row["rank"] for row in first.candidate} >= {7, 8}
    assert {row["kind"] for row in first.action} == {"create", "refresh", "delete"}


def test_the_table_is_untidy_and_doctor_accepts_its_settings(monaco):
    quirks = ("revisited", "nameless", "blank raw_tags_json", "one of several rows", "merged across sources")

    assert all(monaco.figures.table[quirk] >= 5 for quirk in (*quirks, "source gmaps", "source foursquare"))
    assert monaco.figures.doctor_passed


def test_nobodys_value_is_lost(monaco):
    assert monaco.figures.owned_values > 500
    assert monaco.figures.lost == []


def test_no_live_business_is_deleted_or_closed(monaco):
    assert monaco.figures.live_but_retired == 0


def test_nine_in_ten_changed_fields_are_refreshed(monaco):
    assert monaco.figures.refreshed.done >= 0.9 * monaco.figures.refreshed.due > 90


def test_nine_in_ten_ended_businesses_are_deleted_or_closed(monaco):
    assert monaco.figures.retired.done >= 0.9 * monaco.figures.retired.due > 15


def test_after_each_apply_a_new_plan_is_empty(monaco):
    assert [plan.action for plan in monaco.plans_after_apply] == [[], [], []]


@pytest.mark.parametrize(("old", "new"), REMAPS.values(), ids=REMAPS)
def test_a_remap_is_proposed_and_once_accepted_keeps_the_row(monaco, old, new):
    row = first_row_of(monaco, old)
    mappings = [mapping for mapping in monaco.plans[-1].mapping if mapping["object"] == new]

    assert ("remap", new) in questions_on(monaco, row)
    assert [(mapping["lead"], mapping["has_ended"]) for mapping in mappings] == [(row["id"], False)]


@pytest.mark.parametrize(("name", "old_tenant"), REUSED_IDS.items())
def test_a_reused_id_is_held_for_review(monaco, name, old_tenant):
    row = first_row_of(monaco, name)

    assert ("reused_id", name) in questions_on(monaco, row)
    assert row["name"] == old_tenant


@pytest.mark.parametrize(("name", "spelling"), RESPELLINGS.items())
def test_a_respelling_is_a_plain_refresh(monaco, name, spelling):
    row = first_row_of(monaco, name)

    assert (row["name"], questions_on(monaco, row)) == (spelling, set())


@pytest.mark.parametrize(("name", "brand"), CLOSED_BRANCHES.items())
def test_a_closed_branch_is_not_remapped_to_the_next_one(monaco, name, brand):
    row = first_row_of(monaco, name)
    branches = [other for other in monaco.rows.values() if other["name"] == brand]

    assert questions_on(monaco, row) == set()
    assert [other for other in branches if other["business_status"] == "CLOSED"] == [row] != branches
