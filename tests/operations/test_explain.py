"""`explain` tells a lead's or an object's story, and decides nothing itself."""

import pytest

import osmleads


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
        "node/1 is first seen in town",
        'changes phone from "+377 93 00 00 01" to "+377 93 00 00 02"',
        "scraper@example.org, a scraper, adds the row",
        "the row names the object's id",
        f"Plan {story.may.id} proposes to refresh",
        "tester approves the refresh",
        "back as done",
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
    assert_in_order(by_lead, "is last seen", "is missing", "proposes to delete", "approves", "Tombstone")
    assert by_object == by_lead | {"subject": "object"}


def test_a_protected_lead_names_who_changed_what(story):
    explained = story.town.must("explain", story.leads.edited)
    shown = story.town.run("explain", story.leads.edited).stdout

    assert explained["presence"]["state"] == "stale_confirmed"
    assert explained["provenance"]["email"]["class"] == "manual_owned"
    edits = [text for text in texts(explained) if "person@example.org" in text]
    assert edits == ['person@example.org, a person, changes email from blank to "owner@kept.example".']
    assert "Protected from deletion" in shown
    assert "The delete in town: protected by" in shown


@pytest.mark.parametrize("fate", ["edited", "missing", "rejected", "unmatched"])
def test_its_safety_is_that_of_the_python_api(story, fate):
    lead = getattr(story.leads, fate)
    relationships = osmleads.fetch_relationships(lead, config=story.town.config)
    expected = osmleads.is_safe_to_delete_noco_lead(story.town.table.person.row(lead), relationships)

    safety = story.town.must("explain", lead)["safety"]

    assert {"decision": safety["decision"], "reasons": safety["reasons"]} == expected


def test_a_missing_object_says_what_holds_it(story):
    assert (
        "too_few_snapshots (town): too few monthly snapshots lack it"
        in story.town.run("explain", "n4").stdout
    )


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
    assert_in_order(explained, "proposes to create", f"back as done, in lead {explained['lead']['id']}")


def test_an_open_candidate_comes_with_its_command(story):
    candidate = story.town.candidate_id(story.leads.stripped, "n11")

    assert f"resolve --by NAME --accept {candidate}" in story.town.run("explain", story.leads.stripped).stdout


def test_an_unmapped_lead_is_explained_and_its_name_stays_text(story):
    shown = story.town.run("explain", story.leads.unmatched).stdout

    assert "It is mapped to no object" in shown
    assert "left unmatched: nothing on the region's map looks like the lead" in shown
    assert "\x1b" not in shown
    assert [line for line in shown.splitlines() if line.startswith("Safety")] == [
        "Safety    Not known to be safe, and so never deleted, as the row is now:"
    ]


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
