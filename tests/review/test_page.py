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
    assert "The lead is mapped to the new object" in screen.text(".outcomes")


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
    screen.search("")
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


@pytest.fixture
def downloads(browser, screen, tmp_path):
    """Saves into a real folder, under the names that Chromium gives. Checks that the page names that file."""
    folder = tmp_path / "Downloads"
    folder.mkdir()
    target = screen.page.context.new_cdp_session(screen.page).send("Target.getTargetInfo")["targetInfo"]
    browser.new_browser_cdp_session().send(
        "Browser.setDownloadBehavior",
        {"behavior": "allow", "downloadPath": str(folder), "browserContextId": target["browserContextId"]},
    )

    def download(name=""):
        before = set(folder.glob("*.csv"))
        screen.press("d")
        deadline = time.monotonic() + 30
        while not (saved := {path for path in folder.glob("*.csv") if path.stat().st_size} - before):
            assert time.monotonic() < deadline, "No new file was saved"
            screen.page.wait_for_timeout(20)
        assert saved == {folder / screen.text("dialog h2").split()[-1]}
        screen.page.fill("dialog input", name)
        download.command = screen.text("dialog pre")
        screen.press(["Escape"])
        return saved.pop()

    return download


def choose(screen, tab, name, key):
    screen.tab(tab)
    screen.search(name)
    screen.press(key)


@pytest.mark.parametrize("first_is_read", [False, True])
def test_each_download_has_its_own_name_and_outdates_the_one_before(screen, desk, downloads, first_is_read):
    choose(screen, "Deletes", "gone", "a")
    first = downloads()
    if first_is_read:
        assert desk.approve(first).exit_code == 0
    screen.page.reload()
    screen.press("r")

    assert desk.approve(downloads()).exit_code == 0
    outdated = desk.approve(first)

    assert (outdated.exit_code, "download 2 was read by tester on" in outdated.stderr) == (3, True)
    assert desk.decisions() == {"Gone Fishing": "rejected"}


def test_an_open_page_does_not_overturn_a_colleagues_rejection(screen, desk, downloads):
    choose(screen, "Deletes", "gone", "a")
    desk.approve(downloads())
    desk.decide("Gone Fishing", "--reject")
    choose(screen, "Refreshes", "old mill", "a")

    ran = desk.approve(downloads())
    assert (ran.exit_code, "was rejected by Ben on" in ran.stderr) == (3, True)

    desk.review()
    screen.page.reload()
    assert "Gone Fishing: you had accepted its delete. It was rejected by Ben" in screen.text("#notices")
    assert desk.approve(downloads()).exit_code == 0
    assert desk.decisions() == {"Gone Fishing": "rejected", "Old Mill": "approved"}


def test_a_page_takes_back_its_own_no_but_not_a_colleagues_that_it_repeated(screen, desk, downloads):
    desk.decide("Gone Fishing", "--reject")
    choose(screen, "Deletes", "gone", "r")
    choose(screen, "Refreshes", "old mill", "r")
    desk.approve(downloads())

    screen.press("a")
    assert desk.approve(downloads()).json["taken_back"] == 1
    choose(screen, "Deletes", "gone", "a")
    assert "was rejected by Ben on" in desk.approve(downloads()).stderr


@pytest.mark.parametrize("approved_in", ["the page", "the terminal"])
def test_the_reject_of_an_approved_delete_survives_a_new_review(screen, desk, downloads, approved_in):
    if approved_in == "the page":
        choose(screen, "Deletes", "gone", "a")
        desk.approve(downloads())
    else:
        desk.decide("Gone Fishing")
        screen.open(desk.review()["files"]["report"])
    choose(screen, "Deletes", "gone", "r")

    desk.review()
    screen.page.reload()

    assert desk.approve(downloads()).exit_code == 0
    assert desk.decisions() == {"Gone Fishing": "rejected"}


def test_the_pages_command_is_refused_until_it_has_a_name(screen, desk, downloads, monkeypatch):
    choose(screen, "Deletes", "gone", "a")
    monkeypatch.chdir(downloads().parent)

    exit_code = main(shlex.split(downloads.command.splitlines()[0])[1:])

    assert (exit_code, desk.decisions()) == (2, {})


@pytest.mark.parametrize("folder", ["Downloads", "."])
def test_the_pages_commands_run_from_the_download_folder_and_from_the_settings(
    screen, desk, downloads, monkeypatch, folder
):
    choose(screen, "Deletes", "gone", "a")
    choose(screen, "Candidates", "miramar", "a")
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: desk.town.folder / "Downloads")
    monkeypatch.chdir(desk.town.folder / folder)
    downloads(name="Ann O'Hara")

    commands = [shlex.split(line)[1:] for line in downloads.command.splitlines()]

    assert [words[2] for words in commands] == ["approve", "resolve", "apply", "plan"]
    assert [main(words) for words in commands[:2]] == [0, 0]
    assert desk.town.sql("select decided_by from ledger.action_decision") == [{"decided_by": "Ann O'Hara"}]


def test_one_deliberate_act_accepts_one_delete(blank_screen, desk):
    plan_id = desk.freeze(MANY_DELETES)
    screen = blank_screen.open(desk.review(plan_id)["files"]["report"])
    screen.tab("Deletes")

    screen.page.dblclick("#answers button.yes")
    assert screen.text("#progress").startswith("1 accepted")
    for _ in range(4):
        screen.page.keyboard.down("a")
    screen.page.keyboard.up("a")
    assert screen.text("#progress").startswith("2 accepted")
    screen.press("aa")
    assert screen.text("#progress").startswith("4 accepted")


def test_the_place_survives_a_reload(screen):
    screen.tab("Refreshes")
    screen.press("]a")

    screen.page.reload()
    assert screen.text("#detail h2") == "Quay Side"
    screen.press(["Shift+A"])
    assert screen.text("#progress").startswith("2 accepted")

    screen.tab("Creates")
    screen.search("7-11")
    screen.page.reload()
    screen.press(["Shift+A"])
    assert screen.text("#progress").startswith("3 accepted")


def test_the_overview_shows_the_coverage_if_the_plan_has_one(blank_screen, desk, story):
    limit = {
        "rule": "no_match",
        "reason": "nothing matches",
        "leads": 1,
        "remedy": "Load an `older` extract.",
    }
    coverage = {"osm_leads": 2000, "kept_current": 1999, "limits": [limit]}
    old = {
        key: value for key, value in story.plan.items() if key not in ("coverage", "questions", "findings")
    }

    def overview(summary):
        plan_id = desk.freeze(f"select * from ledger.action where plan_id = {desk.plan_id}", summary=summary)
        return " ".join(blank_screen.open(desk.review(plan_id)["files"]["report"]).text("#overview").split())

    shown = overview(old | {"coverage": coverage, "questions": 2, "findings": 5})
    for words in (
        "Kept current: 99.9%",
        "nothing matches 1 Load an older extract.",
        "2 questions",
        "5 findings",
    ):
        assert words in shown
    assert "3 candidates to resolve" in (shown := overview(old))
    assert "Kept current" not in shown


def test_findings_are_marked_come_after_the_questions_and_wait_for_nobody(blank_screen, desk):
    earlier = desk.rows("candidates")
    # As in a row of the first release, null is a question.
    desk.town.sql("update ledger.adoption_candidate set is_question = nullif(kind <> 'collision', true)")

    screen = blank_screen.open(desk.review()["files"]["report"])
    screen.tab("Candidates")

    assert [row["priority"] for row in desk.rows("candidates")] == ["question", "finding", "finding", ""]
    groups = screen.texts("#groups button > span:first-child")
    assert [group.startswith("finding: ") for group in groups[1:]] == [False, True, True]
    assert desk.town.must("status")["regions"]["town"]["open_questions"] == {"remap": 1}
    assert desk.resolve(desk.save(earlier)).exit_code == 0


def test_a_reused_id_names_the_third_answer(blank_screen, desk):
    desk.town.sql(
        "set session_replication_role = replica; "
        "update ledger.adoption_candidate set kind = 'reused_id' where kind = 'remap'"
    )
    [candidate] = [row for row in desk.rows("candidates") if row["kind"] == "reused_id"]

    screen = blank_screen.open(desk.out / "report.html")
    choose(screen, "Candidates", "miramar", "t")

    assert f"resolve --by NAME --replaced {candidate['id']}" in screen.text("dialog pre")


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
    assert f"undoes plan {desk.plan_id}" in screen.text("#notices")
    assert f"apply {plan_id}" in screen.text("#notices")
    screen.tab("Restores")
    screen.press(["End", "r", "Shift+A"])

    assert screen.texts(".line .name")[-1] == "Inn 2500"
    assert len(screen.texts(".line")) < 40
    assert "javascript:" in screen.text("#detail")
    assert len(screen.links("#detail")) == 2
    assert desk.approve(screen.download(), plan_id).json["approved"] == 2499


def test_an_undo_dates_its_deletes_by_the_plan_that_it_undoes(blank_screen, desk):
    desk.town.sql(
        "insert into ledger.write_journal (action_id, event, recorded_at) "
        "select min(id), 'applied', '2026-05-17' from ledger.action where kind = 'create'"
    )
    plan_id = desk.freeze("select * from ledger.action where kind = 'delete'", kind="undo", undoes_plan_id=1)

    screen = blank_screen.open(desk.review(plan_id)["files"]["report"])
    screen.tab("Deletes")

    assert screen.texts(".timeline li")[0] == "2026-05-17created by plan 1"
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
    assert screen.text(".tile.refresh").split("\n") == ["2", "to refresh · 1 applied"]
    screen.tab("Deletes")
    assert "did not write this: someone has commented" in screen.text("#detail .note")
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
    screen = blank_screen.open(desk.review(desk.freeze(MANY_DELETES))["files"]["report"])
    screen.page.set_viewport_size({"width": 1200, "height": 400})
    screen.tab("Deletes")
    screen.press("a" * 10)
    assert "--allow-deletes" not in screen.text("#notices")

    assert screen.page.evaluate("detail.scrollTop = 99, detail.scrollTop") == 99
    screen.press("a")

    assert "--allow-deletes 11" in screen.text("#notices")
    assert screen.page.evaluate("detail.scrollTop") == 0


def test_on_a_phone_everything_can_be_read_reached_and_taken_back(browser, desk):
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
        screen.page.tap("#answers .yes")
        assert screen.faults() == []
        assert screen.box("#message")["width"] > 200
        screen.page.tap("#download")
        assert screen.faults() == []
        screen.page.tap("dialog .buttons button")
        screen.page.tap("#undo")
        assert screen.texts(".mark.yes") == []


_FIRST_LETTER = """() => {
    const range = new Range(), text = document.querySelector(".line .name bdi").firstChild;
    range.setStart(text, 0);
    range.setEnd(text, 1);
    return range.getBoundingClientRect().toJSON();
}"""
