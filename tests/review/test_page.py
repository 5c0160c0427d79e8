"""report.html in headless Chromium."""

import shlex
import time

import pytest

from osmleads.cli import main
from osmleads.planning.freezing import freeze_plan
from osmleads.planning.summary import empty_summary
from osmleads.planning.summary_text import describe_plan
from osmleads.review import page_writer
from tests.support.browsing import PHONE, Screen
from tests.support.deciding import MANY_DELETES


@pytest.fixture
def blank_screen(browser):
    """Fails the test if the page has an error, breaks its own policy, or asks the network for anything."""
    troubles = []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
        page.on("request", lambda request: request.url.startswith("http") and troubles.append(request.url))
        yield Screen(page)
    assert troubles == []


@pytest.fixture
def screen(blank_screen, desk):
    return blank_screen.open(desk.review()["files"]["report"])


def test_the_page_explains_the_plan_and_each_kind_of_row(screen, story):
    charts = {
        "Where changes fall",
        "On the map over time",
        "How leads were matched",
        "Why leads would never be deleted",
        "Held back",
    }
    assert charts <= set(screen.texts(".card h2"))
    assert "commented on" in screen.text("#overview")
    assert "OpenStreetMap contributors" in screen.text("footer")

    screen.tab("Deletes")
    assert len(screen.texts(".checks .passed")) == 12
    assert screen.texts(".timeline .missing time") == ["2026-02-01", "2026-04-01"]
    assert "off the map for 90 days, in 2 monthly maps" in screen.text(".timeline")
    lead, place = screen.links(".places")
    assert lead.endswith(f"/{story.town.table.table_id}?rowId={story.leads['Gone Fishing']}")
    assert place == "https://www.openstreetmap.org/node/4"

    screen.tab("Updates")
    assert screen.texts("#groups button > span:first-child") == [
        "All",
        "phone changed",
        "website reformatted",
    ]
    assert screen.texts("#detail del, #detail ins") == ["00 00", "11 11"]

    screen.tab("Pairs")
    screen.search("miramar")
    assert screen.texts(".agrees td:first-child") == ["name", "trade"]
    assert "The lead follows this map entry" in screen.text("#answers")
    for tab in ("Overview", "Deletes", "Updates", "New leads", "Pairs", "Unmatched"):
        screen.tab(tab)
        assert screen.jargon() == [], tab


def test_the_page_shows_the_ledgers_decisions_and_takes_none(screen, desk):
    desk.decide("Blue Door", "--reject")
    desk.decide("Quay Side")
    screen.tab("Updates")
    desk.review()
    screen.page.reload()

    assert "Rejected by Ben on" in screen.text(".standing")
    screen.page.select_option("#filter", "undecided")
    screen.press(["a", "Shift+A"])
    assert screen.texts(".line .name") == ["Old Mill"]
    assert screen.text("#progress") == "1 accepted · 1 rejected · 9 undecided"


def test_the_pages_commands_run_in_its_folder_once_they_have_a_name(screen, desk, monkeypatch):
    monkeypatch.chdir(desk.out)
    serving, *reading = screen.texts(".command pre")

    assert serving.endswith("serve --by NAME")
    assert [main(shlex.split(line)[1:]) for line in reading] == [2, 2]
    assert [main(shlex.split(line.replace("NAME", "Ann"))[1:]) for line in reading] == [0, 0]


def test_the_overview_shows_the_coverage(blank_screen, desk, story):
    limit = {"reason": "nothing matches", "leads": 1, "remedy": "Load an `older` extract."}
    coverage = {"osm_leads": 2000, "kept_current": 1999, "limits": [limit]}
    plan_id = desk.freeze(summary=story.plan | {"coverage": coverage, "questions": 2, "findings": 5})

    shown = " ".join(blank_screen.open(desk.review(plan_id)["files"]["report"]).text("#overview").split())

    for words in (
        "Kept current: 99.9%",
        "nothing matches 1 Load an older extract.",
        "2 questions · 5 optional",
    ):
        assert words in shown


def test_findings_are_marked_come_after_the_questions_and_wait_for_nobody(blank_screen, desk):
    earlier = desk.rows("candidates")
    desk.town.sql("update ledger.stored_candidate set is_question = (kind <> 'collision')")

    screen = blank_screen.open(desk.review()["files"]["report"])
    screen.tab("Pairs")

    assert [row["priority"] for row in desk.rows("candidates")] == ["question", "finding", "finding", ""]
    groups = screen.texts("#groups button > span:first-child")
    assert [group.startswith("Optional: ") for group in groups[1:]] == [False, True]
    assert desk.town.must("status")["regions"]["town"]["open_questions"] == {"remap": 1}
    assert desk.resolve(desk.save(earlier)).exit_code == 0


def test_lead_text_stays_text(screen):
    screen.tab("New leads")
    screen.search("onerror")

    assert screen.text("#detail h2") == "</script><img src=x onerror=document.title=1><!--"
    assert screen.page.locator("img").count() == 0
    assert screen.page.title().startswith("Plan ")
    assert screen.links("#detail") == ["https://www.openstreetmap.org/node/12"]


def test_the_page_says_when_it_shows_only_a_part(blank_screen, desk, monkeypatch):
    monkeypatch.setattr(page_writer, "MAX_ACTIONS", 5)

    screen = blank_screen.open(desk.review()["files"]["report"])

    assert "only the first 5 of 8 actions" in screen.text("#notices")
    assert len(desk.rows()) == 8


def test_a_report_only_build_can_be_searched(blank_screen, story):
    screen = blank_screen.open(story.report["files"]["report"])
    screen.tab("New leads")
    screen.search("cafe lodz 東京")

    assert "Report only" in screen.text("#notices")
    assert screen.texts(".line .name") == ["Café Łódź 東京 🍣"]


def test_a_long_undo_plan_draws_only_the_rows_in_sight(blank_screen, desk):
    restores = """
        select 'restore' as kind, n as noco_record_id, osm_type, n as osm_id,
            values_after as values_before,
            values_before || '{"website": "javascript:document.title=1"}' as values_after, reasons,
            jsonb_build_object('name', 'Inn ' || n) as evidence_json, md5(n::text) as fingerprint,
            id as undoes_action_id
        from ledger.action cross join generate_series(1, 2500) as n where kind = 'delete'
    """
    left = [{"action_id": 2, "kind": "refresh", "noco_record_id": 1, "reason": "written_again", "detail": ""}]
    workspace = desk.town.workspace
    with workspace.connect() as connection, connection.transaction():
        summary = empty_summary(connection, "town", "undo") | {"left": left}
        undo = {"region": "town", "kind": "undo", "undoes_plan_id": desk.plan_id, "summary": summary}
        plan_id = freeze_plan(connection, workspace, actions_query=restores, **undo)["plan_id"]

    screen = blank_screen.open(desk.review(plan_id)["files"]["report"])
    assert "written again" in screen.text("#overview")
    assert f"reverses what plan {desk.plan_id} wrote" in screen.text("#notices")
    screen.tab("Restores")
    screen.press(["End"])

    assert screen.texts(".line .name")[-1] == "Inn 2500"
    assert len(screen.texts(".line")) < 40
    assert "javascript:" in screen.text("#detail")
    assert len(screen.links("#detail")) == 2
    rows = [row | {"decision": "x", "id": f"{int(row['id']):,.2f}"} for row in desk.rows()]
    assert desk.approve(desk.save(rows), plan_id).json["approved"] == 2500


def test_an_undo_dates_its_deletes_by_the_plan_that_it_undoes(blank_screen, desk):
    desk.town.sql(
        "insert into ledger.write_journal (action_id, event, recorded_at) "
        "select min(id), 'applied', '2026-05-17' from ledger.action where kind = 'create'"
    )
    plan_id = desk.freeze("select * from ledger.action where kind = 'delete'", kind="undo", undoes_plan_id=1)

    screen = blank_screen.open(desk.review(plan_id)["files"]["report"])
    screen.tab("Deletes")

    assert screen.texts(".timeline li")[0] == "2026-05-17added by plan 1"
    assert "2026-04-01" not in screen.text("body")


def test_the_page_says_what_became_of_the_plan(blank_screen, desk):
    desk.decide("Gone Fishing")
    desk.decide("Old Mill")
    desk.town.sql("""
        insert into ledger.write_journal (action_id, event, reason)
        select action_id, case kind when 'delete' then 'skipped' else 'applied' end, 'commented'
        from ledger.action_state where decision = 'approved'
    """)
    screen = blank_screen.open(desk.review()["files"]["report"])
    assert screen.text(".tile.refresh").split("\n") == ["2", "to update · 1 written"]
    screen.tab("Deletes")
    assert "not written, because someone has commented" in screen.text("#detail .note")
    assert screen.texts(".checks") == []

    screen.page.clock.set_fixed_time(time.time() + 15 * 86400)
    screen.page.reload()
    assert "is over 14 days old" in screen.text("#notices")

    *_, newest = [desk.freeze("select * from ledger.action where false") for _ in range(2)]
    desk.review()
    screen.page.reload()
    assert f"superseded by plan {newest}" in screen.text("#notices")
    assert (
        f"superseded by plan {newest}" in desk.town.run("approve", 1, "--by", "A", "--kind", "create").stderr
    )


def test_a_clean_ups_report_names_the_command_with_its_profile(blank_screen, desk, story):
    summary = story.plan | {"kind": "cleanup", "cleanup_profile": "luxeillum", "include_uncovered": True}
    plan_id = desk.freeze(kind="cleanup", summary=summary)
    blank_screen.page.clock.set_fixed_time(time.time() + 15 * 86400)

    screen = blank_screen.open(desk.review(plan_id)["files"]["report"])

    again = "plan town --cleanup luxeillum --include-uncovered"
    assert again in screen.text("#notices")
    assert describe_plan(summary | {"plan_id": None}).endswith(again)


def test_the_page_warns_of_the_limit_on_deletes_and_opens_each_row_at_its_top(blank_screen, desk):
    desk.town.approve(plan_id := desk.freeze(MANY_DELETES), "delete")
    screen = blank_screen.open(desk.review(plan_id)["files"]["report"])
    assert "--allow-deletes 12" in screen.text("#notices")

    screen.page.set_viewport_size({"width": 1200, "height": 400})
    screen.tab("Deletes")
    assert screen.page.evaluate("detail.scrollTop = 99, detail.scrollTop") == 99
    screen.press("j")
    assert screen.page.evaluate("detail.scrollTop") == 0


def test_on_a_phone_everything_can_be_read_and_reached(browser, desk):
    name = "مطعم " + "الشرق الأوسط " * 12
    renamed = f"jsonb_set(evidence_json, '{{name}}', '\"{name}\"') as evidence_json"
    plan_id = desk.freeze(MANY_DELETES.replace("evidence_json", renamed))
    with browser.new_context(**PHONE) as context:
        screen = Screen(context.new_page()).open(desk.review(plan_id)["files"]["report"])
        assert screen.faults() == []
        screen.tab("Deletes")
        assert screen.faults() == []
        assert screen.box("#list")["height"] > 280
        first_letter = screen.page.evaluate(_FIRST_LETTER)
        assert 0 < first_letter["left"] < first_letter["right"] <= PHONE["viewport"]["width"]

        screen.page.tap(".line")
        assert screen.faults() == []


_FIRST_LETTER = """() => {
    const range = new Range(), text = document.querySelector(".line .name bdi").firstChild;
    range.setStart(text, 0);
    range.setEnd(text, 1);
    return range.getBoundingClientRect().toJSON();
}"""
