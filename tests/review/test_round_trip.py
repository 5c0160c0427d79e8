"""Decision files as scripts and spreadsheets give them back."""

import csv
import re
import zipfile

import openpyxl
import pytest

from osmleads.review import saved_sheets

SUSHI = "Café Łódź 東京 🍣"
WORDS = {"Blue Door": "Yes", "Old Mill": " no ", SUSHI: "x", "March 7": "TRUE"}
DECIDED = {"Blue Door": "approved", "Old Mill": "rejected", SUSHI: "approved", "March 7": "approved"}


@pytest.fixture
def rows(desk):
    return [row | {"decision": WORDS.get(row["name"], "")} for row in desk.rows()]


def as_excel_reads_it(cell):
    """Apostrophes go, and what looks like a number becomes one."""
    cell = cell.removeprefix("'")
    if re.fullmatch(r"\+?\d+", cell):
        return f"{int(cell):.5E}" if len(cell) > 10 else f"{int(cell)}.0"
    return "07-Mar" if cell == "March 7" else cell


def through_excel(rows):
    return [{column: as_excel_reads_it(cell) for column, cell in row.items()} for row in rows]


def rearranged(rows):
    kept = sorted((row for row in rows if row["decision"]), key=lambda row: row["name"])
    retitled = [{name.upper().replace("_", " "): row[name] for name in reversed(row)} for row in kept]
    return [row | {"My notes": "rang them;\nno answer"} for row in retitled]


def with_empty_rows(rows):
    return [each for row in rows for each in (row, dict.fromkeys(row, ""))]


SAVINGS = {
    "clean": lambda desk, rows: desk.save(rows, lineterminator="\n"),
    "european excel": lambda desk, rows: desk.save(through_excel(rows), "cp1252", "sep=;\r\n", delimiter=";"),
    "unicode text": lambda desk, rows: desk.save(rows, "utf-16", delimiter="\t"),
    "old mac": lambda desk, rows: desk.save(rows, "utf-8-sig", lineterminator="\r", quoting=csv.QUOTE_ALL),
    "titled": lambda desk, rows: desk.save(with_empty_rows(rows), title='"May, for Monday\n\n'),
    "sorted, filtered and moved": lambda desk, rows: desk.save(rearranged(rows)),
    "joined twice": lambda desk, rows: desk.save([*rows, {name: name for name in rows[0]}, *rows]),
}


def assert_refused(desk, ran, exit_code, words):
    assert (ran.exit_code, desk.decisions(), desk.resolutions()) == (exit_code, {}, {}), ran
    assert words in ran.stderr


@pytest.mark.parametrize("saving", SAVINGS)
def test_every_way_of_saving_gives_the_same_decisions(desk, rows, saving):
    ran = desk.approve(SAVINGS[saving](desk, rows))

    assert ran.exit_code == 0, ran
    assert (ran.json["approved"], ran.json["rejected"], ran.json["undecided"]) == (3, 1, 4)
    assert desk.decisions() == DECIDED


def test_a_script_that_overlooks_the_byte_order_mark_works_and_can_be_run_again(desk):
    desk.review()
    with (desk.out / "actions.csv").open(encoding="utf-8", newline="") as file:
        path = desk.save([row | {"decision": "approve"} for row in csv.DictReader(file)], "utf-8-sig")

    assert [desk.approve(path).json["approved"] for _ in range(2)] == [8, 8]


def test_a_workbook_gives_the_same_decisions(desk, rows, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet()
    typed = {"TRUE": True, "": None}
    for cells in [["A title"], [], list(rows[0]), *(row.values() for row in rows)]:
        sheet.append([float(cell) if cell.isdigit() else typed.get(cell, cell) for cell in cells])
    workbook.save(tmp_path / "decided.xlsx")

    assert desk.approve(tmp_path / "decided.xlsx").exit_code == 0
    assert desk.decisions() == DECIDED


def test_a_row_is_known_by_its_key_and_an_edited_value_changes_no_action(desk, rows):
    edited = [row | {"phone": "112", "changes": "phone: 112", "kind": "delete"} for row in rows]
    bare = [{"row_key": row["row_key"], "decision": row["decision"]} for row in rows]

    assert [desk.approve(desk.save(each)).json["approved"] for each in (edited, bare)] == [3, 3]
    assert desk.decisions() == DECIDED
    desk.review()
    assert "112" not in {row["phone"] for row in desk.rows()}


def test_columns_that_were_sorted_apart_from_the_rest_are_refused(desk, rows):
    def sorted_alone(rows, *columns):
        pairs = zip(rows, reversed(rows), strict=True)
        return desk.save([row | {column: other[column] for column in columns} for row, other in pairs])

    for columns in (["row_key"], ["row_key", "decision", "id"], ["name"], list(rows[0])[6:]):
        assert_refused(desk, desk.approve(sorted_alone(rows, *columns)), 3, "but the row_key of")
    # These two differ in nothing but their numbers.
    twins = [row | {"decision": "no"} for row in desk.rows("candidates") if row["kind"] == "collision"]
    assert_refused(desk, desk.resolve(sorted_alone(twins, "row_key")), 3, "but the row_key of")


def test_bad_rows_are_named_and_nothing_is_recorded(desk, rows):
    for last_row, exit_code, words in [
        (rows[0] | {"decision": "maybe\x1b[2J"}, 2, 'has the decision "maybe\\x1b[2j"'),
        (rows[1] | {"decision": "no"}, 2, "contradicts row 3"),
        (rows[1] | {"row_key": ""}, 3, "no row_key"),
        (rows[1] | {"row_key": "a2-12345678-0-0"}, 3, "run `osmleads review` again"),
        (rows[1] | {"row_key": rows[1]["row_key"][:-8] + "0badcafe"}, 3, "another sidecar"),
    ]:
        ran = desk.approve(desk.save([*rows, last_row]))

        assert_refused(desk, ran, exit_code, words)
        assert "Row 10 of" in ran.stderr


def test_broken_files_are_refused_in_a_sentence(desk, rows):
    path = desk.save(rows)
    whole = path.read_bytes()
    for content, exit_code, words in [
        (b"", 2, "has no header"),
        (b"id,decision\n1,yes\n", 2, "has no header"),
        (bytes(range(256)) * 50, 2, "has no header"),
        (b"PK\x03\x04 and no more", 2, "is damaged"),
        (whole.replace(b",kind,", b",decision,"), 2, "the column decision twice"),
        (whole.replace(b"undecided\r\n", b'undecided,"a note\r\n', 1), 2, "Row 2 of"),
        (whole[:-30], 3, "Row 9 of"),
    ]:
        path.write_bytes(content)

        assert_refused(desk, desk.approve(path), exit_code, words)


def test_another_plans_file_is_refused_though_it_has_the_same_actions(desk, rows):
    newer = desk.freeze()
    path = desk.save(rows)

    assert_refused(desk, desk.approve(path, newer), 3, f"belongs to plan {desk.plan_id}")
    assert_refused(desk, desk.approve(path), 3, "is superseded")


def test_a_million_rows_are_read_and_one_over_the_limit_is_refused(desk, rows):
    path = desk.save(rows)
    whole = path.read_bytes()
    assert saved_sheets.MAX_ROWS > 1_000_000

    path.write_bytes(b"\n" * (saved_sheets.MAX_ROWS - len(rows)) + whole)
    assert_refused(desk, desk.approve(path), 3, "is over 1,048,576 rows")

    path.write_bytes(whole + b"\n" * (saved_sheets.MAX_ROWS - len(rows) - 1))
    assert desk.approve(path).json["approved"] == 3


def test_size_is_refused_before_a_file_is_parsed(desk, tmp_path, monkeypatch):
    path = tmp_path / "large"
    with path.open("wb") as file:
        file.truncate(saved_sheets.MAX_BYTES + 1)
    assert_refused(desk, desk.approve(path), 3, "is over 1,000,000,000 bytes")

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "<row></row>" * (saved_sheets.MAX_ROWS + 1))
    assert_refused(desk, desk.approve(path), 3, "is over 1,048,576 rows")

    monkeypatch.setattr(saved_sheets, "MAX_BYTES", 1_000_000)
    assert_refused(desk, desk.approve(path), 3, "bytes when unpacked")


def decided_candidates(desk, word_for):
    return desk.save([row | {"decision": word_for(row)} for row in desk.rows("candidates")], delimiter=";")


def test_an_accepted_candidate_becomes_a_mapping(desk, story):
    words = {"suggested": "accept", "": "reject"}
    path = decided_candidates(desk, lambda row: words[row["suggested"]] if row["osm_id"] else "")

    assert [desk.resolve(path).json["mapped"] for _ in range(2)] == [2, 0]
    leads = story.leads
    assert desk.resolutions() == {
        leads["Miramar"]: "accepted",
        leads["Twin Peaks"]: "accepted",
        leads["twin"]: "rejected",
    }


def test_candidates_that_cannot_be_decided_so_are_refused_with_their_row(desk):
    ran = desk.resolve(decided_candidates(desk, lambda row: "no"))
    assert_refused(desk, ran, 3, "matches nothing")
    assert "Row 5 of" in ran.stderr

    ran = desk.resolve(decided_candidates(desk, lambda row: "yes" if row["osm_id"] else ""))
    assert_refused(desk, ran, 3, "choose one")


def test_each_command_points_to_the_other_for_its_file(desk, rows):
    assert_refused(desk, desk.resolve(desk.save(rows)), 2, "osmleads approve PLAN --file")
    assert_refused(
        desk, desk.approve(decided_candidates(desk, lambda row: "no")), 2, "osmleads resolve --file"
    )
