"""Drafts a profile from the tags and the taxonomy that the table's OSM leads have."""

import itertools
import logging
import re
from dataclasses import dataclass, replace
from pathlib import Path

from osmleads.config.seed_files import with_rows_added
from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.dbt.shared_build import ensure_shared, newest_lead_snapshot
from osmleads.jobs.loading_leads import load_noco
from osmleads.profiles.catalog import known_version, read_profiles, seed_path
from osmleads.profiles.decisions import copy_seeds, own_seed
from osmleads.profiles.rules import NAME, TAXONOMY, Profile
from osmleads.terminal import counted
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import snapshot_lock
from osmleads_core.statements import statement

log = logging.getLogger("osmleads")

LEFT_OUT = {
    "rare": "Too few in their search",
    "nameless": "Hardly ever named",
    "no_business": "No kind of business",
    "no_tag": "No lead's tags tell the key",
}


@dataclass(frozen=True)
class Draft:
    profile_id: str
    version: str
    osm_leads: int
    covered_leads: int
    rules: list[Row]
    left_out: list[Row]
    written: list[Path]


def draft_profile(workspace: Workspace, name: str) -> Draft:
    if not NAME.fullmatch(name):
        raise WrongCall("A profile's name is up to 60 lower-case letters, digits, _ or -; choose another.")
    if name in read_profiles(workspace.rules.folder):
        raise Refused(
            f"There is a profile {name} already. Nothing was written; choose another name, "
            "or remove its rows from the seeds."
        )
    with workspace.connect() as connection:
        tags = _tags_of_leads(workspace, connection)
        version = _unused_version(connection, name)
    taken = [tag for tag in tags if not tag["left_out"]]
    osm_leads = sum(tag["leads"] for tag in tags)
    if not taken:
        raise Refused(
            f"The table has {counted(osm_leads, 'OSM lead')}, and no tag among them is enough for a rule. "
            "Nothing was written; write the profile by hand, after `osmleads profile copy`."
        )
    rules = _rules(taken)
    profile = {"version": version, "description": "Drafted from the lead table", "retired": "no"}
    written = _add_to_seeds(workspace, name, {"profiles": [profile], "profile_rules": rules})
    left_out = [
        {"tag": _shown(tag), "leads": tag["leads"], "reason": tag["left_out"]}
        for tag in tags
        if tag["left_out"]
    ]
    return Draft(name, version, osm_leads, sum(tag["leads"] for tag in taken), rules, left_out, written)


def _tags_of_leads(workspace: Workspace, connection: Connection) -> list[Row]:
    if newest_lead_snapshot(connection) is None:
        load_noco(workspace, connection)
    ensure_shared(workspace, connection)
    log.info("Reading the tags of the OSM leads")
    with snapshot_lock(connection, shared=True), connection.transaction():
        connection.execute(f"set local search_path = {SHARED_SCHEMA}; set local jit = off")
        return connection.execute(statement(__file__, "draft"), {}).fetchall()


def _unused_version(connection: Connection, name: str) -> str:
    """A name may have been used before, and a draft must not inherit that version's approval."""
    unnumbered = Profile(name, "", "", is_retired=False, rules=[])
    versions = map(str, itertools.count(1))
    return next(each for each in versions if not known_version(connection, replace(unnumbered, version=each)))


def _rules(tags: list[Row]) -> list[Row]:
    """The tags come commonest first. A rarer one says more about an object that has both, and so goes first."""
    rules: dict[str, Row] = {}
    for place, tag in enumerate(tags):
        rule_id = re.sub(r"[^a-z0-9_-]", "_", f"{tag['tag_key']}_{tag['tag_value']}")[:50].lstrip("_")
        if rule_id in rules:
            rule_id += f"-{place}"
        borne = dict(zip(TAXONOMY, tag["taxonomy"], strict=True))
        rules[rule_id] = {
            "rule_id": rule_id,
            "effect": "include",
            "tag_key": tag["tag_key"],
            "tag_values": tag["tag_value"],
            "priority": len(tags) - place,
            **{column: text or borne["query_name"] or tag["tag_value"] for column, text in borne.items()},
            "leads": tag["leads"],
            "filled_in": [column for column, text in borne.items() if not text],
        }
    return list(rules.values())


def _add_to_seeds(workspace: Workspace, name: str, rows: dict[str, list[Row]]) -> list[Path]:
    """Both files are written in full before either takes its place."""
    copy_seeds(workspace)
    drafts = {}
    for seed, added in rows.items():
        path = own_seed(workspace, seed).resolve()
        drafts[path] = path.with_name(f".{path.name}")
        shipped = seed_path(workspace.rules.folder, seed).read_bytes()
        drafts[path].write_bytes(
            with_rows_added(path, shipped, [{"profile_id": name} | row for row in added])
        )
    return [draft.replace(path) for path, draft in drafts.items()]


def _shown(tag: Row) -> str:
    return f"{tag['tag_key'] or 'category'}={tag['tag_value']}"
