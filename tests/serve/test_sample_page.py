"""Samples and splits in headless Chromium."""

CAFES = "list?kind=create&pattern=cafe+(luxeillum)"


def draw_cafes(screen):
    screen.go(CAFES).press("s")
    screen.page.click("dialog .yes")
    screen.wait_for("#sampling", "to go")
    return screen


def test_a_sample_offers_the_rest_once_its_bound_is_low_and_can_be_taken_back(desk, sit_down):
    screen = draw_cafes(sit_down(desk.town, "Ann"))
    screen.press("aaa")
    screen.page.reload()
    screen.settled()
    assert "3 accepted, 0 not" in screen.text("#sampling")
    assert screen.faults() == []

    while "to go" in screen.text("#sampling"):
        screen.press("a")
    answers = len(desk.decisions())
    screen.press(["s", "Tab", "Enter"])
    assert answers < 15 < len(desk.decisions()) == 40

    screen.press("u")
    assert len(desk.decisions()) == answers
    assert screen.text("#message") == f"{40 - answers} taken back."


def test_a_sample_says_what_a_wrong_answer_costs_before_it_is_recorded(desk, sit_down):
    screen = draw_cafes(sit_down(desk.town, "Ann"))

    screen.press("r")

    assert "wrong for good" in screen.text("dialog")
    assert desk.decisions() == {}
    screen.press(["Escape", "a", "u"])
    assert "counts it as wrong until you answer it again" in screen.text("#message")
    screen.press("a")
    assert "1 accepted, 0 not" in screen.text("#sampling")


def test_a_samples_row_is_answered_after_a_new_plan(desk, sit_down):
    screen = draw_cafes(sit_down(desk.town, "Ann"))
    name = screen.text("#detail h2")
    for region in ("town", "coast"):
        desk.town.plan(region)

    screen.press("a")

    assert desk.decisions() == {name: "approved"}
    assert "1 accepted, 0 not" in screen.text("#sampling")
    assert screen.text("#detail h2") != name


def test_a_failing_sample_is_split(desk, sit_down):
    screen = draw_cafes(sit_down(desk.town, "Ann"))
    screen.press(["r", "Tab", "Enter"] * 3)

    screen.page.click("#sampling .primary")
    screen.page.click("text=By region")
    screen.page.locator("dialog .entry", has_text="coast").click()

    screen.wait_for("#sampling", "Decide on a sample")
    assert "region=coast" in screen.page.url
    assert [row["event"] for row in desk.town.sql("select event from ledger.sample_event")] == ["given_up"]
