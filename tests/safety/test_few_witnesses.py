"""Writes that leave only a faint trace, or that two witnesses tell differently."""

from types import SimpleNamespace

import pytest

SITE, OTHER_SITE = "https://one.example", "https://two.example"
TAGS = {"website": SITE, "contact:website": OTHER_SITE, "name": "Cafe", "amenity": "cafe"}
VISIT = {"scraped_at": "2026-01-20"}
NEITHER = {"audit": False, "row_meta": False}
# Each write is its author, its values and the witnesses that it lacks. A None between them is a load.
TOUCHED = {
    "typed_and_cleared": [
        ("person", {"email": "me@cafe.example"}, NEITHER),
        ("person", {"email": None}, NEITHER),
    ],
    "status_by_sql": [(None, {"job_status": "do not call"}, {}), ("scraper", VISIT, {})],
    "status_without_witness": [
        ("person", {"job_status": "do not call"}, NEITHER),
        ("scraper", VISIT, NEITHER),
    ],
    "second_site_by_sql": [(None, {"website": OTHER_SITE}, {}), ("scraper", VISIT, {})],
    "second_site_without_witness": [
        ("person", {"website": OTHER_SITE}, NEITHER),
        ("scraper", VISIT, NEITHER),
    ],
    "unstamped_after_a_stamp": [
        ("shared", VISIT, {"audit": False}),
        None,
        ("shared", {"website": SITE}, NEITHER),
    ],
    "paused_just_before_a_visit": [
        ("shared", {"job_status": "paused"}, {}),
        ("shared", VISIT | {"job_status": "paused"}, {}),
    ],
}
UNTOUCHED = {
    "tags_sent_unchanged": [("shared", {"job_status": "running", "raw_tags_json": "same"}, {})],
    "visit_without_witness": [("shared", VISIT | {"job_status": "running"}, NEITHER)],
}


@pytest.fixture(scope="module")
def story(story_town):
    town, table, cases = story_town, story_town.table, TOUCHED | UNTOUCHED
    leads = {
        case: town.scraped_lead(town.add(f"n{n}", TAGS, name=f"Cafe {n}")) for n, case in enumerate(cases, 1)
    }
    town.month("2026-01-01")
    for case, writes in cases.items():
        for write in writes:
            if write is None:
                town.snapshot()
                continue
            by, values, lacking = write
            row = table.row(leads[case])
            sent = {name: row[name] if value == "same" else value for name, value in values.items()}
            table.update(leads[case], sent, by=by, **lacking)
    town.objects.clear()
    town.load("2026-02-01")
    return SimpleNamespace(leads=leads, plan=town.month("2026-04-01"))


@pytest.mark.parametrize("case", TOUCHED | UNTOUCHED)
def test_only_a_lead_that_nobody_touched_is_deleted(story, case):
    assert ("delete" in story.plan.kinds_for(story.leads[case])) is (case in UNTOUCHED)
