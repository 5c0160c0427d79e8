"""report.html in headless Chromium."""

from pathlib import Path

import pytest

from osmleads.planning.freezing import freeze_plan
from osmleads.planning.summary import empty_summary
from osmleads.review import page_writer


class Screen:
    def __init__(self, page):
        self.page = page

    def open(self, path):
        self.page.goto(Path(path).as_uri())
        return self

    def tab(self, title):
        self.page.locator("#tabs button", has_text=title).click()

    def press(self, keys):
        for key in keys:
            self.page.keyboard.press(key)

    def search(self, words):
        self.page.fill("#search", words)
        self.page.keyboard.press("Enter")

    def text(self, selector):
        return self.page.inner_text(selector)

    def texts(self, selector):
        return self.page.locator(selector).all_inner_texts()

    def links(self, selector):
        return self.page.eval_on_selector_all(f"{selector} a", "links => links.map((link) => link.href)")

    def download(self):
        with self.page.expect_download() as download:
            self.page.click("#download")
        return download.value.path()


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
        "Presence over time",
        "Mappings by rank",
        "Protection reasons",
        "Held back",
    }
    assert charts <= set(screen.texts(".card h2"))
    assert "commented on" in screen.text("#overview")
    assert "OpenStreetMap contributors" in screen.text("footer")

    screen.tab("Deletes")
    assert len(screen.texts(".checks .passed")) == 12
    assert screen.texts(".timeline .missing time") == ["2026-02-01", "2026-04-01"]
    assert "2 counted snapshots, 90 days" in screen.text(".timeline")
    lead, place = screen.links(".places")
    assert lead.endswith(f"/{story.town.table.table_id}?rowId={story.leads['Gone Fishing']}")
    assert place == "https://www.openstreetmap.org/node/4"

    screen.tab("Refreshes")
    assert screen.texts("#groups button > span:first-child") == [
        "All",
        "phone changed",
        "website reformatted",
    ]
    assert screen.texts("#detail del, #detail ins") == ["00 00", "11 11"]

    screen.tab("Candidates")
    screen.search("miramar")
    assert screen.texts(".agrees td:first-child") == ["name", "category"]
    assert "the lead is mapped to the new object" in screen.text(".outcomes")


def test_decisions_survive_a_reload_and_download_as_a_file_for_both_commands(screen, desk, story):
    screen.tab("Refreshes")
    screen.press(["]", "r", "Shift+A"])
    screen.tab("Creates")
    screen.search("cafe 東京")
    screen.press("a")
    screen.search("7-11")
    screen.press("au")
    screen.tab("Candidates")
    screen.search("miramar")
    screen.press("a")

    screen.page.reload()
    assert screen.text("#progress") == "3 accepted · 1 rejected · 7 undecided"
    screen.tab("Refreshes")
    screen.page.select_option("#filter", "undecided")
    assert screen.texts(".line .name") == ["Old Mill"]
    path = screen.download()

    assert desk.approve(path).exit_code == desk.resolve(path).exit_code == 0
    assert desk.decisions() == {
        "Blue Door": "rejected",
        "Quay Side": "approved",
        "Café Łódź 東京 🍣": "approved",
    }
    assert desk.resolutions() == {story.leads["Miramar"]: "accepted"}

    desk.town.must("approve", desk.plan_id, "--by", "someone else", "--kind", "refresh", "--reject")
    desk.review()
    screen.page.reload()
    assert screen.text("#progress") == "1 accepted · 3 rejected · 6 undecided"


def test_deletes_need_a_second_word_and_rivals_cannot_both_be_accepted(screen):
    screen.tab("Deletes")
    screen.press(["Shift+A", "Enter"])
    assert screen.text("#progress").startswith("0 accepted")
    screen.press(["Shift+A"])
    screen.page.click("dialog .primary")
    assert screen.text("#progress").startswith("1 accepted")

    screen.tab("Candidates")
    screen.search("twin")
    screen.press("aa")
    assert screen.text("#progress").startswith("2 accepted")
    assert "is accepted for the same lead or object" in screen.text("#message")


def test_lead_text_stays_text(screen):
    screen.tab("Creates")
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


def test_a_report_can_be_read_but_not_decided(blank_screen, story):
    screen = blank_screen.open(story.report["files"]["report"])
    screen.tab("Creates")
    screen.press(["a", "Shift+A"])

    assert "Report only" in screen.text("#notices")
    assert len(screen.texts(".line")) == 4
    assert screen.texts(".mark.yes") == []


def test_a_long_undo_plan_draws_only_the_rows_in_sight(blank_screen, desk):
    restores = """
        select 'restore' as kind, n as noco_record_id, osm_type, osm_id, values_after as values_before,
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
    screen.tab("Restores")
    screen.press(["End", "r", "Shift+A"])

    assert screen.texts(".line .name")[-1] == "Inn 2500"
    assert len(screen.texts(".line")) < 40
    assert "javascript:" in screen.text("#detail")
    assert len(screen.links("#detail")) == 2
    assert desk.approve(screen.download(), plan_id).json["approved"] == 2499
