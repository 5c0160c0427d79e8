"""A file never overturns a decision that it did not show."""

import re

DELETE = "Gone Fishing"
BY_BEN = r"was rejected by Ben on \d{4}-\d\d-\d\d [\d:]+ UTC"


def filled(rows, words):
    return [row | {"decision": words.get(row["name"], "")} for row in rows]


def test_a_file_that_is_read_again_does_not_overturn_a_colleagues_rejection(desk):
    path = desk.save(filled(desk.rows(), {DELETE: "yes"}))
    assert desk.approve(path).json["approved"] == 1
    desk.decide(DELETE, "--reject")

    ran = desk.approve(path)

    assert (ran.exit_code, desk.decisions()) == (3, {DELETE: "rejected"})
    assert re.search(rf"Row 2 of .*\(delete of {DELETE}\) {BY_BEN}", ran.stderr)


def test_an_old_no_does_not_overturn_a_later_yes(desk):
    path = desk.save(filled(desk.rows(), {DELETE: "no"}))
    desk.approve(path)
    desk.decide(DELETE, by="tester")

    assert (desk.approve(path).exit_code, desk.decisions()) == (3, {DELETE: "approved"})


def test_a_file_that_showed_the_rejection_takes_it_back_unless_another_came_since(desk):
    desk.decide(DELETE, "--reject", by="Cleo")
    desk.decide("Old Mill", "--reject", by="Cleo")
    rows = desk.rows()
    desk.decide(DELETE, "--reject")

    assert re.search(BY_BEN, desk.approve(desk.save(filled(rows, {DELETE: "yes"}))).stderr)
    rows = filled(rows, {"Old Mill": "yes"})
    assert desk.approve(desk.save(rows)).json["taken_back"] == 1
    assert desk.decisions() == {DELETE: "rejected", "Old Mill": "approved"}


def test_in_ones_own_sheet_a_yes_can_become_a_no_but_not_the_reverse(desk):
    def read(word, by):
        return desk.approve(desk.save(filled(desk.rows(), {DELETE: word})), by=by).exit_code

    assert [read("yes", "Ann"), read("no", "Ben"), read("no", "Ann"), read("yes", "Ann")] == [0, 3, 0, 3]
    assert desk.decisions() == {DELETE: "rejected"}


def test_a_rejection_is_taken_back_in_a_superseded_plan_among_other_decisions(desk):
    desk.decide(DELETE, "--reject")
    desk.decide("Blue Door")
    desk.freeze("select * from ledger.action where kind <> 'delete'")
    words = {DELETE: "yes", "Blue Door": "yes", "Quay Side": "yes", "Old Mill": "no"}

    assert desk.approve(desk.save(filled(desk.rows(), words))).json["taken_back"] == 1

    newest = desk.freeze(f"select * from ledger.action where plan_id = {desk.plan_id}")
    query = "select kind, decision from ledger.action_state where plan_id = %s and kind <> 'create' order by action_id"
    assert [row["decision"] for row in desk.town.sql(query, [newest])] == ["approved"] * 3 + ["rejected"]


def test_a_superseded_plans_file_does_not_overturn_its_successors_approval(desk):
    path = desk.save(filled(desk.rows(), {DELETE: "no"}))
    desk.town.approve(desk.freeze(), "delete")

    ran = desk.approve(path)

    assert (ran.exit_code, "was approved by tester on" in ran.stderr) == (3, True)


def test_a_file_does_not_overturn_a_decision_on_a_candidate(desk, story):
    rows = [row | {"decision": "yes" * (row["kind"] == "remap")} for row in desk.rows("candidates")]
    desk.town.must("resolve", "--by", "Ben", "--reject", desk.town.candidate_id(story.leads["Miramar"], "w5"))

    ran = desk.resolve(desk.save(rows))

    assert (ran.exit_code, desk.resolutions()) == (3, {story.leads["Miramar"]: "rejected"})
    assert re.search(BY_BEN, ran.stderr)
