"""Samples and narrowing down, in headless Chromium."""

import re

import pytest

from osmleads.sampling import progress, samples
from tests.support.browsing import DESKTOP, PHONE, jargon_in
from tests.support.open_rows import propose

CREATES = "list?kind=create&purpose=usual"
both_sizes = pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])

_OWN_WORDS = """() => [...document.querySelectorAll("#sampling, dialog[open], #title h2")].map((part) => {
    const copy = part.cloneNode(true);
    for (const each of copy.querySelectorAll("code")) each.remove();
    return copy.textContent;
})"""


def looks_right(screen):
    assert jargon_in(screen.page.evaluate(_OWN_WORDS)) == []
    assert screen.faults() == []


def click(screen, selector, text=None):
    screen.look()
    screen.page.locator(selector, has_text=text).first.click()
    screen.page.evaluate("new Promise((done) => setTimeout(done))")
    return screen.settled()


def figures(text):
    return [int(each) for each in re.findall(r"\d+", text)]


def draw(screen):
    click(screen, "#sampling button", "Decide on a sample")
    click(screen, "dialog .yes")
    screen.wait_for("#sampling", "to go")
    return screen.settled()


def approve_until_offered(screen, town):
    """Ann gives the first answer, and Ben the others without a browser. Gives their number."""
    click(screen, "#answers .yes")
    with town.workspace.connect() as connection:
        sample = progress.samples(connection)[0]
        while sample.state != "offered":
            sample = samples.answer(connection, "Ben", sample.id, sample.shown_id, accept=True)
    screen.page.reload()
    screen.settled()
    return sample.answers


def marks(screen):
    return screen.page.eval_on_selector_all("#lines .mark", "marks => marks.map((mark) => mark.className)")


@both_sizes
def test_a_part_takes_what_was_promised_and_is_found_read_and_taken_back(desk, sit_down, size):
    with desk.town.workspace.connect() as connection:
        propose(
            connection,
            desk.town.workspace,
            "create",
            range(1000, 1070),
            "port",
            after={"category": "fast_food"},
        )
    screen = sit_down(desk.town, "Ann", size).go(CREATES)
    screen.wait_for("#sampling", "Check")
    first_promise, _ = figures(screen.text("#sampling .quiet"))
    draw(screen)

    click(screen, "#sampling button", "Narrow down")
    screen.wait_for("dialog .entry:has-text('Fast food')", "Check")
    looks_right(screen)
    assert screen.texts("dialog .facets button") == ["By trade", "By region"]
    assert "fast_food (luxeillum)" in screen.texts("dialog code")
    rows, promised, decided = figures(screen.text("dialog .entry:has-text('Fast food')"))
    click(screen, "dialog .entry", "Fast food")
    screen.wait_for("#sampling", f"Check {promised} to decide 70")
    assert screen.texts("#sampling button:has-text('Narrow down')") == []
    click(screen, "#sampling button", "Decide on a sample")
    assert figures(screen.text("dialog .yes")) == [promised, 70 - promised]
    looks_right(screen)
    click(screen, "dialog .yes")
    screen.wait_for("#sampling", "to go")
    assert (rows, decided) == (70, 70)
    assert approve_until_offered(screen, desk.town) == promised > first_promise
    click(screen, "#sampling .primary")
    looks_right(screen)
    click(screen, "dialog .primary")
    assert len(desk.decisions()) == 70

    screen.go(f"{CREATES}&region=port")
    click(screen, "#sampling button", "2 samples")
    looks_right(screen)
    assert "Given up" in screen.texts("dialog .entry")[1]
    click(screen, "dialog .entry", "Fast food")
    screen.wait_for("#sampling", f"The other {70 - promised} were approved")
    assert "Drawn by Ann" in screen.text("#sampling")
    assert set(marks(screen)) == {"mark yes"}
    assert screen.page.text_content("#place") == f"1 of {promised}"
    looks_right(screen)
    click(screen, "#sampling button", "List them")
    screen.page.locator("#place", has_text="of 70").wait_for(state="attached")

    if size is PHONE:
        click(screen, "#sampling button", "Take them back")
        looks_right(screen)
        click(screen, "dialog .primary")
    else:
        screen.press("u")
    assert len(desk.decisions()) == promised
    assert screen.text("#message") == f"{70 - promised} taken back."
    assert "was taken back" in screen.text("#sampling")
    looks_right(screen)


@both_sizes
def test_a_sample_outlasts_a_new_plan_and_a_reload_until_it_fails_and_is_given_up(desk, sit_down, size):
    screen = draw(sit_down(desk.town, "Ann", size).go(CREATES))
    name = screen.text("#detail h2")
    for plan in desk.town.sql("select id, region_id from ledger.plan where superseded_by_plan_id is null"):
        desk.freeze(f"select * from ledger.action where plan_id = {plan['id']}", region=plan["region_id"])

    click(screen, "#answers .yes")
    assert screen.page.evaluate("view.rows.map((row) => row.decision)") == ["accept", ""]
    click(screen, "#undo")
    assert "1 checked, 1 wrong" in screen.text("#sampling")
    click(screen, "#answers .yes")
    assert "1 checked, none wrong" in screen.text("#sampling")
    looks_right(screen)
    click(screen, "#answers .no")
    assert "wrong for good" in screen.text("dialog")
    assert desk.decisions() == {name: "approved"}
    looks_right(screen)
    click(screen, "dialog .primary")
    for _ in range(2):
        click(screen, "#sampling button", "Skip")
        click(screen, "dialog .primary", "Skip it")

    screen.go(CREATES)
    click(screen, "#sampling button", "1 sample, 1 open")
    click(screen, "dialog .entry", "4 checked, 3 wrong")
    screen.wait_for("#sampling", "Too many are wrong")
    looks_right(screen)
    click(screen, "#sampling button", "Give it up")
    looks_right(screen)
    click(screen, "dialog .primary")
    screen.page.reload()
    assert "Given up" in screen.settled().text("#sampling")
    assert marks(screen) == ["mark yes", "mark no", "mark", "mark"]
    looks_right(screen)

    click(screen, "#sampling a", "What still waits").press("s")
    assert "one by one" in screen.text("#message")
    assert screen.texts("#sampling .primary") == []
