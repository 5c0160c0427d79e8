"""The profiles of a working folder, and where each of their versions stands."""

import csv
from pathlib import Path

from psycopg.types.json import Jsonb

from osmleads.config.workspace import Workspace
from osmleads.dbt.rules import shipped_project
from osmleads.profiles.rules import Profile, parse_profiles
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.errors import Refused, WrongCall

PROFILE_SEEDS = ("profiles", "profile_rules")
SHIPPED_APPROVER = "osmleads"


def read_seed(project: Path, name: str) -> list[dict[str, str]]:
    with seed_path(project, name).open(encoding="utf-8-sig", newline="") as file:
        return [{name: row[name] for name in row if name} for row in csv.DictReader(file, restval="")]


def seed_path(project: Path, name: str) -> Path:
    for path in (project / "seeds").rglob(f"{name}.csv"):
        return path
    raise WrongCall(f"The dbt project has no seed {name}.csv; restore it from {shipped_project() / 'seeds'}.")


def read_profiles(project: Path) -> dict[str, Profile]:
    return parse_profiles(*(read_seed(project, name) for name in PROFILE_SEEDS))


def find_profile(profiles: dict[str, Profile], name: str) -> Profile:
    if name not in profiles:
        known = ", ".join(sorted(profiles)) or "none"
        raise WrongCall(
            f"There is no profile {name} (there are: {known}); correct the name, or add it to the seeds."
        )
    return profiles[name]


def region_profiles(workspace: Workspace, region: str) -> list[Profile]:
    profiles = read_profiles(workspace.rules.folder)
    return [find_profile(profiles, name) for name in dict.fromkeys(workspace.region(region).profiles)]


def kept_tags(workspace: Workspace, region: str) -> list[str]:
    """The tag keys for which a load of this region keeps an object, sorted."""
    keys = {row["key"].strip() for row in read_seed(workspace.rules.folder, "business_keys")} - {""}
    return sorted(keys.union(*(profile.needed_keys for profile in region_profiles(workspace, region))))


def known_version(connection: Connection, profile: Profile) -> Row | None:
    """The rules hash and the approver of the profile's version, if it is recorded or ships."""
    recorded = connection.execute(
        "select rules_hash, approved_by from ledger.profile_version "
        "where (profile_id, profile_version) = (%s, %s)",
        [profile.id, profile.version],
    ).fetchone()
    for row in read_seed(shipped_project(), "shipped_profile_versions"):
        if not recorded and (row["profile_id"], row["version"]) == (profile.id, profile.version):
            return {"rules_hash": row["rules_hash"], "approved_by": SHIPPED_APPROVER}
    return recorded


def check_version(connection: Connection, profile: Profile) -> str | None:
    """Refuses changed rules under a known version. Returns who approved the version, if anyone has."""
    known = known_version(connection, profile)
    if known and known["rules_hash"] != profile.rules_hash:
        raise Refused(
            f"The rules of {profile.id} differ from those known as version {profile.version}. Nothing was "
            "recorded; give it a new version in profiles.csv, "
            f"then run `osmleads profile approve {profile.id}`."
        )
    return known["approved_by"] if known else None


def record_version(connection: Connection, profile: Profile) -> None:
    approved_by = check_version(connection, profile)
    connection.execute(
        """
        insert into ledger.profile_version
        (profile_id, profile_version, rules_hash, rules_json, approved_by, approved_at)
        select %(id)s, %(version)s, %(hash)s, %(rules)s, %(by)s::text,
            case when %(by)s::text is not null then now() end
        on conflict do nothing
        """,
        {
            "id": profile.id,
            "version": profile.version,
            "hash": profile.rules_hash,
            "rules": Jsonb(profile.rules),
            "by": approved_by,
        },
    )
    # Another working folder may have recorded other rules under this version at the same moment.
    check_version(connection, profile)
