"""A kept model that reads something which it does not watch would go stale in silence."""

import copy

# A plan builds in full when a setting changes, and the parsed rules follow from their seed alone.
PREMISES = {"setting", "region_setting", "int_profile_rules_parsed"}
# What needs no watching, by the reason why.
HARMLESS = {
    "`loaded_in` changes with the row": {
        "lead": "candidates int_changes_offered int_leads_in_question int_leads_marked int_leads_read",
    },
    "the columns that differ are not read": {
        "int_objects_chained": "business_identities candidates int_changes_offered",
        "int_leads_listed": "candidates",
        "source_snapshot": "int_objects_normalized int_objects_wanted",
    },
    "a lead that may have an answer or a tombstone is always listed": {
        "adoption_candidate": "candidates",
        "reopened_candidate": "candidates",
        "osm_lead_tombstone": "candidates",
    },
    "it changes only with the journal": {
        "action": "int_leads_marked",
        "noco_source_baseline": "int_leads_in_question",
    },
    "it follows from the object's version": {"int_objects_normalized": "int_changes_offered"},
    "it is built for the same list": {"int_lead_blocks": "int_pairs_blocked"},
}
EXCUSED = {
    (model, table)
    for tables in HARMLESS.values()
    for table, models in tables.items()
    for model in models.split()
}


def unwatched_inputs(nodes):
    models = {node["name"]: node for node in nodes.values() if node["resource_type"] == "model"}

    def inputs(node):
        """Through views and functions, down to tables."""
        for parent in map(nodes.get, node["depends_on"]["nodes"]):
            if parent["resource_type"] == "function" or parent["config"].get("materialized") == "view":
                yield from inputs(parent)
            elif parent["resource_type"] != "seed":
                yield parent["name"]

    def watched_by(model):
        kept = model["config"]["meta"]
        return {entry.partition(".")[0] for entry in kept.get("follows", []) + kept.get("rebuilt_by", [])}

    found = set()
    for name, model in models.items():
        if watched := watched_by(model):
            # A model of models/changes stands for all that it reads.
            stand_ins = [models[other] for other in watched if models[other]["fqn"][1] == "changes"]
            in_step = {other for other in models if watched_by(models[other]) == watched}
            covered = watched | in_step | PREMISES | {table for other in stand_ins for table in inputs(other)}
            found |= {(name, table) for table in set(inputs(model)) - covered}
    return found


def test_a_kept_model_watches_all_that_it_reads(build):
    assert unwatched_inputs(build.nodes | build.manifest["sources"]) == EXCUSED


def test_a_new_input_is_noticed(build):
    nodes = copy.deepcopy(build.nodes | build.manifest["sources"])
    nodes["model.osmleads.int_pairs_compared"]["depends_on"]["nodes"].append(
        "source.osmleads.raw.lead_comment"
    )

    assert unwatched_inputs(nodes) - EXCUSED == {("int_pairs_compared", "lead_comment")}
