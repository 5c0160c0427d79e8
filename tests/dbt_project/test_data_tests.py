"""Each data test passed in the build, on rows. Here each fails, once what it guards is spoiled."""

from pathlib import Path

import pytest

STALE = "source_presence_state = 'stale_confirmed'"
SPOILS = {
    "a_lead_and_an_object_are_mapped_once": [
        "update lead_mappings set noco_record_id = 1",
        "update lead_mappings set osm_type = 'node', osm_id = 1",
    ],
    "actions_keep_to_the_safety_rules": [
        """update actions set values_after = values_after || '{"name": ""}' where kind = 'create'""",
        "update lead_mappings set osm_id = 22 where osm_id = 8",
        """update actions set values_after = values_after || '{"phone": ""}' where kind = 'refresh'""",
        """update lead_assessments set provenance = provenance || '{"phone": {"class": "unknown"}}'""",
        """update lead_assessments set record = record || '{"source": "gmaps"}'""",
        "update lead_assessments set safety = null",
        f"update source_presence set source_presence_state = 'missing' where {STALE}",
        "insert into actions select * from actions limit 1",
    ],
    "each_closure_word_says_something_known": ["update closure_words set says = 'clsoed'"],
    "each_lifecycle_tag_says_something_known": ["update lifecycle_tags set says = 'clsoed'"],
    "each_marker_claims_source_columns": ["update workflow_markers set claims = 'websight'"],
    "each_marker_names_a_safety_check": ["update workflow_markers set safety_check = 'enrichmnt'"],
    "every_inspected_lead_is_accounted_for": ["delete from lead_protections", "delete from lead_mappings"],
    "score_weights_name_each_feature_once": [
        "update score_weights set feature = 'same_nmae' where feature = 'same_name'",
        "update score_weights set weight = 'NaN' where feature = 'base'",
        "insert into score_weights select * from score_weights limit 1",
    ],
    "stale_objects_have_their_evidence": [
        f"update source_presence set consecutive_missing_snapshots = 1 where {STALE}",
        "update region_objects set payload_seen_at = '2026-04-01'",
        "update region_objects set is_live = true",
    ],
}
KEY_TESTS = ("grain", "unique")


def failures(sidecar, test):
    return sidecar.execute(f"select 1 from ({test['compiled_code']}\n) as failing").fetchall()


def replace_rows(sidecar, node, query):
    """By a plain table, since a view takes no rows and an index may refuse them."""
    sidecar.execute(f"alter table {node['relation_name']} rename to as_built")
    sidecar.execute(f"create table {node['relation_name']} as {query}")


def key_tests(build):
    tests = build.all("test").values()
    return [test for test in tests if test.get("test_metadata", {}).get("name") in KEY_TESTS]


def test_the_build_ran_every_unit_test_and_data_test(build):
    passed = {result["unique_id"] for result in build.results if result["status"] == "pass"}

    assert build.manifest["unit_tests"]
    assert passed == {*build.manifest["unit_tests"], *(t["unique_id"] for t in build.all("test").values())}


def test_every_model_has_rows(build, sidecar):
    empty = [
        name
        for name, model in build.all("model").items()
        if not sidecar.execute(f"select 1 from {model['relation_name']} limit 1").fetchall()
    ]

    assert empty == [], f"Give these a case in {Path(__file__).with_name('small_town.py')}"


def test_every_data_test_is_shown_to_fail(build):
    assert set(build.all("test")) == {*SPOILS, *(test["name"] for test in key_tests(build))}


@pytest.mark.parametrize(("name", "spoil"), [(name, spoil) for name in SPOILS for spoil in SPOILS[name]])
def test_a_data_test_fails_when_what_it_guards_is_spoiled(build, sidecar, name, spoil):
    test = build.all("test")[name]
    assert not failures(sidecar, test)

    sidecar.execute(spoil)

    assert failures(sidecar, test)


def test_each_key_test_fails_on_a_doubled_row(build, sidecar):
    found = {}
    for test in key_tests(build):
        with sidecar.transaction(force_rollback=True):
            doubled = "table as_built union all (table as_built limit 1)"
            replace_rows(sidecar, build.nodes[test["attached_node"]], doubled)
            found[test["name"]] = len(failures(sidecar, test))

    assert found
    assert found == dict.fromkeys(found, 1)
