"""The served page in headless Chromium."""

import pytest

from benchmarks.served.running import served
from tests.serve.conftest import MARKUP
from tests.support.browsing import DESKTOP, PHONE
from tests.support.deciding import MANY_DELETES
from tests.support.open_rows import ask, ask_about

CAFES = "list?kind=create&pattern=cafe+(luxeillum)"


@pytest.mark.parametrize("size", [DESKTOP, PHONE | {"color_scheme": "dark"}], ids=["desk", "dark phone"])
def test_every_view_is_accessible_and_fits_the_screen(desk, sit_down, story, size):
    screen = sit_down(desk.town, "Ann", size)
    lead = story.leads["Miramar"]

    for address in (
        "",
        CAFES,
        "list?kind=delete&at=1",
        "list?kind=reused_id&at=1",
        "find?text=twin",
        f"story?text={lead}",
    ):
        assert screen.go(address).faults() + screen.jargon() == [], address
        assert screen.text("#notices") == ""
    for key in ("s", "Shift+A", "?"):
        screen.go(CAFES).press([key])
        assert screen.faults() + screen.jargon() == [], key
    screen.go("list?kind=collision&at=1").wait_for(".choices", "Select")
    assert screen.faults() + screen.jargon() == []
    assert all(f"With a {part}" in screen.go("").text(".new-leads") for part in ("contact", "city", "street"))


def test_a_candidate_is_decided_at_a_glance(desk, sit_down):
    weights = '[{"feature": "name", "says": "the names are alike", "value": 0.9, "weight": 4.25}]'
    desk.town.sql(
        "set session_replication_role = replica; update ledger.stored_candidate "
        f"""set evidence_json = evidence_json || '{{"weights": {weights}}}' where kind = 'match'"""
    )
    screen = sit_down(desk.town, "Ann")

    assert screen.go("list?kind=match").text(".weights li").split("\n") == ["the names are alike", "for"]

    screen.go("list?kind=remap").wait_for(".map text", MARKUP[:20])
    assert screen.text(".map b") == "30 m apart"
    assert screen.texts(".agrees td:first-child") == ["name", "trade"]

    screen.go("list?kind=reused_id").press("t")
    assert "Answered “New tenant” by Ann" in screen.text(".standing")


def test_a_collision_is_one_question_that_shows_what_each_row_alone_has(desk, sit_down, story):
    first, second = story.leads["Twin Peaks"], story.leads["twin"]
    desk.town.sql("""update raw.lead set "Email_Found" = true where id = %s""", [second])
    desk.town.sql("insert into raw.lead_comment values (%s, 2)", [first])
    screen = sit_down(desk.town, "Ann")

    screen.hit(".groups .entry", "Two rows for one business").wait_for(".choices", "Select")
    assert screen.texts(".only td")[1:3] == ["2 comments", "Email Found"]
    assert screen.text(".suggestion") == "Suggested: Choose this row, because this lead is the oldest."
    screen.press("r")
    assert (len(screen.texts(".line")), screen.text("th.chosen a"), screen.text("#notices")) == (
        1,
        f"lead {second}",
        "",
    )
    screen.press("ua")
    assert "has settled this" in screen.hit(".choices [aria-pressed=false]").text("#answers")
    screen.press("u")
    screen.hit(".choices [aria-pressed=false]").press("a")

    assert desk.town.sql("select noco_record_id, duplicate_of from ledger.duplicate_in_force") == [
        {"noco_record_id": first, "duplicate_of": second}
    ]


def test_suggested_duplicates_are_accepted_together_and_a_second_row_shows_the_first(desk, sit_down, story):
    holder = story.leads["Blue Door"]
    duplicate = {"kind": "duplicate", "proposed_outcome": None}
    with desk.town.workspace.connect() as connection:
        suggested = ask_about(connection, range(1000, 1015), **duplicate)
        ask_about(connection, [1015, 1016], is_suggested=False, **duplicate)
        ask(connection, [{"lead": 1017, "osm_id": 1}])
    screen = sit_down(desk.town, "Ann")

    screen.hit(".groups .entry", "have a lead already").hit("#accept-suggested").hit("dialog .primary")

    answered = desk.town.sql(
        "select id from ledger.stored_candidate where review_outcome = 'accepted' order by id"
    )
    assert ([row["id"] for row in answered], screen.text("#left")) == (suggested, "2 left")
    screen.go("list?kind=match").press(["End"])
    assert f"Duplicate of lead {holder}" in screen.text("#answers .yes")
    assert "Blue Door" in screen.text(".compared")
    assert any(link.endswith(f"rowId={holder}") for link in screen.links(".compared"))


def test_a_bulk_button_names_its_answer_and_leaves_a_row_of_another_list_alone(desk, sit_down):
    screen = sit_down(desk.town, "Ann").go("list?kind=reused_id")
    assert screen.text("#reject-all").startswith("All 1: Cannot tell")
    screen.go("list?kind=delete").press("r")

    screen.go(CAFES).press("u")
    assert screen.text("#detail h2") == "Gone Fishing"
    screen.hit("#accept-all").hit("dialog .primary")

    assert set(desk.decisions().values()) == {"approved"}
    assert "Gone Fishing" not in desk.decisions()


def test_each_number_on_the_home_page_is_the_length_of_its_list(desk, sit_down):
    [plan] = desk.town.sql("select summary_json from ledger.plan where id = %s", [desk.plan_id])
    cleanup = {"kind": "cleanup", "cleanup_profile": "luxeillum", "include_uncovered": False}
    desk.freeze(MANY_DELETES, kind="cleanup", summary=plan["summary_json"] | cleanup)
    screen = sit_down(desk.town, "Ann")
    titles, counts = (
        screen.texts(".groups .entry > span"),
        [int(text) for text in screen.texts(".groups .entry > b")],
    )
    waiting = sum(int(text) for text in screen.texts(".tile b")[:2])

    lengths = [screen.go().hit(".groups .entry", title).page.evaluate("view.rows.length") for title in titles]

    assert (lengths, sum(lengths)) == (counts, waiting)
    assert titles[-1].startswith("Clean-up:")
    assert "belong to a clean-up" in screen.text("#notices")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desk", "phone"])
def test_a_list_goes_on_after_a_new_plan(desk, sit_down, size):
    screen = sit_down(desk.town, "Ann", size).go(f"{CAFES}&at=1")
    first = screen.text("#detail h2")
    second = screen.hit("#answers .yes").text("#detail h2")
    desk.freeze()

    screen.hit("#answers .yes")
    assert ("A new plan has come in" in screen.text("#notices"), screen.text("#detail h2")) == (True, second)
    screen.hit("#answers .no")
    assert desk.decisions() == {first: "approved", second: "rejected"}

    screen.hit("#undo").hit("#undo")
    assert (desk.decisions(), screen.text("#detail h2")) == ({}, first)
    assert screen.page.is_enabled("#answers .yes")


def test_an_open_tab_goes_on_after_a_restart(desk, sit_down):
    screen = sit_down(desk.town, "Ann").go(CAFES)
    screen.server.terminate()
    screen.server.wait()
    screen.press("a")
    assert "does not answer" in screen.text("#notices")

    with served(desk.town.config, "--by", "Ann"):
        screen.press("a")

    assert (len(desk.decisions()), screen.text("#notices")) == (1, "")


def test_a_long_value_is_cut_and_hides_no_other(desk, sit_down):
    address = "https://example.org/" + "long/" * 60
    longer = f"""values_after || '{{"website": "{address}"}}' as values_after, values_before"""
    desk.freeze(
        f"select kind, noco_record_id, osm_type, osm_id, {longer}, reasons, evidence_json, fingerprint, "
        "undoes_action_id from ledger.action where kind = 'create' and plan_id = 1"
    )
    screen = sit_down(desk.town, "Ann", PHONE).go("list?kind=create&region=town")

    boxes = [value.bounding_box() for value in screen.page.locator("#line-0 .gist bdi").all()]

    assert len(boxes) > 1
    assert all(box["width"] > 20 and box["x"] + box["width"] <= PHONE["viewport"]["width"] for box in boxes)


def test_one_deliberate_act_accepts_one_delete(desk, sit_down):
    desk.freeze(MANY_DELETES)
    screen = sit_down(desk.town, "Ann").go("list?kind=delete")

    def accepted():
        return len(desk.town.sql("select from ledger.action_state where decision = 'approved'"))

    screen.page.dblclick("#answers .yes", delay=150)
    screen.settled().press(["Shift+A"])
    assert accepted() == 1
    for _ in range(4):
        screen.look()
        screen.page.keyboard.down("a")
        screen.settled()
    screen.page.keyboard.up("a")
    assert accepted() == 2
    screen.press("a")
    screen.look(180)
    screen.page.keyboard.press("a")
    screen.wait_for("#message", "Too quick")
    assert accepted() == 3

    screen.press("a" * 7)
    assert screen.text("#notices") == ""
    screen.press("a")
    assert "--allow-deletes 11" in screen.text("#notices")


def test_the_place_and_the_way_back_survive_a_reload(desk, sit_down):
    screen = sit_down(desk.town, "Ann").go(CAFES)
    screen.press("jjrj")
    name = screen.text("#detail h2")

    screen.page.reload()
    assert screen.settled().text("#detail h2") == name
    screen.press(["Shift+A", "Tab", "Enter"])
    assert len(desk.decisions()) == 40
    assert MARKUP not in desk.decisions()

    screen.page.reload()
    screen.settled().press("uu")
    assert desk.decisions() == {}


def test_two_reviewers_see_each_other_and_neither_overrules_unawares(desk, sit_down):
    ann, ben = (sit_down(desk.town, name).go(CAFES) for name in ("Ann", "Ben"))
    name = ann.text("#detail h2")
    # Ann's page hears nothing until she has decided.
    ann.page.route("**/api/rows?*", lambda route: route.abort())
    ben.press("r")

    ann.press("a")
    assert f"The change to {name} was rejected by Ben on 20" in ann.text("#notices")
    ann.page.unroute("**/api/rows?*")
    ann.wait_for(".standing", "Rejected by Ben")
    ann.press("a")
    assert desk.decisions() == {name: "rejected"}
    ann.press(["Tab", "Enter"])
    assert desk.decisions() == {name: "approved"}

    ben.press("u")
    assert "was approved by Ann" in ben.text("#notices")
    ann.press("u")
    assert desk.decisions() == {name: "rejected"}
    assert "taken back. Rejected by Ben" in ann.text("#message")
    ann.press("c")
    assert (ann.text("#dialog-title"), desk.decisions()) == ("Overrule this decision?", {name: "rejected"})


def test_after_a_refused_u_the_next_reverses_nothing_else(desk, sit_down):
    screen = sit_down(desk.town, "Ann").go(CAFES)
    screen.press("ra")
    decided = desk.decisions()
    desk.town.sql(
        "insert into ledger.write_journal (action_id, event) "
        "select action_id, 'applied' from ledger.action_decision where decision = 'approved'"
    )

    screen.press("uu")

    assert ("osmleads undo" in screen.text("#notices"), desk.decisions()) == (True, decided)
