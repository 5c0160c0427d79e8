"""A business's story in headless Chromium."""

from tests.serve.conftest import MARKUP


def test_a_protected_business_is_found_and_lead_text_stays_text(desk, sit_down):
    screen = sit_down(desk.town, "Ann")

    screen.press(["/", *"gulls nest", "Enter", "j", "Enter"])
    assert "Protected from deletion" in screen.text("#overview")

    screen.press(["/", *"onerror", "Enter", "j", "Enter"])
    assert screen.text(".sheet > h2") == MARKUP
    screen.press(["j", "Enter"])
    assert screen.text("#detail h2") == MARKUP
    assert screen.page.locator("img, a[href^=javascript]").count() == 0
