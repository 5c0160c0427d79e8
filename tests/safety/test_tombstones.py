"""Against the real NocoDB: what follows a refresh, a deletion and a clean-up."""

from types import SimpleNamespace

import pytest

from tests.support.stories import told

CHAIN = {"name": "Burger Baron", "brand": "Burger Baron", "website": "https://burgerbaron.com"}


@pytest.fixture(scope="module")
def story(noco_story_town):
    town = noco_story_town
    businesses = {
        "n1": {"name": "Comes Back"},
        "n2": {"name": "New Id Nearby"},
        "n3": {"name": "Same Site", "website": "https://samesite.mc"},
        "n4": CHAIN,
        "n5": {"name": "Namesake"},
        "n6": {"name": "Refreshed", "phone": "+377 93 00 00 01"},
        "n7": {"name": "Refresh Fails", "phone": "+377 93 00 00 07"},
        "n8": {"name": "A Bakery", "shop": "bakery"},
        "n9": {"name": "Known Baker", "shop": "bakery"},
        "n10": {"name": "Deleted By Hand"},
        "n11": {"name": "Once A Florist", "shop": "florist"},
    }
    leads = {name: town.scraped_lead(town.add(name, tags)) for name, tags in businesses.items()}
    town.table.person.comment(leads["n9"], "A customer")
    town.snapshot()
    town.load("2026-01-01")
    successors = [
        town.add("w2", name="New Id Nearby", near="n2", metres=90),
        town.add("n103", name="The Same Site", website="samesite.mc"),
        town.add("n104", CHAIN, near="n4", metres=500),
        town.add("n105", name="Namesake", near="n5", metres=150),
    ]
    later = {name: town.objects.pop(name) for name in ["n1", *successors]}
    town.remove("n2", "n3", "n4", "n5")
    town.retag("n6", phone="+377 93 00 00 02")
    town.retag("n7", phone="+377 93 00 00 08")
    town.load("2026-02-01")
    town.load("2026-04-01")
    first = town.plan()
    # NocoDB answers 200 to a PATCH that its database refuses.
    town.table.sql(
        f"alter table {town.table.relation} add constraint not_that check (phone <> '+377 93 00 00 08')"
    )
    try:
        town.approve(first.id)
        applied = town.run("apply", first.id, "--json")
    finally:
        town.table.sql(f"alter table {town.table.relation} drop constraint not_that")

    town.table.person.delete(leads["n10"])
    town.objects.update(later)
    town.retag("n11", shop=None, building="yes")
    town.configure(regions={"next-door": {"countries": ["MC"], "profiles": ["luxeillum"]}})
    town.load("2026-05-01", "next-door")
    return SimpleNamespace(town=town, leads=leads, applied=applied, returned=town.plan("next-door"))


def baselines(story, name):
    query = "select * from ledger.noco_source_baseline where noco_record_id = %s order by id"
    return story.town.sql(query, [story.leads[name]])


def test_a_validated_refresh_creates_a_new_baseline_and_supersedes_the_previous_baseline(story):
    old, new = baselines(story, "n6")

    assert (new["previous_baseline_id"], new["superseded_at"]) == (old["id"], None)
    assert old["superseded_at"] is not None
    assert new["source_owned_field_values"]["phone"] == story.town.table.row(story.leads["n6"])["phone"]
    assert [new["provenance_evidence_json"]["proofs"][field] for field in ("phone", "name")] == [
        "refresh",
        "raw_tags_json",
    ]


def test_a_failed_refresh_leaves_the_current_baseline_unchanged(story):
    (baseline,) = baselines(story, "n7")

    assert (story.applied.exit_code, story.applied.json["failed"]) == (1, 1)
    assert (baseline["source_owned_field_values"]["phone"], baseline["superseded_at"]) == (
        "+377 93 00 00 07",
        None,
    )
    assert story.returned.changes_for(story.leads["n7"]) == {"phone": "+377 93 00 00 08"}


def test_a_tombstone_keeps_the_business_and_the_evidence(story):
    query = "select * from ledger.osm_lead_tombstone where previous_noco_record_id = %s"
    (tombstone,) = story.town.sql(query, [story.leads["n3"]])

    assert (tombstone["last_known_name"], tombstone["last_known_domain"]) == ("Same Site", "samesite.mc")
    assert tombstone["prior_osm_identities"] == [{"osm_type": "node", "osm_id": 3}]
    assert "safe_to_delete" in str(tombstone["safety_evidence_json"])


@pytest.mark.parametrize("name", ["n1", "w2", "n103"])
def test_tombstoned_source_is_not_recreated_on_next_refresh_in_any_region(story, name):
    assert story.returned.actions_for(name) == []
    assert [(row["kind"], row["result_status"]) for row in story.returned.candidates_for(name)] == [
        ("tombstone", "needs_review")
    ]


@pytest.mark.parametrize("name", ["n104", "n105"])
def test_a_tombstone_blocks_no_other_branch_and_no_namesake_beyond_100_m(story, name):
    assert story.returned.kinds_for(name) == ["create"]


def test_a_lead_that_a_person_deleted_is_not_created_again_without_review(story):
    assert story.returned.holds_for("n10") == ["a question waits (deleted lead)"]


def test_only_a_named_persons_acceptance_supersedes_a_tombstone(story):
    town, leads = story.town, story.leads
    town.resolve(leads["n1"], "n1")
    town.resolve(leads["n2"], "w2", "reject")
    town.resolve(leads["n10"], "n10")

    plan = town.plan("next-door")

    (superseded,) = town.sql("select * from ledger.osm_lead_tombstone where superseded_at is not null")
    assert (superseded["previous_noco_record_id"], superseded["superseded_by"]) == (leads["n1"], "tester")
    assert "candidate" in superseded["superseded_reason"]
    assert [plan.kinds_for(name) for name in ("n1", "w2", "n10")] == [["create"], [], ["create"]]


def test_a_clean_up_is_a_plan_of_its_own_with_every_check_and_no_approval_by_kind(story):
    town, leads = story.town, story.leads
    assert story.returned.actions_for("n8") == []

    by_default = town.plan("next-door", cleanup_profile="luxeillum")
    cleanup = town.plan("next-door", cleanup_profile="luxeillum", include_uncovered=True)
    by_kind = town.run("approve", cleanup.id, "--by", "tester", "--kind", "delete")
    town.must("approve", cleanup.id, "--by", "tester", "--id", cleanup.actions_for("n8")[0]["id"])
    answer, details = told(town, leads["n8"])
    town.must("apply", cleanup.id)

    assert "Deleting the lead, as part of a clean-up, is approved, and happens with the next" in answer
    assert "would not delete" not in details
    assert [(action["kind"], action["object"]) for action in by_default.actions] == [("delete", "n11")]
    assert "--include-uncovered" in by_default.holds_for("n8")[0]
    assert [action["object"] for action in cleanup.actions] == ["n8", "n11"]
    assert cleanup.holds_for("n9") == ["protected by edits or comments"]
    assert by_kind.exit_code == 3
    assert (town.table.row(leads["n8"]), town.table.row(leads["n9"])["name"]) == (None, "Known Baker")
