"""`is_safe_to_delete_noco_lead` on evidence that the loader gathered. The checks themselves have dbt unit tests."""

import copy
from types import SimpleNamespace

import pytest

from osmleads import fetch_relationships, is_safe_to_delete_noco_lead
from osmleads_core.noco.contract import BY_NAME

CASES = ["untouched", "commented", "edited", "downstream", "in_campaign", "missing_once"]


@pytest.fixture(scope="module")
def story(story_town):
    town, leads, objects = story_town, {}, {}
    for number, case in enumerate(CASES, 1):
        objects[case] = town.add(f"n{number}", name=f"Cafe {number}", website=f"https://cafe{number}.mc")
        leads[case] = town.scraped_lead(objects[case])
    town.table.comment(leads["commented"])
    town.table.update(leads["edited"], audit=False)
    town.table.send_downstream(leads["downstream"])
    town.table.send_downstream(leads["in_campaign"], imported=True)
    town.snapshot()
    town.load("2026-01-01")
    town.remove(*(name for case, name in objects.items() if case != "missing_once"))
    town.load("2026-02-01")
    town.remove(objects["missing_once"])
    town.load("2026-04-01")
    plan = town.plan()
    evidence = {case: fetch_relationships(lead, config=town.config) for case, lead in leads.items()}
    return SimpleNamespace(town=town, leads=leads, plan=plan, evidence=evidence)


def judge(story, case="untouched", record=None, **evidence):
    record = story.town.table.row(story.leads[case]) if record is None else record
    answer = is_safe_to_delete_noco_lead(record, story.evidence[case] | evidence)
    return answer["decision"], {reason.partition(":")[0] for reason in answer["reasons"]}


def stopped_by(story, case, check):
    found, checks = judge(story, case)
    return (
        found == "protected" and check in checks and "delete" not in story.plan.kinds_for(story.leads[case])
    )


def untouched_record(story):
    return story.town.table.row(story.leads["untouched"])


def test_the_answer_is_unknown_without_any_one_piece_of_the_evidence(story):
    assert judge(story)[0] == "safe_to_delete"
    assert story.plan.kinds_for(story.leads["untouched"]) == ["delete"]
    for piece in (
        "mapping",
        "baseline",
        "presence",
        "open_questions",
        "writes",
        "claims",
        "comments",
        "downstream",
    ):
        assert judge(story, **{piece: None})[0] == "unknown", piece
        rest = {key: value for key, value in story.evidence["untouched"].items() if key != piece}
        assert is_safe_to_delete_noco_lead(untouched_record(story), rest)["decision"] == "unknown", piece


def test_another_leads_evidence_proves_nothing(story):
    assert judge(story, "commented", record=untouched_record(story))[0] == "unknown"


@pytest.mark.parametrize("field", ["phone", "Email_Found", "Offer_URL", "__nc_deleted", "updated_at"])
def test_a_field_that_the_caller_left_out_is_not_filled_in(story, field):
    record = {name: value for name, value in untouched_record(story).items() if name != field}

    assert judge(story, record=record)[0] == "unknown"


def test_a_column_that_the_contract_lacks_is_unknown(story):
    assert judge(story, record=untouched_record(story) | {"Notes": ""})[0] == "unknown"


@pytest.mark.parametrize("case", ["commented", "edited"])
def test_a_persons_touch_protects(story, case):
    assert stopped_by(story, case, "manual_edits")


def test_a_record_that_differs_from_the_snapshot_is_protected(story):
    assert judge(story, record=untouched_record(story) | {"job_id": "mine"}) == (
        "protected",
        {"manual_edits"},
    )


def test_a_downstream_row_protects(story):
    assert stopped_by(story, "downstream", "downstream_rows")
    assert "campaigns" not in judge(story, "downstream")[1]


def test_campaign_membership_protects(story):
    assert stopped_by(story, "in_campaign", "campaigns")


def test_a_record_may_be_keyed_by_titles(story):
    record = {BY_NAME[name].title: value for name, value in untouched_record(story).items()}

    assert judge(story, record=record)[0] == "safe_to_delete"


@pytest.mark.parametrize(
    "junk", [None, 7, "row", [], {}, {1: object()}, {"Id": "x"}, {"id": 1, "name": "\0"}]
)
def test_the_function_never_raises(story, junk):
    evidence = copy.deepcopy(story.evidence["untouched"])

    assert is_safe_to_delete_noco_lead(junk, evidence)["decision"] == "unknown"
    assert (
        is_safe_to_delete_noco_lead(untouched_record(story), junk, config=story.town.config)["decision"]
        == "unknown"
    )
    assert judge(story, writes=junk, presence=junk)[0] == "unknown"


def test_a_failed_fetch_gives_unknown_with_its_cause(story, tmp_path):
    for evidence in (
        fetch_relationships(99999, config=story.town.config),
        fetch_relationships(1, config=tmp_path / "no"),
    ):
        answer = is_safe_to_delete_noco_lead(untouched_record(story), evidence)

        assert answer["decision"] == "unknown"
        assert evidence["error"] in answer["reasons"][0]


def test_the_function_and_the_model_agree_on_every_row(story):
    for case, lead in story.leads.items():
        modelled = story.plan.assessments[lead]["safety"]
        answer = is_safe_to_delete_noco_lead(story.town.table.row(lead), story.evidence[case])

        assert answer == {"decision": modelled["decision"], "reasons": modelled["reasons"]}, case
