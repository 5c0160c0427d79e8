"""Rows that are another lead's business: how links begin, and how they end."""

import re
from types import SimpleNamespace

import psycopg
import pytest

from tests.support import stories

EXACT = ["plain", "unlinked", "relinked", "edited", "lead_detached", "lead_removed", "lead_remapped"]
TREES = [
    "Alder",
    "Birch",
    "Cedar",
    "Damson",
    "Elm",
    "Fig",
    "Gorse",
    "Hazel",
    "Ivy",
    "Juniper",
    "Kapok",
    "Larch",
]


def in_force(town):
    rows = town.sql("select * from ledger.duplicate_in_force")
    return {row["noco_record_id"]: (row["duplicate_of"], row["link_rule"], row["linked_by"]) for row in rows}


@pytest.fixture(scope="module")
def story(story_town):
    town, objects, leads, rows, said = story_town, {}, {}, {}, {}

    def resolve(*arguments):
        return town.must("resolve", "--by", "ann", *arguments)

    def google(case, **fields):
        shop = town.objects[objects[case]]
        row = {
            "source": "gmaps",
            "country": "MC",
            "city": "Monaco",
            "category": "Cafe",
            "name": shop.tags["name"],
        }
        pin = f"https://www.google.com/maps/place/x/data=!8m2!3d{shop.lat}!4d{shop.lon}"
        return town.lead(**row, maps_link=pin, **fields)

    for number, case in enumerate([*EXACT, "similar", "reopened", "won", "loser_rejected", "free"], 1):
        address = {"addr:street": "Rue Basse", "addr:housenumber": str(number), "addr:city": "Monaco"}
        objects[case] = town.add(f"n{number}", address, name=f"{TREES[number - 1]} Tearoom")
        if case != "free":
            leads[case] = town.scraped_lead(objects[case])
    leads["free"] = google("free")
    rows |= {case: google(case) for case in ("similar", "reopened", "free")}
    rows |= {case: town.scraped_lead(objects[case]) for case in ("won", "loser_rejected")}
    leads["drawn_twice"] = town.scraped_lead(town.add("n30", name="Maple Bakehouse"))
    town.add("w30", name="Maple Bakehouse", near="n30")
    leads["neighbour"] = town.scraped_lead(town.add("n31", name="Nutmeg Grill", phone="+377 93 01 01 31"))
    town.add("w31", name="Nutmeg Grill", phone="+377 93 01 01 32", near="n31")
    town.month("2026-01-01")

    loser = town.candidate_id(rows["loser_rejected"], objects["loser_rejected"])
    similar = {case: town.candidate_id(rows[case], objects[case]) for case in ("similar", "reopened")}
    said["winner"] = town.run("resolve", "--by", "ann", "--suggested", "collision").stdout
    said["loser"] = resolve("--accept", loser)
    resolve("--reject", loser)
    said["matches"] = resolve("--suggested", "match", "--min-score", 0)
    resolve("--reopen", similar["reopened"])
    said["twins"] = resolve("--suggested", "duplicate")
    rows |= {case: google(case, address=f"Rue Basse {number}") for number, case in enumerate(EXACT, 1)}
    town.snapshot()
    linked = town.plan()
    first = in_force(town)

    resolve("--detach", rows["unlinked"])
    resolve("--detach", rows["relinked"])
    resolve("--reattach", rows["relinked"])
    said["detach"] = resolve("--detach", leads["lead_detached"])
    at_once = in_force(town)
    town.table.update(rows["edited"], name="Quite Other", address="Quai Est 1", maps_link=None)
    town.table.update(leads["lead_removed"], **{"__nc_deleted": True})
    town.add("w7", town.objects["n7"].tags, near="n7")
    town.remove("n7")
    last = town.month("2026-02-01")
    town.resolve(leads["lead_remapped"], "w7")
    town.resolve(rows["lead_removed"], objects["lead_removed"])
    return SimpleNamespace(**locals(), now=in_force(town))


def test_an_exact_match_onto_a_taken_object_is_linked_and_nothing_else(story):
    row = story.rows["plain"]

    assert story.first[row] == story.now[row] == (story.leads["plain"], "rank_6", None)
    assert story.last.object_of(row) is None
    assert story.last.candidates_for(row) == story.last.actions_for(row) == []
    assert story.linked.summary["duplicates"]["rank_6"] == len(EXACT)
    assert len(story.town.sql("select from ledger.duplicate_link where noco_record_id = %s", [row])) == 1


def test_suggested_matches_are_all_taken_as_mappings_or_links(story):
    result = story.said["matches"]

    assert (result["accepted"], result["mapped"], len(result["duplicates"]), result["left_open"]) == (
        4,
        1,
        3,
        [],
    )
    for case in ("similar", "free"):
        assert story.now[story.rows[case]] == (story.leads[case], "accepted_match", "ann")


def test_suggested_duplicates_are_accepted_together_and_a_doubtful_one_stays_open(story):
    [twin], [neighbour] = story.last.candidates_for("w30"), story.last.candidates_for("w31")

    assert (story.said["twins"]["accepted"], story.said["twins"]["duplicates"]) == (1, [])
    assert (twin["decision"], twin["evidence_json"]["suggested_because"]) == ("accepted", "drawn_twice")
    assert (neighbour["decision"], neighbour["is_suggested"]) == (None, False)
    assert story.last.actions_for("w30") == story.last.actions_for(story.leads["drawn_twice"]) == []


def test_a_winner_settles_its_rivals_and_says_so(story):
    assert story.now[story.rows["won"]] == (story.leads["won"], "lost_collision", "ann")
    assert "2 rows linked as a duplicate" in story.said["winner"]
    assert "settles 2 rival candidates" in story.said["winner"]
    assert story.said["loser"]["duplicates"] == []
    assert story.last.candidates_for(story.rows["won"]) == []


@pytest.mark.parametrize("case", ["unlinked", "loser_rejected"])
def test_a_link_that_a_person_ended_is_not_made_again(story, case):
    row = story.rows[case]

    assert row not in story.now
    assert [each for each in story.last.candidates_for(row) if each["object"] and not each["decision"]] == []


def test_a_detached_link_can_be_reattached_and_a_reopened_one_is_asked_again(story):
    assert story.now[story.rows["relinked"]] == (story.leads["relinked"], "reattached", "ann")
    assert story.rows["reopened"] not in story.first
    assert (
        story.town.candidate_id(story.rows["reopened"], story.objects["reopened"])
        != story.similar["reopened"]
    )


def test_no_link_outlasts_its_lead_or_its_evidence(story):
    gone = [story.rows[case] for case in ("edited", "lead_detached", "lead_removed")]
    ended = story.town.sql(
        "select ended_reason from ledger.duplicate_link where noco_record_id = any(%s)", [gone]
    )

    assert story.said["detach"]["released_duplicates"] == [story.rows["lead_detached"]]
    assert story.rows["lead_detached"] not in story.at_once
    assert ended == [{"ended_reason": "lapsed"}] * 3


def test_a_duplicate_can_take_the_place_of_a_lead_that_someone_removed(story):
    mappings = story.town.sql(
        "select noco_record_id, ended_reason from ledger.noco_lead_mapping where osm_id = 6 order by id"
    )

    assert [tuple(row.values()) for row in mappings] == [
        (story.leads["lead_removed"], "lead_removed"),
        (story.rows["lead_removed"], None),
    ]


def test_a_link_follows_its_lead_through_a_remap(story):
    assert story.now[story.rows["lead_remapped"]] == story.first[story.rows["lead_remapped"]]


def test_explain_tells_it_from_both_sides(story):
    row, lead = story.rows["won"], story.leads["won"]

    for subject in (row, lead):
        told = story.town.run("explain", subject).stdout
        assert f"Lead {row} is a duplicate of lead {lead}" in told
        assert f"ann links lead {row}" in told
    assert re.search(
        rf"is open.* This lead is a duplicate of .* Tearoom \(lead {lead}\)", stories.told(story.town, row)[0]
    )
    assert re.search(
        rf"It has 1 duplicate in the table: .* Tearoom \(lead {row}\)", stories.told(story.town, lead)[0]
    )


@pytest.mark.parametrize(
    "change", ["delete from {}", "update {} set duplicate_of = 999", "update {} set ended_by = 'ben'"]
)
def test_links_are_history(story, change):
    with pytest.raises(psycopg.errors.IntegrityError):
        story.town.sql(change.format("ledger.duplicate_link"))
