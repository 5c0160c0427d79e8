"""One table of rows from several scrapers meets one extract."""

import json
from types import SimpleNamespace

import pytest

from tests.matching.mixed_table import tell


@pytest.fixture(scope="module")
def story(story_town):
    return tell(story_town)


def kinds(candidates):
    return [(candidate["kind"], candidate["object"]) for candidate in candidates]


def rule_of(story, lead):
    mapping = story.plan.mappings[lead]
    return mapping["object"], mapping["adoption_outcome"], mapping["adoption_rule"]


def test_an_exact_id_is_adopted_whatever_the_country(story):
    assert rule_of(story, story.leads.exact) == ("n1", "exact", "rank_1")
    assert rule_of(story, story.leads.spreadsheet) == ("n3", "exact", "rank_1")


def test_exact_osm_url_adoption_with_blank_osm_type_and_osm_id(story):
    assert rule_of(story, story.leads.url_only) == ("n2", "exact", "rank_2")
    assert story.plan.changes_for(story.leads.url_only) == {"osm_type": "node", "osm_id": "2"}


@pytest.mark.parametrize(("rank", "name_of_object"), [(3, "n10"), (4, "n11"), (5, "n12"), (6, "n13")])
def test_another_scrapers_row_is_adopted_and_never_written_to(story, rank, name_of_object):
    lead = getattr(story.leads, f"rank_{rank}")

    assert rule_of(story, lead) == (name_of_object, "high_confidence", f"rank_{rank}")
    assert story.plan.actions_for(name_of_object) == []


def test_an_adoption_keeps_its_evidence(story):
    (mapping,) = story.town.sql(
        "select * from ledger.noco_lead_mapping where noco_record_id = %s", [story.leads.rank_5]
    )
    evidence = mapping["evidence_json"]

    assert len(evidence["matched_fields"]) >= 3
    assert evidence["lead"]["phone"] == "00377 93121212"
    assert evidence["normalized"]["lead"]["phone_keys"] == ["+37793121212"]
    assert evidence["run_id"] == story.town.sql("select run_id from ledger.plan order by id")[0]["run_id"]
    assert evidence["code_version"]


def test_a_mapped_business_has_an_identity(story):
    (row,) = story.town.sql("select * from ledger.business_identity where normalized_domain = 'oldanchor.mc'")

    assert (row["normalized_name"], row["country"], len(row["geohash"])) == ("old anchor", "MC", 7)
    assert story.town.sql("select ops_shared.geohash(57.64911, 10.40744)") == [{"geohash": "u4pruyd"}]


def test_phone_adoption_requires_name_and_address_corroboration(story):
    assert story.plan.object_of(story.leads.phone_only) is None
    assert kinds(story.plan.candidates_for(story.leads.phone_only)) == [("match", "n21")]
    assert story.plan.actions_for("n21") == []


def test_ids_that_disagree_with_the_url_are_a_collision_and_create_neither_object(story):
    assert sorted(kinds(story.plan.candidates_for(story.leads.torn))) == [
        ("collision", "n23"),
        ("collision", "n24"),
    ]
    assert story.plan.actions_for("n23") == story.plan.actions_for("n24") == []


def test_ambiguous_and_unmatched_candidates_are_stored_outside_noco_lead_mapping(story):
    leads = [story.leads.fuzzy, story.leads.stranger]
    statuses = {row["noco_record_id"]: row["result_status"] for row in story.stored}

    assert [statuses[lead] for lead in leads] == ["ambiguous", "unmatched"]
    assert (
        story.town.sql("select from ledger.noco_lead_mapping where noco_record_id = any(%s)", [leads]) == []
    )


def test_an_id_never_seen_is_reported_and_has_no_presence(story):
    (candidate,) = story.plan.candidates_for(story.leads.never_seen)

    assert candidate["evidence_json"]["reasons"] == ["id_never_seen"]
    assert "n404" not in story.plan.presence


def test_another_countrys_namesake_is_not_inspected(story):
    assert story.leads.abroad not in story.plan.protections


def test_unmatched_rows_of_other_sources_have_protection_reasons(story):
    assert story.plan.protections[story.leads.stranger] == [
        "another source",
        "values of another source",
        "no baseline",
        "Blocked is set",
    ]
    assert story.plan.protections[story.leads.exact] == []


@pytest.mark.parametrize(
    ("lead", "problem"),
    [
        ("broken", "broken_raw_tags_json"),
        ("nul", "broken_raw_tags_json"),
        ("nonsense", "nonsense_osm_id"),
        ("huge", "oversized_value"),
    ],
)
def test_a_damaged_row_is_reported_and_protected(story, lead, problem):
    assert {problem, "incomplete baseline"} <= set(story.plan.protections[getattr(story.leads, lead)])


def test_of_a_business_mapped_twice_exactly_one_is_created(story):
    assert story.plan.kinds_for("n40") == ["create"]
    assert story.plan.holds_for("w40") == ["mapped twice"]


def test_a_second_object_with_a_mapped_leads_name_and_site_is_held(story):
    assert kinds(story.plan.candidates_for(story.leads.first_of_two)) == [("duplicate", "n54")]
    assert story.plan.actions_for("n54") == []


def test_other_branches_of_a_chain_are_created(story):
    assert story.plan.kinds_for("n51") == story.plan.kinds_for("n52") == ["create"]


def test_a_brand_names_a_lead_and_nothing_nameless_or_closed_is_created(story):
    assert story.plan.actions_for("n41")[0]["values_after"]["name"] == "Beanery"
    assert story.plan.actions_for("n42") == story.plan.actions_for("n43") == []


def test_a_create_has_the_32_fields(story):
    (create,) = story.plan.actions_for("n25")
    fields = create["values_after"]

    assert len(fields) == 32
    assert None not in fields.values()
    assert json.loads(fields["raw_tags_json"]) == story.town.objects["n25"].tags
    assert [fields[name] for name in ("source", "osm_url", "address", "country_code", "country_name")] == [
        "OSM",
        "https://www.openstreetmap.org/node/25",
        "25 Rue Grimaldi, Monaco",
        "mc",
        "Monaco",
    ]


@pytest.fixture(scope="module")
def after(story):
    """A person answers some of the questions, others edit two rows, and the region is planned again."""
    town, leads = story.town, story.leads
    both = [town.candidate_id(lead, "n20") for lead in leads.rivals]
    refused = town.run("resolve", "--by", "tester", "--accept", *both)
    of_google = town.must("resolve", "--by", "tester", "--suggested", "collision", "--source", "gmaps")
    town.resolve(leads.fuzzy, "n22", "reject")
    town.resolve(leads.lost_id, "n26")
    town.resolve(leads.first_of_two, "n54", "reject")
    town.resolve(leads.trashed, "n34")
    town.must("resolve", "--by", "tester", "--detach", leads.rank_4)
    town.table.update(leads.rank_6, address="Quai Antoine 5")
    town.table.update(leads.spreadsheet, osm_id="30303")
    town.snapshot()
    town.plan()
    town.resolve(leads.spreadsheet, "n30303", "reject")
    return SimpleNamespace(refused=refused, of_google=of_google, plan=town.plan())


def test_two_rows_cannot_both_be_accepted_for_one_object(after):
    assert after.refused.exit_code == 3
    assert "choose one" in after.refused.stderr


def test_suggestions_are_accepted_in_bulk_by_source(story, after):
    assert after.of_google["accepted"] == 1
    assert [after.plan.object_of(lead) for lead in story.leads.rivals] == [None, "n20"]


@pytest.mark.parametrize("name_of_object", ["n22", "n54", "n34"])
def test_an_answered_question_frees_the_create(after, name_of_object):
    assert after.plan.kinds_for(name_of_object) == ["create"]


def test_a_remapped_row_keeps_its_old_id_without_a_collision(story, after):
    assert after.plan.mappings[story.leads.lost_id]["adoption_outcome"] == "remapped"
    assert after.plan.candidates_for(story.leads.lost_id) == after.plan.actions_for(story.leads.lost_id) == []


def test_detaching_bars_the_pair_and_frees_the_object(story, after):
    assert after.plan.object_of(story.leads.rank_4) is None
    assert "n11" not in [row["object"] for row in after.plan.candidates_for(story.leads.rank_4)]
    assert after.plan.kinds_for("n11") == ["create"]


def test_a_mapping_that_would_not_be_made_again_is_listed_and_stands(story, after):
    doubts = {row["noco_record_id"]: row["cause"] for row in after.plan.summary["mappings_in_doubt"]["first"]}

    assert doubts[story.leads.rank_6] == "the lead or the object changed"
    assert story.leads.rank_5 not in doubts
    assert after.plan.object_of(story.leads.rank_6) == "n13"


def test_an_unchanged_candidate_is_not_stored_again(story, after):
    query = "select id from ledger.adoption_candidate where noco_record_id = %s"

    assert len(story.town.sql(query, [story.leads.stranger])) == 1
    assert len(story.town.sql(query, [story.leads.torn])) == 2


def test_a_rejection_stands_even_if_the_named_object_was_never_seen(story, after):
    assert [row["decision"] for row in after.plan.candidates_for(story.leads.spreadsheet)] == ["rejected"]
