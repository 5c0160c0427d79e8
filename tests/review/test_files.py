"""What `review` and `plan --report-only` write."""

import re
from pathlib import Path

import pytest

from osmleads.review import files, page_writer


def named(rows, name, column="name"):
    return next(row for row in rows if row[column] == name)


def test_actions_are_listed_with_their_changes_and_an_empty_decision(desk, story):
    rows = desk.rows()

    assert [row["kind"] for row in rows] == ["delete"] + ["refresh"] * 3 + ["create"] * 4
    assert {row["decision"] for row in rows} == {""}
    assert named(rows, "Blue Door")["changes"] == "phone: +377 93 25 00 00 -> +377 93 25 11 11"
    assert named(rows, "Blue Door")["pattern"] == named(rows, "Quay Side")["pattern"] == "phone changed"
    assert named(rows, "Gone Fishing")["noco_record_id"] == str(story.leads["Gone Fishing"])


def test_candidates_stand_side_by_side_and_unmatched_leads_come_last(desk):
    rows = desk.rows("candidates")

    assert sorted(row["kind"] for row in rows[:-1]) == ["collision", "collision", "remap"]
    remap = named(rows, "remap", "kind")
    assert (remap["lead_name"], remap["object_name"], remap["osm_type"]) == ("Miramar", "Miramar", "way")
    assert remap["agreeing"] == "name category"
    assert (rows[-1]["kind"], rows[-1]["lead_name"]) == ("unmatched", "Nowhere\\x1b[2J Inn")


def test_no_cell_starts_a_formula_whichever_separator_the_spreadsheet_expects(desk):
    cells = [cell for row in desk.rows() for cell in row.values()]

    assert any("HYPERLINK" in cell for cell in cells)
    assert not [cell for cell in cells if re.search(r"(^|;)[=+\-@]", cell)]


def test_files_need_the_ledger_alone_go_beside_the_settings_and_hold_no_secret(desk):
    desk.town.sql("drop schema if exists ops_r_town, ops_shared cascade")

    written = desk.town.must("review", desk.plan_id)

    folder = desk.town.folder / "reviews" / f"plan-{desk.plan_id}"
    assert sorted(path.name for path in folder.iterdir()) == ["actions.csv", "candidates.csv", "report.html"]
    assert written["rows"] == {"actions": 8, "candidates": 4}
    for path in written["files"].values():
        assert "postgres" not in Path(path).read_text(encoding="utf-8")


@pytest.mark.parametrize("sheet", ["actions", "candidates"])
def test_a_file_with_decisions_is_never_overwritten(desk, sheet):
    rows = desk.rows(sheet)
    desk.review()
    rows[1]["decision"] = "hmm"
    desk.save(rows, "utf-16", delimiter="\t").replace(desk.out / f"{sheet}.csv")
    before = {path: path.read_bytes() for path in desk.out.iterdir()}

    ran = desk.town.run("review", desk.plan_id, "--out", desk.out)

    assert ran.exit_code == 3
    assert f"{sheet}.csv holds a decision in row 3" in ran.stderr
    assert {path: path.read_bytes() for path in desk.out.iterdir()} == before


ADDITIONS = {
    "a column": lambda text: text.replace("status\r\n", "status,notes\r\n", 1),
    "a cell beyond the header": lambda text: text.replace("undecided\r\n", "undecided,rang them\r\n", 1),
    "a note in an empty cell": lambda text: text.replace(",,,", ",ask Ben,,", 1),
    "a title": lambda text: "For Monday\r\n" + text,
    "a last line": lambda text: text + "stopped here\r\n",
}


def test_a_file_to_which_anything_was_added_is_never_overwritten(desk):
    desk.review()
    path = desk.out / "actions.csv"
    written = path.read_bytes().decode()
    for addition, add in ADDITIONS.items():
        path.write_bytes(add(written).encode())

        ran = desk.town.run("review", desk.plan_id, "--out", desk.out)

        assert (ran.exit_code, "may hold someone's notes" in ran.stderr) == (3, True), addition
        assert path.read_bytes().decode() == add(written)


def test_a_file_that_was_only_saved_again_is_overwritten(desk):
    desk.save(desk.rows(), "utf-16", delimiter=";").replace(desk.out / "actions.csv")

    desk.review()

    assert (len(desk.rows()), len(list(desk.out.iterdir()))) == (8, 3)


def test_without_the_page_that_remembers_it_a_file_is_never_overwritten(desk):
    desk.review()
    (desk.out / "report.html").unlink()

    ran = desk.town.run("review", desk.plan_id, "--out", desk.out)

    assert (ran.exit_code, "may hold someone's notes" in ran.stderr) == (3, True)


def test_decisions_saved_while_the_review_is_being_written_survive(desk, monkeypatch):
    rows = desk.rows()
    rows[0]["decision"] = "yes"

    def save_meanwhile(*arguments):
        page_writer.write_page(*arguments)
        desk.save(rows).replace(desk.out / "actions.csv")

    monkeypatch.setattr(files, "write_page", save_meanwhile)

    assert desk.town.run("review", desk.plan_id, "--out", desk.out).exit_code == 3
    assert desk.rows()[0]["decision"] == "yes"
    assert len(list(desk.out.iterdir())) == 3


def test_wrong_calls_name_their_cause(desk):
    for arguments, words in [
        (["review", 999], "There is no plan 999"),
        (["review", desk.plan_id, "--out", desk.town.config / "sub"], "is no folder"),
        (["plan", "town", "--out", "somewhere"], "--out goes with --report-only"),
        (["approve", desk.plan_id, "--by", "tester", "--file", "absent.csv"], "absent.csv is no file"),
        (["approve", desk.plan_id, "--by", "tester", "--file", "x.csv", "--reject"], "leave --reject out"),
    ]:
        ran = desk.town.run(*arguments)
        assert (ran.exit_code, words in ran.stderr) == (2, True), ran


def test_a_report_shows_what_the_plan_then_does_and_records_nothing(desk, story):
    folder = Path(story.report["out"])

    def without_ids(rows):
        return [{**row, "row_key": "", "id": "", "plan_id": ""} for row in rows]

    assert story.recorded_by_report == []
    assert story.report["report_hash"] == story.plan["report_hash"]
    for sheet in ("actions", "candidates"):
        assert sorted(map(str, without_ids(desk.rows(sheet, folder)))) == sorted(
            map(str, without_ids(desk.rows(sheet)))
        )


def test_a_report_gives_every_inspected_row_its_protections_and_lists_what_is_held(desk, story):
    folder = Path(story.report["out"])
    protections = desk.rows("protections", folder)

    assert {int(row["noco_record_id"]) for row in protections} == set(story.leads.values())
    assert "commented on" in named(protections, "Kept Talking")["reasons"]
    assert "the lead has a comment" in named(desk.rows("held", folder), "Kept Talking")["reasons"]


def test_a_report_cannot_be_approved(desk, story):
    rows = [row | {"decision": "yes"} for row in desk.rows(folder=Path(story.report["out"]))]

    ran = desk.approve(desk.save(rows))

    assert (ran.exit_code, desk.decisions()) == (3, {})
    assert "report-only" in ran.stderr
