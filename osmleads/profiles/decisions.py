"""What a person does with profiles: list, copy and approve them, and decide single objects."""

import shutil
from pathlib import Path

from osmleads.config.workspace import Workspace
from osmleads.deciders import named_person
from osmleads.profiles.catalog import (
    PROFILE_SEEDS,
    find_profile,
    known_version,
    read_profiles,
    record_version,
    seed_path,
)
from osmleads.profiles.rules import Profile
from osmleads.regions.decisions import ObjectId
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock
from osmleads_core.statements import statement


def list_profiles(workspace: Workspace) -> list[Row]:
    profiles = read_profiles(workspace.rules.folder)
    with workspace.connect() as connection:
        return [_standing(workspace, connection, profiles[name]) for name in sorted(profiles)]


def copy_seeds(workspace: Workspace) -> list[Path]:
    """Puts the profile seeds that the working folder lacks there, to be edited. Returns their paths."""
    (workspace.folder / "seeds").mkdir(exist_ok=True)
    return [
        shutil.copyfile(seed_path(workspace.rules.folder, name), path)
        for name in PROFILE_SEEDS
        if not (path := own_seed(workspace, name)).exists()
    ]


def own_seed(workspace: Workspace, name: str) -> Path:
    """Where the working folder has the seed, or else would have it."""
    folder = workspace.folder / "seeds"
    found = (path for path in folder.rglob("*") if path.name.lower() == f"{name}.csv")
    return next(found, folder / f"{name}.csv")


def approve_profile(workspace: Workspace, name: str, *, by: str, version: str | None = None) -> Row:
    by = named_person(by)
    profile = find_profile(read_profiles(workspace.rules.folder), name)
    if version is not None and version.strip() != profile.version:
        raise Refused(
            f"The seeds hold version {profile.version} of {name}, not {version}. Nothing was approved; "
            "read its rules, then approve that version."
        )
    if profile.is_retired:
        raise Refused(f"{name} is retired. Nothing was approved; set retired to no in profiles.csv first.")
    with workspace.connect() as connection, recording_lock(connection), connection.transaction():
        record_version(connection, profile)
        changed = connection.execute(
            "update ledger.profile_version set approved_by = %s, approved_at = now() "
            "where (profile_id, profile_version) = (%s, %s) and approved_at is null",
            [by, profile.id, profile.version],
        ).rowcount
        return _standing(workspace, connection, profile) | {"changed": bool(changed)}


def pending_objects(workspace: Workspace, region: str) -> list[Row]:
    """What the region's last recorded plan left to review, each with any decision made since."""
    names = workspace.region(region).profiles
    profiles = read_profiles(workspace.rules.folder)
    with workspace.connect() as connection:
        return [
            row
            for name in dict.fromkeys(names)
            for row in _pending(connection, region, find_profile(profiles, name))
        ]


def decide_objects(
    workspace: Workspace,
    name: str,
    objects: list[ObjectId],
    *,
    accept: bool,
    by: str,
    reason: str | None = None,
) -> int:
    """Decides all the objects or none. Returns how many decisions are new."""
    by = named_person(by)
    profile = find_profile(read_profiles(workspace.rules.folder), name)
    decision = "active" if accept else "excluded"
    with workspace.connect() as connection, recording_lock(connection), connection.transaction():
        return sum(_decide(connection, profile, osm_object, decision, by, reason) for osm_object in objects)


def _standing(workspace: Workspace, connection: Connection, profile: Profile) -> Row:
    known = known_version(connection, profile) or {"rules_hash": profile.rules_hash, "approved_by": None}
    is_unchanged = known["rules_hash"] == profile.rules_hash
    if not is_unchanged:
        status = "needs_new_version"
    elif profile.is_retired:
        status = "retired"
    else:
        status = "approved" if known["approved_by"] else "needs_approval"
    return {
        "profile_id": profile.id,
        "version": profile.version,
        "status": status,
        "approved_by": known["approved_by"] if is_unchanged else None,
        "rules": len(profile.rules),
        "rules_hash": profile.rules_hash,
        "regions": sorted(
            name for name, region in workspace.settings.regions.items() if profile.id in region.profiles
        ),
        "description": profile.description,
    }


def _pending(connection: Connection, region: str, profile: Profile) -> list[Row]:
    names = {"region": region, "profile": profile.id, "version": profile.version}
    evaluated = "(region_id, profile_id, profile_version) = (%(region)s, %(profile)s, %(version)s)"
    if not scalar(
        connection, f"select exists (select from ledger.osm_profile_eligibility where {evaluated})", names
    ):
        raise Refused(
            f"No plan of {region} has recorded version {profile.version} of {profile.id}; "
            f"run `osmleads plan {region}` first."
        )
    return connection.execute(statement(__file__, "pending_objects"), names).fetchall()


def _decide(
    connection: Connection, profile: Profile, osm_object: ObjectId, decision: str, by: str, reason: str | None
) -> bool:
    names = {"type": osm_object[0], "id": osm_object[1], "profile": profile.id, "version": profile.version}
    this_object = "(osm_type, osm_id, profile_id) = (%(type)s, %(id)s, %(profile)s)"
    judged = connection.execute(
        f"""
        select eligibility_state, rule_evidence_json as evidence
        from ledger.osm_profile_eligibility
        where region_id = any(array(select region_id from raw.region_setting))
            and {this_object} and profile_version = %(version)s
        order by evaluated_at desc limit 1
        """,
        names,
    ).fetchone()
    shown = f"{osm_object[0]}/{osm_object[1]}"
    if judged is None:
        raise WrongCall(
            f"No plan has judged {shown} under version {profile.version} of {profile.id}. "
            "Nothing was decided; check the id, or plan its region."
        )
    # A person may think again about what a person decided.
    if judged["eligibility_state"] != "pending_review" and "decided_by" not in judged["evidence"]:
        raise Refused(
            f"{shown} is {judged['eligibility_state']} in {profile.id} ({judged['evidence']['reason']}), not "
            "pending_review. Nothing was decided; `osmleads profile pending REGION` lists what is."
        )
    return bool(
        connection.execute(
            statement(__file__, "decide_object"),
            names
            | {"hash": judged["evidence"]["compared_hash"], "decision": decision, "by": by, "reason": reason},
        ).rowcount
    )
