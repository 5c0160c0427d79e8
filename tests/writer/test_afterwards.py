"""What the next plan makes of a late twin, and of an edit that was put back."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest

from osmleads.planning.undoing import undo_plan
from tests.support.proxy import answers, lost_before, preceded_by
from tests.support.writing import MINE, edit_in_the_window, new_stage


@pytest.fixture(scope="module")
def story(request):
    stage = new_stage(request)
    stage.prepare(creates=6, refreshes=2, deletes=0)
    creates, twins = {}, {}
    for case in ("untouched", "edited", "commented_later", "orphaned", "edited_as_deleted", "copied"):
        [creates[case]] = stage.approve("create")
        stage.proxy.requests.clear()
        stage.proxy.inject(answers(429) if case == "copied" else lost_before)
        stage.apply()
        stage.proxy.forward(stage.proxy.writes[0])
        twins[case] = stage.rows_of(creates[case])[1]["id"]
    stage.person.update(twins["edited"], phone=MINE)

    [refresh] = stage.approve("refresh")
    stage.proxy.inject(edit_in_the_window(stage, refresh))
    stage.apply()
    [cut_off] = stage.approve("refresh")
    stage.proxy.inject(edit_in_the_window(stage, cut_off))
    with patch("osmleads.jobs.applying.plan_put_backs", return_value=[]):
        stage.apply()
    undo_plan(stage.workspace, stage.plan_id)
    stage.apply()
    stage.plan_id = stage.plan()
    return SimpleNamespace(stage=stage, creates=creates, twins=twins, refresh=refresh, cut_off=cut_off)


def test_only_an_untouched_late_twin_is_proposed_for_deletion(story):
    planned = story.stage.sql(
        "select kind, noco_record_id from ledger.action where plan_id = %s", story.stage.plan_id
    )

    assert {tuple(row.values()) for row in planned} == {
        ("delete", twin) for case, twin in story.twins.items() if case not in ("edited", "copied")
    }


def test_the_twin_goes_without_a_tombstone_unless_it_is_used_or_the_last_copy(story):
    stage, used = story.stage, story.twins["edited_as_deleted"]
    stage.person.comment(story.twins["commented_later"], "Called them")
    stage.person.delete(stage.rows_of(story.creates["orphaned"])[0]["id"])
    stage.approve("delete", 4)
    stage.proxy.inject(None, preceded_by(lambda: stage.person.update(used, phone=MINE)))

    result = stage.apply()

    assert (result.applied, result.put_back) == (2, 1)
    assert result.skipped_by_reason == {"commented": 1, "mapping_ended": 1}
    assert stage.flaws([story.creates["untouched"]]) == []
    assert stage.rows_of(story.creates["edited_as_deleted"])[1]["phone"] == MINE
    assert stage.sql("select from ledger.osm_lead_tombstone") == []


def test_an_undo_that_is_only_planned_keeps_nothing_from_being_put_back(story):
    undoing = story.stage.sql("select id from ledger.action where undoes_action_id = %s", story.cut_off["id"])

    assert len(undoing) == 2
    assert story.stage.rows_of(story.cut_off)[0]["phone"] == MINE


def test_a_value_that_was_put_back_is_the_persons_and_the_rest_is_still_ours(story):
    owners = story.stage.sql(
        "select field from ops_shared.lead_provenance where noco_record_id = %s and provenance_class !~ 'source'",
        story.refresh["noco_record_id"],
    )

    assert owners == [{"field": "phone"}]
