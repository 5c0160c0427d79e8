"""The served page in headless Chromium."""

import pytest

from tests.serve.conftest import MARKUP
from tests.support.browsing import DESKTOP, PHONE
from tests.support.deciding import MANY_DELETES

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
        assert screen.go(address).faults() == [], address
        assert screen.text("#notices") == ""
    screen.go(CAFES).press("s")
    assert screen.faults() == []
    assert all(f"With a {part}" in screen.go("").text(".new-leads") for part in ("contact", "city", "street"))


def test_a_candidate_is_decided_at_a_glance(desk, sit_down):
    weights = '[{"feature": "name", "says": "the names are alike", "value": 0.9, "weight": 4.25}]'
    desk.town.sql(
        "set session_replication_role = replica; update ledger.stored_candidate "
        f"""set evidence_json = evidence_json || '{{"weights": {weights}}}' where kind = 'match'"""
    )
    screen = sit_down(desk.town, "Ann")

    assert screen.go("list?kind=match").text(".weights li").split("\n") == ["the names are alike", "+4.3"]

    screen.go("list?kind=remap").wait_for(".map text", MARKUP[:20])
    assert screen.text(".map b") == "30 m apart"
    assert screen.texts(".agrees td:first-child") == ["name", "category"]

    screen.go("list?kind=reused_id").press("t")
    assert "Answered with a new tenant by Ann" in screen.text(".standing")

    screen.go("list?kind=collision").press("aj")
    assert "has settled this" in screen.text("#answers")
    screen.press("u")
    assert screen.texts(".line .mark.yes") == []
    screen.press("ja")
    assert screen.texts(".line:nth-child(2) .mark.yes") == [""]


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
    assert f"The create of {name} was rejected by Ben on 20" in ann.text("#notices")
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
