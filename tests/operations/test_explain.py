"""`explain` tells a lead's or an object's story, and decides nothing itself."""

import csv
import re

import pytest

import osmleads
from osmleads.explain.finding import find
from osmleads.words import wordings
from osmleads_core.ownership import shipped_project
from tests.operations.story import copy_of
from tests.support.browsing import jargon_in
from tests.support.stories import told


def texts(explained):
    return [event["text"] for event in explained["timeline"]]


def assert_in_order(explained, *phrases):
    remaining = iter(texts(explained))
    for phrase in phrases:
        assert any(phrase in text for text in remaining), (phrase, texts(explained))


def test_a_refreshed_lead_is_told_in_date_order(story):
    explained = story.town.must("explain", story.leads.refreshed)

    assert (explained["mapping"]["osm_id"], explained["presence"]["state"]) == (1, "present")
    assert explained["provenance"]["phone"]["class"] == "proven_source_refresh"
    assert_in_order(
        explained,
        "first seen on the map of town",
        'changes phone from "+377 93 00 00 01" to "+377 93 00 00 02"',
        "A scraper (scraper@example.org) adds the lead",
        "the lead names that map entry",
        f"We propose updating the lead (plan {story.may.id})",
        "tester approves updating the lead",
        "is done",
    )
    times = [event["at"] for event in explained["timeline"]]
    assert times == sorted(times)


def test_a_deleted_lead_keeps_its_story_under_both_names(story):
    by_lead = story.town.must("explain", story.leads.deleted)
    by_object = story.town.must("explain", "https://www.openstreetmap.org/node/2#map=19/43.7/7.4")

    assert by_lead["lead"]["state"] == "deleted"
    assert by_lead["lead"]["record"]["name"] == "Last Orders"
    assert (by_lead["evidence"], by_lead["safety"]["decision"]) == ("deletion", "safe_to_delete")
    assert by_lead["mapping"]["ended_reason"] == "deleted"
    assert_in_order(by_lead, "is last seen", "is missing", "propose deleting", "approves", "no new lead")
    assert by_object == by_lead | {"subject": "object"}


def test_a_protected_lead_names_who_changed_what(story):
    explained = story.town.must("explain", story.leads.edited)
    shown = story.town.run("explain", story.leads.edited).stdout

    assert explained["presence"]["state"] == "stale_confirmed"
    assert explained["provenance"]["email"]["class"] == "manual_owned"
    edits = [text for text in texts(explained) if "person@example.org" in text]
    assert edits == ['A person (person@example.org) changes email from blank to "owner@kept.example".']
    assert shown.startswith("Kept By Hand has been off the map since 1 February 2026, and counts as gone.\n")


@pytest.mark.parametrize("fate", ["edited", "missing", "rejected", "unmatched"])
def test_its_safety_is_that_of_the_python_api(story, fate):
    lead = getattr(story.leads, fate)
    relationships = osmleads.fetch_relationships(lead, config=story.town.config)
    expected = osmleads.is_safe_to_delete_noco_lead(story.town.table.person.row(lead), relationships)

    safety = story.town.must("explain", lead)["safety"]

    assert {"decision": safety["decision"], "reasons": safety["reasons"]} == expected


OPEN = "is open, going by the map of 20 May 2026."
CURRENT = "We keep the lead current from the map."
GONE = "has been off the map since 1 February 2026, and counts as gone."
NOBODY = "Nobody else has worked on it."


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("refreshed", [f"Blue Door {OPEN}", CURRENT, "Nothing is waiting.", NOBODY]),
        ("n8", [f"Newcomer {OPEN}", CURRENT, "Nothing is waiting.", NOBODY]),
        (
            "edited",
            [
                f"Kept By Hand {GONE}",
                "is marked as closed",
                "We keep the lead because others have worked on it.",
                "A person (person@example.org) changed its email.",
            ],
        ),
        # The map of 20 May came too soon after that of 1 May to count.
        (
            "missing",
            [
                "Lately Gone has been off the map since 1 May 2026, but does not count as gone yet.",
                CURRENT,
                "It can count as gone from 26 May 2026, if 1 more monthly map lacks it.",
                "Then we propose to delete the lead.",
                NOBODY,
            ],
        ),
        ("rejected", [f"Second Thoughts {GONE}", "because a person rejected its deletion.", NOBODY]),
        ("deleted", [f"Last Orders {GONE}", "We deleted its lead on", "Nobody else had worked on it."]),
        ("stripped", ["Old Mill may have moved", "a question has to be answered", "See Old Mill (node/11)."]),
        ("unmatched", ["We do not know whether Nowhere", "its source is gmaps", "Nothing is waiting."]),
        ("n9", [f"Waiting Room {OPEN}", "It has no lead.", "Creating a lead waits for a person's approval."]),
        ("n7", [f"Corner Bakery {OPEN}", "It has no lead.", "does not cover this kind of business"]),
    ],
)
def test_a_story_begins_with_the_answer(story, subject, expected):
    answer, _ = told(story.town, getattr(story.leads, subject, subject))

    assert re.match(".*".join(map(re.escape, expected)), answer), answer


def test_an_untouched_live_lead_is_not_called_protected(story):
    _, details = told(story.town, story.leads.refreshed)

    assert "Nobody's work would be lost, but the business does not count as gone." in details
    assert "protected" not in story.town.run("explain", story.leads.refreshed).stdout.lower()


def test_an_approved_undo_says_that_it_deletes_until_someone_comments(story, copies):
    town, table = copies(story.town), story.town.table
    lead = town.must("explain", "n8")["lead"]["id"]
    undo = town.must("undo", story.may.id)["plan_id"]
    [delete] = town.sql("select id from ledger.action where plan_id = %s and kind = 'delete'", [undo])
    town.must("approve", undo, "--by", "tester", "--id", delete["id"])

    approved, details = told(town, lead)
    table.person.comment(lead, "Call on Monday")
    commented, _ = told(town, lead)
    table.sql("delete from nc_comments")

    assert (
        "Deleting the lead, as part of an undo, is approved, and happens with the next `apply`." in approved
    )
    assert "would not delete" not in details
    assert "it will be skipped: the lead has a comment. It has 1 comment in NocoDB." in commented


def test_our_own_write_is_nobodys_work_before_the_table_is_copied_again(story, tmp_path):
    town = copy_of(story.town, story.sidecar_after_apply, tmp_path)

    for subject in (story.leads.refreshed, "n8"):
        answer, details = told(town, subject)
        assert answer.endswith("We know of nobody else who has worked on it.")
        assert "would not delete" not in details


def test_search_knows_what_we_wrote_before_the_table_is_copied_again(story, tmp_path):
    town = copy_of(story.town, story.sidecar_after_apply, tmp_path)
    [written] = town.sql(
        """
        select min(journal.noco_record_id) filter (where kind = 'create') as created,
            min(journal.noco_record_id) filter (where kind = 'delete') as deleted
        from ledger.write_journal as journal inner join ledger.action on action.id = action_id
        where event = 'applied' and plan_id = %s
        """,
        [story.may.id],
    )

    with town.workspace.connect() as connection:
        found = {deed: find(connection, f"lead {lead}").hits[0]["standing"] for deed, lead in written.items()}

    assert found == {"created": "follows the map", "deleted": "deleted"}


def test_every_code_that_the_ledger_allows_has_plain_words(story):
    def allowed(table, column):
        rules = story.town.sql(
            "select pg_get_constraintdef(oid) as rule from pg_constraint where conrelid = %s::regclass",
            [table],
        )
        return {
            code
            for row in rules
            if f"({column} = ANY" in row["rule"]
            for code in re.findall(r"'(\w+)'", row["rule"])
        }

    [seed] = shipped_project().glob("seeds/*/coverage_limits.csv")
    limits = {row["rule"].split()[0] for row in csv.DictReader(seed.read_text().splitlines())}
    for topic, codes in {
        "unfollowed": allowed("ledger.stored_mapping", "ended_reason"),
        "unlinked": allowed("ledger.duplicate_link", "ended_reason"),
        "written": allowed("ledger.write_journal", "event"),
        "deed": allowed("ledger.action_decision", "decision")
        | allowed("ledger.eligibility_decision", "decision"),
        "not_current": limits,
    }.items():
        assert codes
        assert codes <= set(wordings(topic)), topic
        assert jargon_in(wording.text for wording in wordings(topic).values()) == []


def test_an_object_without_a_lead_shows_what_waits(story):
    [create] = story.june.actions_for("n9")

    explained = story.town.must("explain", "node/9")

    assert (explained["lead"], explained["mapping"], explained["safety"]["decision"]) == (
        None,
        None,
        "unknown",
    )
    assert explained["eligibility"][0]["eligibility_state"] == "active"
    assert (
        f"approve {story.june.id} --by NAME --id {create['id']}" in story.town.run("explain", "node/9").stdout
    )


def test_a_created_lead_is_found_from_its_object(story):
    explained = story.town.must("explain", "n8")

    assert explained["mapping"]["adoption_rule"] == "created"
    assert_in_order(explained, "propose creating a lead", "is done")


def test_an_open_candidate_comes_with_its_command(story):
    candidate = story.town.candidate_id(story.leads.stripped, "n11")

    assert f"resolve --by NAME --accept {candidate}" in story.town.run("explain", story.leads.stripped).stdout


def test_an_unmapped_lead_is_explained_and_its_name_stays_text(story):
    shown = story.town.run("explain", story.leads.unmatched).stdout

    assert "follows no map entry" in shown
    assert "nothing on the region's map looks like the lead" in shown
    assert "\x1b" not in shown
    assert not [line for line in shown.splitlines() if line.startswith("Safety")]


def test_a_comment_since_the_snapshot_counts_at_once(story):
    table, lead = story.town.table, story.leads.rejected
    assert story.town.must("explain", lead)["safety"]["decision"] == "safe_to_delete"

    table.person.comment(lead, "Call on Monday")
    safety = story.town.must("explain", lead)["safety"]
    table.sql("delete from nc_comments")

    assert safety["reasons"] == ["manual_edits: the lead has a comment"]


def test_without_the_lead_table_it_says_so_and_calls_nothing_safe(story, copies):
    town = copies(story.town)
    town.configure(noco={"read_dsn_file": str(town.folder / "not-there")})

    untouched, edited = (town.must("explain", lead) for lead in (story.leads.rejected, story.leads.edited))

    assert (untouched["evidence"], untouched["safety"]["decision"]) == ("snapshot", "unknown")
    assert "the lead table could not be read" in untouched["notes"][0]
    assert edited["safety"]["decision"] == "protected"


@pytest.mark.parametrize(
    ("subject", "exit_code", "message"),
    [
        ("999999999", 1, "There is no lead 999999999"),
        ("way/1", 1, "No region has seen way/1"),
        ("No Such Door", 1, "No business matches"),
        ("9" * 30, 2, "neither a lead nor a map entry"),
    ],
)
def test_an_unknown_subject_gets_one_sentence(story, subject, exit_code, message):
    ran = story.town.run("explain", subject)

    assert (ran.exit_code, ran.stdout) == (exit_code, "")
    assert message in ran.stderr
