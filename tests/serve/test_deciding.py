"""Decisions and their taking back, as the ledger and the next plan see them."""

import pytest

from osmleads.serve import connections
from osmleads_core.sidecar.locks import recording_lock, region_lock, snapshot_lock
from tests.support.deciding import MANY_DELETES
from tests.support.served_rows import as_seen


def mappings(desk):
    rows = desk.town.sql("select * from ledger.noco_lead_mapping where active")
    return {row["noco_record_id"]: f"{row['osm_type']}/{row['osm_id']}" for row in rows}


def test_home_has_one_group_for_a_question_in_two_regions_and_keeps_findings_apart(desk, ann):
    desk.town.sql("update ledger.stored_candidate set is_question = false where kind = 'remap'")

    largest, *others = ann.read("groups")["groups"]

    assert (largest["group"]["kind"], largest["rows_by_region"]) == ("create", {"town": 31, "coast": 11})
    assert largest["decisions"] < largest["rows"]
    assert [each["group"]["kind"] for each in others if each["group"]["is_finding"]] == ["remap"]


@pytest.mark.parametrize("answers", [["accept"], ["reject"], ["accept", "reject"]])
def test_taking_back_leaves_an_action_undecided_in_every_region(desk, ann, answers):
    row = next(row for row in ann.rows("create") if row["object"] == "node/129")
    for answer in answers:
        row = ann.decide(row, answer)
    assert len(ann.rows("create", pattern="cafe (luxeillum)")) == 39

    row = ann.decide(row, "take_back")

    assert desk.decisions() == {}
    assert len(ann.rows("create", pattern="cafe (luxeillum)")) == 41
    ann.decide(row, "accept")
    assert sum(region["to_apply"] for region in ann.read("regions")["regions"]) == 2


@pytest.mark.parametrize("kind", ["delete", "remap"])
def test_a_stale_decision_is_refused_with_who_decided_what_and_when(ann, ben, kind):
    [row] = ann.rows(kind)
    ben.decide(row, "reject")

    for answer in ("accept", "reject", "take_back"):
        refused = ann.send([row], answer)

        assert (refused.status_code, "was rejected by Ben on 20" in refused.text) == (409, True), answer
    assert ann.rows(kind) == []


def test_an_answer_that_a_colleague_took_back_is_stale_too(ann, ben):
    row = ann.decide(ann.rows("remap")[0], "reject")
    ben.decide(row, "take_back")

    assert "was taken back by Ben on" in ann.send([row], "accept").text


def who_decided(reviewer, row):
    listed = reviewer.read("rows", **{f"{row['table']}s": row["id"]})
    standing = listed["shared"][listed["rows"][0]["values"][12]]
    return (standing and standing["answer"] and (standing["who"], standing["answer"])) or None


@pytest.mark.parametrize("way_back", ["take_back", "undo"])
@pytest.mark.parametrize(("first", "second"), [("reject", "accept"), ("accept", "reject")])
@pytest.mark.parametrize("kind", ["delete", "remap", "reused_id"])
def test_an_overruled_decision_is_the_colleagues_again(desk, ann, ben, kind, first, second, way_back):
    row = ben.decide(ann.rows(kind)[0], first)
    before = (mappings(desk), desk.decisions())

    row = ann.decide(ann.decide(row, second), way_back)

    assert who_decided(ann, row) == ("Ben", first)
    assert (mappings(desk), desk.decisions()) == before
    assert who_decided(ben, ben.decide(row, way_back)) is None


@pytest.mark.parametrize("kind", ["delete", "reused_id"])
def test_undo_goes_back_step_by_step_and_taking_back_passes_ones_own_steps(ann, ben, kind):
    bens = "replaced" if kind == "reused_id" else "reject"
    row = ben.decide(ann.rows(kind)[0], bens)

    for steps, stands in [
        (["accept", "reject", "undo"], ("Ann", "accept")),
        (["reject", "take_back"], ("Ben", bens)),
        (["take_back", "undo"], ("Ben", bens)),
        (["accept", "take_back", "undo"], ("Ann", "accept")),
        (["undo"], ("Ben", bens)),
        (["take_back", "accept", "undo"], None),
        (["undo"], ("Ben", bens)),
        (["take_back", "accept", "take_back", "undo", "undo", "undo"], ("Ben", bens)),
    ]:
        for step in steps:
            row = ann.decide(row, step)
        assert who_decided(ann, row) == stands, steps


def test_a_taking_back_in_the_other_region_can_be_undone(ann, ben):
    here, there = (row for row in ann.rows("create") if row["object"] == "node/129")
    ben.decide(here, "reject")
    [there] = as_seen(ann.read("rows", actions=there["id"]))

    assert who_decided(ann, ann.decide(ann.decide(there, "take_back"), "undo")) == ("Ben", "reject")


def test_the_command_line_keeps_a_colleagues_answer_too(desk, ann, ben, story):
    def resolve(*arguments):
        return desk.town.run("resolve", "--by", "Ann", *arguments)

    row = ben.decide(ann.rows("reused_id")[0], "replaced")
    assert "answered with a new tenant by Ben" in resolve("--reject", row["id"]).stderr

    ben.decide(row, "reject")
    resolve("--replaced", row["id"])
    resolve("--reattach", story.leads["McCarthy's"])
    assert who_decided(ann, row) == ("Ben", "reject")


def test_an_old_file_does_not_overturn_a_taking_back_but_a_new_one_does(desk, ben):
    def accepting():
        desk.review()
        return desk.save([row | {"decision": "yes"} for row in desk.rows() if row["kind"] == "delete"])

    desk.approve(old := accepting())
    [row] = as_seen(ben.read("latest"))
    ben.decide(row, "take_back")

    assert "was withdrawn by Ben" in desk.approve(old).stderr
    assert desk.approve(accepting()).json["approved"] == 1


def test_what_was_sent_cannot_be_taken_back(desk, ann):
    row = ann.decide(ann.rows("delete")[0], "accept")
    desk.town.sql("insert into ledger.write_journal (action_id, event) values (%s, 'intent')", [row["id"]])

    assert f"only `osmleads undo {desk.plan_id}` reverses" in ann.send([row], "take_back").text
    assert desk.decisions() == {"Gone Fishing": "approved"}


def test_deletes_are_accepted_one_at_a_time_and_home_warns_of_their_limit(desk, ann):
    plan_id = desk.freeze(MANY_DELETES)
    rows = ann.rows("delete")
    assert "one at a time" in ann.send(rows[:2], "accept").text

    commands = []
    for row in rows[:11]:
        ann.decide(row, "accept")
        commands.append([step["commands"] for step in ann.read("regions")["steps"]])

    assert commands[-2:] == [[[f"apply {plan_id}"]], [[f"apply {plan_id} --allow-deletes 11"]]]


def test_every_answer_is_reversed_whole_and_the_next_plan_asks_again(desk, ann, story):
    def waiting():
        return sorted((each["group"]["kind"], each["rows"]) for each in ann.read("groups")["groups"])

    before = (mappings(desk), waiting())
    [winner] = ann.rows("collision")
    [loser] = as_seen(ann.read("surroundings", candidates=winner["id"]))
    answered = [
        ann.decide(winner, "accept"),
        ann.decide(ann.rows("remap")[0], "accept"),
        ann.decide(ann.decide(ann.rows("reused_id")[0], "accept"), "replaced"),
        ann.decide(ann.decide(ann.rows("match")[0], "reject"), "accept"),
    ]
    assert ann.rows("collision") == []
    assert desk.town.sql("select noco_record_id from ledger.duplicate_in_force") == [
        {"noco_record_id": loser["lead"]}
    ]
    assert mappings(desk)[story.leads["Miramar"]] == "way/3"
    assert story.leads["McCarthy's"] not in mappings(desk)
    assert ann.read("regions")["steps"][0]["plans"] == [{"region": "town", "plan": None}]

    for row in answered:
        ann.decide(row, "take_back")

    assert (mappings(desk), waiting()) == before
    assert desk.town.sql("select from ledger.duplicate_link where ended_at is null") == []
    desk.town.plan()
    assert (mappings(desk), waiting()) == before
    baselines = desk.town.sql(
        "select count(distinct source_owned_field_values) from ledger.noco_source_baseline where noco_record_id = %s",
        [story.leads["Miramar"]],
    )
    assert baselines == [{"count": 1}]


def test_it_can_be_used_while_a_plan_runs(desk, ann, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_WAIT", "50ms")
    with (
        desk.town.workspace.connect() as planner,
        region_lock(planner, "town"),
        snapshot_lock(planner, shared=True),
    ):
        ann.decide(ann.rows("remap")[0], "accept")
        assert [region["is_busy"] for region in ann.read("regions")["regions"]] == [False, True]
        with recording_lock(planner):
            [row] = ann.rows("delete")
            assert ann.send([row], "accept").status_code == 423
        ann.decide(row, "accept")


def test_without_the_built_rules_it_reads_decides_actions_and_names_the_remedy(desk, ann):
    desk.town.sql("drop schema if exists ops_r_town, ops_r_coast, ops_shared cascade")

    ann.decide(ann.rows("delete")[0], "accept")

    assert "run `osmleads load noco`" in ann.send(ann.rows("remap"), "accept").text
    assert desk.town.sql("select to_regnamespace('ops_shared')") == [{"to_regnamespace": None}]
