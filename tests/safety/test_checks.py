"""The twelve checks, each shown on a lead that only it tells from one that is safe to delete.

scripts/remove_each_check.py runs this module against the function with one check taken out.
"""

import copy
from types import SimpleNamespace

import pytest

from noco.contract import BY_NAME
from osmleads import fetch_relationships, is_safe_to_delete_noco_lead

WEBSITE_FIELDS = {
    "Website_Found_By_Scraper": True,
    "website_last_checked_at": "2026-01-05 10:00:00",
    "website_enrichment_status": "queued",
    "website_enrichment_reason": "no match",
    "Website_Review_Candidates": "[]",
    "Website_Review_Summary": "unclear",
    "Website_Review_Status": "claimed",
    "Website_Review_Selected_URL": "https://picked.example",
}
MARKERS = WEBSITE_FIELDS | {
    "Enriched_Luxeillum": True,
    "Enriched_Saas": True,
    "Email_Found": True,
    "Blocked": True,
    "Blocked_SaaS": True,
    "Offer_URL": "https://offers.example/1",
    "Prospect_URL": "https://prospects.example/1",
}
# Rows that were like this before their first snapshot, so that no recorded change protects them.
BORN_WITH = {name: {name: value} for name, value in MARKERS.items()} | {
    "untouched": {},
    "commented": {},
    "edited": {},
    "downstream": {},
    "in_campaign": {},
    "missing_once": {},
    "legacy": {"raw_tags_json": ""},
    "unproven": {"phone": "+377 93 99 99 99"},
    "other_source": {"source": "gmaps"},
    "google_id": {"place_id": "ChIJ"},
    "row_meta": {"nc_row_meta": {"lock": 1}},
}


@pytest.fixture(scope="module")
def story(story_town):
    town, leads, objects = story_town, {}, {}
    for number, (case, fields) in enumerate(BORN_WITH.items(), 1):
        objects[case] = town.add(f"n{number}", name=f"Cafe {number}", website=f"https://cafe{number}.mc")
        leads[case] = town.scraped_lead(objects[case], **fields)
    town.table.comment(leads["commented"])
    town.table.update(leads["edited"], audit=False)
    town.table.send_downstream(leads["downstream"])
    town.table.send_downstream(leads["in_campaign"], imported=True)
    town.snapshot()
    town.load("2026-01-01")
    town.remove(*(name for case, name in objects.items() if case != "missing_once"))
    town.load("2026-02-01")
    town.remove(objects["missing_once"])
    town.load("2026-04-01")
    plan = town.plan()
    evidence = {case: fetch_relationships(lead, config=town.config) for case, lead in leads.items()}
    return SimpleNamespace(town=town, leads=leads, plan=plan, evidence=evidence)


def judge(story, case="untouched", record=None, **evidence):
    record = story.town.table.row(story.leads[case]) if record is None else record
    answer = is_safe_to_delete_noco_lead(record, story.evidence[case] | evidence)
    return answer["decision"], {reason.partition(":")[0] for reason in answer["reasons"]}


def stopped_by(story, case, check, decision="protected"):
    found, checks = judge(story, case)
    return (found, check in checks, story.plan.actions_for(story.leads[case])) == (decision, True, [])


def untouched_record(story):
    return story.town.table.row(story.leads["untouched"])


def test_exact_untouched_stale_osm_row_is_safe_only_with_complete_sidecar_evidence(story):
    assert judge(story)[0] == "safe_to_delete"
    assert story.plan.kinds_for(story.leads["untouched"]) == ["delete"]
    for piece in ("mapping", "baseline", "presence", "open_questions", "changes", "comments", "downstream"):
        assert judge(story, **{piece: None})[0] == "unknown", piece
        rest = {key: value for key, value in story.evidence["untouched"].items() if key != piece}
        assert is_safe_to_delete_noco_lead(untouched_record(story), rest)["decision"] == "unknown", piece


def test_another_source_is_unknown(story):
    assert stopped_by(story, "other_source", "source_identity", "unknown")


def test_another_leads_evidence_proves_nothing(story):
    assert judge(story, "commented", record=untouched_record(story))[0] == "unknown"


def test_one_missing_snapshot_stops_the_deletion(story):
    assert stopped_by(story, "missing_once", "source_staleness")


def test_a_trashed_row_is_unknown(story):
    decision, checks = judge(story, record=untouched_record(story) | {"__nc_deleted": True})

    assert (decision, "row_state" in checks) == ("unknown", True)


@pytest.mark.parametrize("field", ["phone", "Email_Found", "Offer_URL", "__nc_deleted", "updated_at"])
def test_unknown_returned_on_missing_schema_field(story, field):
    record = {name: value for name, value in untouched_record(story).items() if name != field}

    assert judge(story, record=record)[0] == "unknown"


def test_a_column_that_the_contract_lacks_is_unknown(story):
    assert judge(story, record=untouched_record(story) | {"Notes": ""})[0] == "unknown"


def test_legacy_rows_without_complete_baseline_evidence_are_protected(story):
    assert stopped_by(story, "legacy", "source_values")
    assert stopped_by(story, "unproven", "source_values")


def test_another_scrapers_id_protects(story):
    assert stopped_by(story, "google_id", "source_values")


@pytest.mark.parametrize("field", WEBSITE_FIELDS)
def test_rows_with_any_website_workflow_field_are_protected(story, field):
    assert stopped_by(story, field, "website_workflow")


@pytest.mark.parametrize("field", ["Enriched_Luxeillum", "Enriched_Saas", "Email_Found"])
def test_rows_with_enrichment_flags_are_protected(story, field):
    assert stopped_by(story, field, "enrichment")


@pytest.mark.parametrize("field", ["Blocked", "Blocked_SaaS"])
def test_blocked_rows_are_protected(story, field):
    assert stopped_by(story, field, "block_flags")


@pytest.mark.parametrize("field", ["Offer_URL", "Prospect_URL"])
def test_rows_with_offer_or_prospect_urls_are_protected(story, field):
    assert stopped_by(story, field, "generated_assets")


@pytest.mark.parametrize("case", ["commented", "edited", "row_meta"])
def test_a_persons_touch_protects(story, case):
    assert stopped_by(story, case, "manual_edits")


def test_a_record_that_differs_from_the_snapshot_is_protected(story):
    assert judge(story, record=untouched_record(story) | {"job_id": "mine"}) == (
        "protected",
        {"manual_edits"},
    )


def test_a_downstream_row_protects(story):
    assert stopped_by(story, "downstream", "downstream_rows")
    assert "campaigns" not in judge(story, "downstream")[1]


def test_campaign_membership_protects(story):
    assert stopped_by(story, "in_campaign", "campaigns")


@pytest.mark.parametrize("field", ["website_enrichment_status", "Website_Review_Status"])
def test_a_locked_or_claimed_row_is_protected(story, field):
    assert stopped_by(story, field, "workflow_locks")


@pytest.mark.parametrize("doubt", [{"unreadable": ["saas_leads"]}, {"is_configured": False}])
def test_relationship_lookup_failure_returns_unknown_which_outranks_protected(story, doubt):
    downstream = story.evidence["Blocked"]["downstream"] | doubt

    decision, checks = judge(story, "Blocked", downstream=downstream)

    assert decision == "unknown"
    assert {"block_flags", "downstream_rows", "campaigns"} <= checks


def test_a_record_may_be_keyed_by_titles(story):
    record = {BY_NAME[name].title: value for name, value in untouched_record(story).items()}

    assert judge(story, record=record)[0] == "safe_to_delete"


@pytest.mark.parametrize(
    "junk", [None, 7, "row", [], {}, {1: object()}, {"Id": "x"}, {"id": 1, "name": "\0"}]
)
def test_the_function_never_raises(story, junk):
    evidence = copy.deepcopy(story.evidence["untouched"])

    assert is_safe_to_delete_noco_lead(junk, evidence)["decision"] == "unknown"
    assert (
        is_safe_to_delete_noco_lead(untouched_record(story), junk, config=story.town.config)["decision"]
        == "unknown"
    )
    assert judge(story, changes=junk, presence=junk)[0] == "unknown"


def test_a_failed_fetch_gives_unknown_with_its_cause(story, tmp_path):
    for evidence in (
        fetch_relationships(99999, config=story.town.config),
        fetch_relationships(1, config=tmp_path / "no"),
    ):
        answer = is_safe_to_delete_noco_lead(untouched_record(story), evidence)

        assert answer["decision"] == "unknown"
        assert evidence["error"] in answer["reasons"][0]


def test_the_function_and_the_model_agree_on_every_row(story):
    for case, lead in story.leads.items():
        modelled = story.plan.assessments[lead]["safety"]
        answer = is_safe_to_delete_noco_lead(story.town.table.row(lead), story.evidence[case])

        assert answer == {"decision": modelled["decision"], "reasons": modelled["reasons"]}, case
