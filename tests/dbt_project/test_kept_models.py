"""A kept model that reads something which it does not watch would go stale in silence."""

# A plan builds in full when one of these changes. The parsed rules are their seed's alone.
PREMISES = {"setting", "region_setting", "int_profile_rules_parsed"}
# Inputs that a watched model stands for without reading them, each with the reason.
STOOD_FOR = {
    "lead": "`loaded_in` changes with the row",
    "lead_snapshot": "only `comments_readable` is read",
    "action": "an action never changes, and the journal names it",
    "int_leads_normalized": "`loaded_in` changes with the row",
    "int_objects_normalized": "it follows from the object's version",
    "int_objects_chained": "`is_chain` is not read",
    "int_objects_resolved": "it follows from the object's version",
}
# Inputs that one model need not watch, each with the reason.
HARMLESS = {
    ("candidates", "adoption_candidate"): "a lead that may have an answer is always listed",
    ("candidates", "reopened_candidate"): "as above",
    ("candidates", "osm_lead_tombstone"): "as above",
    ("int_pairs_blocked", "int_lead_blocks"): "it is built for the same list",
}


def unwatched_inputs(nodes):
    def inputs(node):
        """Through views and functions, down to tables."""
        for parent in map(nodes.get, node["depends_on"]["nodes"]):
            if parent["resource_type"] == "function" or parent["config"].get("materialized") == "view":
                yield from inputs(parent)
            elif parent["resource_type"] != "seed":
                yield parent["name"]

    models = {node["name"]: node for node in nodes.values() if node["resource_type"] == "model"}
    found = set()
    for name, model in models.items():
        kept = model["config"]["meta"]
        watched = {entry.partition(".")[0] for entry in kept.get("follows", []) + kept.get("rebuilt_by", [])}
        if watched:
            stand_ins = [models[other] for other in watched if models[other]["fqn"][1] == "changes"]
            covered = watched | PREMISES | {table for other in stand_ins for table in inputs(other)}
            found |= {(name, table) for table in set(inputs(model)) - covered}
    return found


def test_show(build):
    print(sorted(unwatched_inputs(build.nodes | build.manifest["sources"])))
    assert 0
