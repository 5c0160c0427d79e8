"""One vandal's edit meets the guide's standing approval, in a town and in a small region that overlaps it."""

from datetime import date, timedelta
from types import SimpleNamespace

import phonenumbers
import pytest
from phonenumbers import PhoneNumberType

from osmleads.planning.withdrawing import withdraw_decisions
from osmleads.sampling import samples
from osmleads.sampling.groups import Group, open_groups
from osmleads_core.sidecar.connection import scalar
from osmleads_core.sidecar.errors import Refused
from tests.support.writing import cafe

PHONED, LINKED, BRANCHES, CLOSED = range(1, 6), range(11, 16), range(21, 26), range(31, 56)
GARBLED, PREMIUM, ORDINARY = 61, 62, 63
HOTLINE, NEW_NUMBER = "+377 93 25 99 99", "+377 93 25 88 88"


def vandalize(town):
    for number in PHONED:
        town.retag(f"n{number}", phone="+377 93 25 66 66")
    for number in LINKED:
        town.retag(f"n{number}", website=f"https://ref{number}.casino.example/")
    for number in CLOSED:
        town.retag(f"n{number}", amenity=None, disused__amenity="cafe")
    town.retag(f"n{GARBLED}", name=f"(({cafe(GARBLED).tags['name']}))...")
    town.retag(f"n{PREMIUM}", phone="+33 8 99 12 34 56")


@pytest.fixture(scope="module")
def story(noco_story_town):
    town, seen = noco_story_town, SimpleNamespace()
    town.configure(regions={"corner": town.settings["regions"]["town"]})
    for number in (*PHONED, *LINKED, *BRANCHES, *CLOSED, GARBLED, PREMIUM, ORDINARY):
        brand = "Quay" if number in BRANCHES else None
        name, phone = cafe(number).tags["name"], f"+377 93 25 00 {number:02}"
        town.scraped_lead(town.add(f"n{number}", name=name, phone=phone, brand=brand))
    town.month("2026-01-01")
    town.load("2026-01-01", "corner", [town.objects["n1"]])
    town.plan("corner")
    until = date.today() + timedelta(days=90)
    patterns = ("blanks filled", "* reformatted", "phone changed", "marked CLOSED")
    town.must("standing", "add", "--by", "Ann", "--cap", 500, "--until", until, "--refresh", *patterns)
    seen.before = town.table.rows()

    vandalize(town)
    for number in BRANCHES:
        town.retag(f"n{number}", phone=HOTLINE)
    town.retag(f"n{ORDINARY}", phone=NEW_NUMBER)
    town.load("2026-02-01", "corner", [town.objects["n1"]])
    seen.corner = town.plan("corner")
    seen.plan = town.month("2026-02-01")
    town.must("apply", "--all")
    seen.by_kind = town.run("approve", "--all", "--by", "Ann", "--kind", "refresh")
    town.must("apply", "--all")
    seen.town = town
    return seen


def test_only_the_ordinary_change_and_the_chains_hotline_are_written(story):
    changed = [row for row in story.town.table.rows() if row not in story.before]

    assert story.corner.summary["standing"]["approved"] == 1
    assert {int(row["osm_id"]): row["phone"] for row in changed} == dict.fromkeys(BRANCHES, HOTLINE) | {
        ORDINARY: NEW_NUMBER
    }


def test_approving_by_kind_says_how_many_it_leaves_out(story):
    assert "Left out as suspicious: 38." in story.by_kind.stdout


def test_the_suspicious_changes_are_a_group_with_their_reasons_that_no_sample_covers(story):
    with story.town.workspace.connect() as connection:
        [waiting] = open_groups(connection, "town")
        with pytest.raises(Refused, match="No sample was drawn"):
            samples.draw(connection, "Ann", Group("refresh"), accept=True, tolerance=0.5)

    patterns = story.town.sql(
        "select pattern, count(*) from ledger.open_row where region_id = 'town' group by 1"
    )
    assert (waiting.group.purpose, waiting.rows, waiting.can_be_sampled) == ("suspicious", 37, False)
    assert {row["pattern"]: row["count"] for row in patterns} == {
        "suspicious: far more closures than usual": 25,
        "suspicious: one new phone on unrelated businesses": 5,
        "suspicious: one new website on unrelated businesses": 5,
        "suspicious: a premium-rate number": 1,
        "suspicious: junk in a name or another text": 1,
    }
    assert (
        "suspicious: the same new phone arrives on 5 unrelated businesses"
        in (story.plan.actions_for("n1")[0]["reasons"])
    )


def test_the_digest_tells_what_was_written_unattended_and_how_to_undo_it_until_one_has_arrived(
    story, receiver
):
    town, plan_id = story.town, story.plan.id
    receiver.listen_to(town)

    town.must("digest")
    town.sql(
        "set session_replication_role = replica; "
        "update ledger.write_journal set recorded_at = recorded_at - interval '2 days'"
    )
    town.must("digest")

    first, second = (alert["message"] for alert in receiver.alerts)
    assert f"wrote unattended: 6 phone changed. To reverse it: osmleads undo {plan_id}" in first
    assert "37 of them suspicious" in first
    assert "unattended" not in second


def test_the_rest_stays_suspicious_when_most_are_rejected_and_a_person_can_approve_it(story):
    town = story.town
    ids = [story.plan.actions_for(f"n{number}")[0]["id"] for number in PHONED[1:]]
    town.must("approve", story.plan.id, "--by", "Ben", "--id", *ids, "--reject")
    later = town.month("2026-03-01")
    [left] = later.actions_for("n1")

    assert left["pattern"].startswith("suspicious")
    town.must("approve", later.id, "--by", "Ben", "--id", left["id"])
    assert town.must("apply", later.id)["applied"] == 1


def test_a_contact_stays_suspicious_once_mappers_have_reverted_most_of_its_edit(town):
    for number in PHONED:
        town.scraped_lead(town.add(f"n{number}", name=cafe(number).tags["name"]))
        town.retag(f"n{number}", email=f"win{number}@casino.example")
    town.month("2026-01-01")
    for number in PHONED[1:]:
        town.retag(f"n{number}", email=None)

    assert town.month("2026-02-01").summary["suspicious"] == {"one new email on unrelated businesses": 1}


def test_an_approval_in_a_small_region_lapses_once_a_larger_one_finds_the_change_suspicious(town):
    town.configure(regions={"corner": town.settings["regions"]["town"]})
    for number in PHONED:
        town.scraped_lead(town.add(f"n{number}", name=cafe(number).tags["name"]))
        town.retag(f"n{number}", phone=HOTLINE)
    town.snapshot()
    town.load("2026-01-01", "corner", [town.objects["n1"]])
    assert town.approve(town.plan("corner").id)["approved"] == 1

    town.month("2026-01-01")
    [action, *_] = town.sql("select id, plan_id from ledger.action order by id")
    town.must("approve", action["plan_id"], "--by", "Ben", "--id", action["id"], "--reject")
    with town.workspace.connect() as connection:
        withdraw_decisions(
            connection, "Ben", [scalar(connection, "select decision_id from ledger.rejection")]
        )

    assert town.sql("select from ledger.action_state where decision is not null") == []
    corner = town.plan("corner")
    assert (corner.summary["approvals_carried"], town.approve(corner.id)["suspicious"]) == (0, 1)
    town.must("approve", corner.id, "--by", "Ann", "--id", corner.actions[0]["id"])
    assert town.plan("corner").summary["approvals_carried"] == 1


@pytest.mark.parametrize(
    ("key", "owner"),
    [
        ("a.b.casino.co.uk", "casino.co.uk"),
        ("win@mail.casino.example", "casino.example"),
        ("bit.ly/casino?x=7", "bit.ly/casino"),
        *(
            (key, key)
            for key in (
                "ann@gmail.com",
                "cafe.business.site",
                "facebook.com/profile.php?id=7",
                "+37793256666",
            )
        ),
    ],
)
def test_whose_a_contact_is(story, key, owner):
    assert story.town.sql("select ops_shared.contact_owner(%s) as owner", [key]) == [{"owner": owner}]


def test_an_approval_does_not_carry_over_to_a_change_that_has_become_suspicious(town):
    for number in PHONED:
        town.scraped_lead(town.add(f"n{number}", name=cafe(number).tags["name"]))
    town.retag("n1", phone=HOTLINE)
    town.approve(town.month("2026-01-01").id)
    for number in PHONED:
        town.retag(f"n{number}", phone=HOTLINE)

    assert town.month("2026-02-01").summary["approvals_carried"] == 0


@pytest.mark.parametrize(
    ("old", "new", "is_junk"),
    [
        *(
            ("Blue Door", new, True)
            for new in (
                *(
                    "Blue.,.Door",
                    "B.l.u.e D.o.o.r",
                    "B l u e  D o o r",
                    "-Blue Door",
                    "Blue Door!!",
                    "Blue / - / Door",
                ),
                *(
                    "Blue Door 💩",
                    "Blue Door www.casino.example",
                    "Blue Door casino.com",
                    "Blue Door 0899 123 456",
                ),
                *("Blue\u202eDoor", "Blue Dooooor", "Bl\u0301\u0302\u0303ue Door", "Blue D\u043e\u043er"),
                "<b>Blue Door</b>",
                *("(Blue)Door(", "'Blue-Door/", "Blue, Door .", "Blue/Door", "BlUe DoOr"),
            )
        ),
        *(
            ("Blue Door", new, False)
            for new in (
                *(
                    "BLUE DOOR",
                    "Blue-Door",
                    "The Blue Door",
                    "Blue Door & Co.",
                    "Blue Door S.A.",
                    "Blue Door 1920",
                ),
                *(
                    "Blue Door - Bar & Grill (Monaco)",
                    "L’Étoile « Blue Door »",
                    "Blue Door Синяя дверь",
                    "Blue Door 青い扉",
                ),
            )
        ),
        ("Hotel *** Miramar", "Hôtel *** Miramar", False),
        ("", "Blue Door", False),
        ("Mcdonalds", "McDonald's McCafé", False),
    ],
)
def test_what_a_name_may_gain(story, old, new, is_junk):
    [found] = story.town.sql("select ops_shared.junk_gained(%s, %s, true) as junk", [old, new])

    assert (found["junk"] is not None) == is_junk, found


@pytest.mark.parametrize(
    ("kind", "is_premium"), [(PhoneNumberType.PREMIUM_RATE, True), (PhoneNumberType.MOBILE, False)]
)
def test_every_countrys_example_numbers_are_told_apart(story, kind, is_premium):
    examples = filter(
        None, (phonenumbers.example_number_for_type(code, kind) for code in phonenumbers.SUPPORTED_REGIONS)
    )
    numbers = [
        phonenumbers.format_number(each, phonenumbers.PhoneNumberFormat.INTERNATIONAL) for each in examples
    ]

    mistaken = story.town.sql(
        "select number from unnest(%s::text[]) as number, "
        "unnest(ops_shared.contact_keys('phone', number, '{}')) as key "
        "where ops_shared.is_number_of_kind('premium_rate', key) <> %s",
        [numbers, is_premium],
    )

    assert (len(numbers) > 100, mistaken) == (True, [])
