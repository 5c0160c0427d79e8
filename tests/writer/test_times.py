"""Apply and undo where NocoDB's database is not on UTC, on leads with every awkward time."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.support.sandbox import Noco
from tests.support.writing import cafe

ZONES = {"Europe/Berlin": "database nocodb", "America/Los_Angeles": "role nocodb"}
TIMES = [
    *("2026-01-04 10:11:12", "2026-07-04 10:11:12"),
    # The hours that summer time leaves out and repeats, in Berlin and in Los Angeles.
    *("2026-03-29 02:30:00", "2026-10-25 02:30:00", "2026-03-08 02:30:00", "2026-11-01 01:30:00"),
    *("20260-01-01 00:00:00", "9999-12-31 23:59:59", "0001-01-01 00:00:00", "0044-03-15 12:00:00 BC"),
    *("infinity", "-infinity"),
]
# The ends of PostgreSQL's range. The API cannot read a row whose time would be past them in UTC.
UNREADABLE = {"Europe/Berlin": "4714-11-24 00:00:00 BC", "America/Los_Angeles": "294276-12-31 23:00:00"}
# More than a Python float holds.
HUGE_NUMBER = f"{10**400}.5"


def table(noco):
    rows = noco.sql(f"select id, phone, scraped_at::text from {noco.relation} as lead")
    return {row["id"]: (row["phone"], row["scraped_at"]) for row in rows}


@pytest.fixture(scope="module")
def restarted_after_the_last_zone(sandbox):
    yield
    sandbox.restart_noco()


@pytest.fixture(scope="module", params=ZONES)
def noco_in_zone(request, sandbox, restarted_after_the_last_zone):
    noco, owner = Noco(sandbox), ZONES[request.param]
    noco.zone = request.param
    noco.empty()
    noco.sql(f"alter {owner} set timezone = '{request.param}'")
    try:
        sandbox.restart_noco()
        yield noco
    finally:
        noco.sql(f"alter {owner} reset timezone")


@pytest.fixture(scope="module")
def story(noco_in_zone, towns):
    noco, town = noco_in_zone, towns.open(noco_in_zone)
    numbers = iter(range(1, 100))

    def lead(**columns):
        number = next(numbers)
        name = town.add(f"n{number}", name=cafe(number).tags["name"], phone=f"+377 9300 00{number:02}")
        record_id = town.scraped_lead(name)
        for column, value in columns.items():
            noco.sql(f"update {noco.relation} set {column} = %s where id = %s", [value, record_id])
        return name, record_id

    refreshed, deleted = ([lead(scraped_at=time) for time in TIMES] for _ in range(2))
    unreadable, huge, edited = lead(lead_created_at=UNREADABLE[noco.zone]), lead(), lead()
    odd_stamps = [lead(created_at=time) for time in ("infinity", "0044-03-15 BC", "20260-01-01")]
    town.snapshot()
    town.load("2026-01-01")
    for name, _ in (*refreshed, unreadable, huge, edited, *odd_stamps):
        town.retag(name, phone=town.objects[name].tags["phone"].replace("9300", "9700"))
    town.remove(*(name for name, _ in deleted))
    town.add("n100", name="Brand New")
    town.load("2026-02-01")
    noco.person.update(edited[1], email="owner@example.org")
    plan = town.month("2026-05-01")
    noco.sql(f"update {noco.relation} set review_rating = %s where id = %s", [HUGE_NUMBER, huge[1]])

    told = SimpleNamespace(
        town=town, before=table(noco), edited=edited[1], huge=huge[1], unreadable=unreadable[1]
    )
    town.approve(plan.id)
    told.applied = town.run("apply", plan.id, "--allow-deletes", len(TIMES), "--json").json
    told.shown = noco.person.row(refreshed[0][1])
    told.odd_stamps = [record_id for _, record_id in odd_stamps]
    undo = town.must("undo", plan.id)
    town.approve(undo["plan_id"])
    told.left, told.undone = undo["left"], town.run("apply", undo["plan_id"], "--json").json
    told.after = table(noco)
    told.next_plan = town.month("2026-05-02")
    yield told
    towns.close(town)


def test_every_write_is_proven_but_for_the_odd_rows_which_fail_alone(story):
    applied = story.applied
    left = {note["noco_record_id"] for note in applied["skips"] + applied["failures"]}

    assert (applied["stopped"], applied["pending"], applied["warnings"]) == (None, 0, [])
    assert left == {story.huge, story.unreadable}
    assert applied["applied_by_kind"] == {"refresh": len(TIMES) + 4, "create": 1, "delete": len(TIMES)}


def test_an_undo_brings_back_every_time_as_it_was_stored(story):
    assert (story.left, story.undone["warnings"]) == ([], [])
    assert story.undone["applied"] == story.applied["applied"]
    assert story.after == story.before


def test_only_the_persons_edit_is_logged_and_at_its_true_time(story):
    changes = story.town.sql("select * from ledger.lead_change where noco_record_id <> %s", [story.huge])
    now = datetime.now(UTC).replace(tzinfo=None)

    assert {(change["noco_record_id"], change["origin"]) for change in changes} == {
        (story.edited, "snapshot"),
        (story.edited, "audit"),
    }
    assert all(abs(change["changed_at"] - now) < timedelta(minutes=30) for change in changes)


def test_the_next_plan_proposes_only_what_did_not_go_through(story):
    # A restored lead's business is still gone, so it is marked as closed.
    again = [
        a for a in story.next_plan.actions if a["evidence_json"].get("changed_fields") != ["business_status"]
    ]

    assert {action["noco_record_id"] for action in again} <= {story.huge, story.unreadable}


def test_nocodb_shows_the_true_time_of_a_refresh(story):
    assert abs(datetime.fromisoformat(story.shown["scraped_at"]) - datetime.now(UTC)) < timedelta(minutes=30)


def test_a_lead_with_an_odd_stamp_can_be_explained(story):
    story.town.table.sql(
        f"update {story.town.table.relation} set updated_at = created_at where id = any(%s)",
        [story.odd_stamps],
    )
    story.town.snapshot()

    for lead in story.odd_stamps:
        assert story.town.must("explain", lead)["timeline"]
