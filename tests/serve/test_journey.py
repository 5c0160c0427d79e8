"""From a fresh plan to written leads, with no command but `apply`."""

import shlex

import pytest

from osmleads.cli import main
from tests.support.browsing import DESKTOP, PHONE

pytestmark = pytest.mark.usefixtures("replaying_programs")


def freshly_planned(town):
    leads = {
        name: town.scraped_lead(town.add(key, name=name, phone=f"+377 93 25 00 0{key[1]}"))
        for key, name in {"n1": "Blue Door", "n2": "Gone Fishing", "n3": "Miramar", "n6": "Lantern"}.items()
    }
    town.load("2026-01-01")
    town.retag("n1", phone="+377 93 25 11 11")
    town.retag("n6", phone="+377 93 25 66 66")
    town.add("w3", name="Miramar", near="n3", phone="+377 93 25 00 03", website="https://miramar.example/")
    town.remove("n2", "n3")
    town.add("n4", name="Old Mill")
    town.add("n5", name="Quay Side")
    town.load("2026-02-01")
    town.month("2026-04-01")
    return leads


def open_row(screen, question, name):
    screen.hit("h1 a") if screen.page.is_visible("h1 a") else screen.hit("#to-list").hit("h1 a")
    return screen.hit(".groups .entry", question).hit(".line", name)


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desk", "phone"])
def test_a_new_reviewer_carries_a_plan_into_nocodb(noco_town, sit_down, size):
    town, leads = noco_town, freshly_planned(noco_town)
    screen = sit_down(town, "Ann", size)
    assert "osmleads compares your lead table" in screen.text("#overview")

    open_row(screen, "new leads", "Old Mill").hit("#answers .yes").hit("#answers .yes").hit("#undo")
    assert screen.text("#message") == "Quay Side: taken back. It is undecided again."
    screen.hit("#answers .no").hit(".reopen").hit("#answers .no").hit("#notices a")
    assert screen.text("#message") == ""
    open_row(screen, "Delete", "Gone Fishing").hit("#answers .yes")
    open_row(screen, "moved", "Miramar").hit("#answers .yes").hit("#notices a")

    screen.hit("button", "Plan town again").wait_for("#planning", "Planning town")
    assert screen.faults() + screen.jargon() == []
    screen.wait_for("#message", "The new plan is ready", seconds=300)
    assert screen.texts("button.plan") == []
    screen.hit(".groups .entry", "up to date").hit("#accept-all").hit("dialog .primary").hit("#notices a")
    screen.hit(".tile.approved")
    assert sorted(screen.texts(".line .name")) == [
        "Blue Door",
        "Gone Fishing",
        "Lantern",
        "Miramar",
        "Old Mill",
    ]

    town.table.person.update(leads["Lantern"], phone="ask for Lea")
    [applying] = screen.go().texts(".next pre")
    main(shlex.split(applying)[1:])

    assert {row["name"]: (row["phone"] or None, row["website"] or None) for row in town.table.rows()} == {
        "Blue Door": ("+377 93 25 11 11", None),
        "Lantern": ("ask for Lea", None),
        "Miramar": ("+377 93 25 00 03", "https://miramar.example/"),
        "Old Mill": (None, None),
    }
    assert "4written so far" in screen.go().page.text_content(".tiles")
    assert screen.text(".skips li").startswith("1 because")
    assert screen.texts("button.plan") == ["Plan town again"]
    assert screen.faults() + screen.jargon() == []
    screen.hit(".tile.skipped").hit(".line", "Lantern")
    assert "It was not written, because" in screen.text("#detail")
    assert "Nothing is written" in screen.text("#answers .yes")
