"""A business's story in headless Chromium."""

from tests.serve.conftest import MARKUP
from tests.support.browsing import PHONE


def test_a_protected_business_is_found_and_lead_text_stays_text(desk, sit_down):
    screen = sit_down(desk.town, "Ann")

    screen.press(["/", *"gulls nest", "Enter", "j", "Enter"])
    assert screen.texts(".answer p") == [
        "Gull's Nest has been off the map since 1 February 2026, and counts as gone.",
        "The lead is not marked as closed. We keep watching the map for it.",
        "Marking the lead as closed waits for a person's approval.",
        "We keep the lead because others have worked on it.",
        "It has 1 comment in NocoDB.",
    ]
    assert screen.jargon() == []

    screen.press(["/", *"onerror", "Enter", "j", "Enter"])
    assert screen.text(".sheet > h2") == MARKUP
    screen.press(["j", "Enter"])
    assert screen.text("#detail h2") == MARKUP
    assert screen.page.locator("img, a[href^=javascript]").count() == 0


def test_a_story_links_only_other_leads_and_no_name_passes_for_our_words(story, desk, sit_down):
    screen = sit_down(desk.town, "Ann", PHONE)

    screen.go(f"story?text={story.leads['Twin Peaks']}")
    assert (screen.jargon(), screen.faults()) == ([], [])
    screen.tap(".answer a", f"lead {story.leads['twin']}")
    assert screen.text(".sheet > p").startswith(f"lead {story.leads['twin']} in NocoDB")

    screen.go("story?text=node/8")
    assert screen.links(".sheet > p") == ["https://www.openstreetmap.org/node/8"]
    assert screen.texts(".answer bdi") == [MARKUP]
    assert "It has no lead." in screen.texts(".answer p")
    assert screen.jargon() == []

    lead = story.leads["Blue Door"]
    # Without the lead table, the story is told from the sidecar's copy, which is this test's own.
    desk.town.configure(noco={"read_dsn_file": "not-there"})
    desk.town.sql(
        "update raw.lead set name = %s, __nc_deleted = true where id = %s", ["A\u2069 lead 2 `x`", lead]
    )

    screen.go(f"story?text={lead}")

    assert screen.texts(".answer > p > *") == ["A\\u2069 lead 2 `x`"]
    assert "Its lead is in the trash, so we leave it alone." in screen.texts(".answer p")
