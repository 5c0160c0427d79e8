"""What a plan checks about its region's source before the build, and records about it afterwards."""

import logging

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA, region_schema
from osmleads.profiles.catalog import PROFILE_SEEDS, check_version, kept_tags, record_version, region_profiles
from osmleads.profiles.rules import parse_profiles
from osmleads.regions.renaming import is_retired, leads_left_behind
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Refused
from osmleads_core.statements import statement
from osmleads_loader.osm import snapshots
from osmleads_loader.osm.countries import CountriesSeen
from osmleads_loader.osm.validation import check_countries

log = logging.getLogger("osmleads")


def check_source(workspace: Workspace, connection: Connection, region: str) -> None:
    """Raises unless the region can be planned. Writes nothing."""
    profiles = region_profiles(workspace, region)
    if is_retired(connection, region):
        raise Refused(
            f"{region} is retired, so nothing was planned; "
            f"`osmleads region reinstate {region} --by NAME` takes it back into use."
        )
    if (newest := snapshots.newest(connection, region)) is None:
        raise Refused(
            f"{region} has no complete snapshot, so nothing was planned; run `osmleads load osm {region}`."
        )
    for profile in profiles:
        check_version(connection, profile)
    if lacking := [key for key in kept_tags(workspace, region) if key not in newest.kept_keys]:
        raise Refused(
            f"The last load of {region} did not keep objects tagged {', '.join(lacking)}, which the rules "
            f"need, so nothing was planned; run `osmleads load osm {region}` again (the same file will do)."
        )
    if seen := newest.extract_metadata_json.get("countries_seen"):
        for warning in check_countries(CountriesSeen(**seen), region, workspace.region(region).countries):
            log.warning(warning)
    for former in leads_left_behind(workspace, connection, region):
        log.warning(former["message"])


def record_source(connection: Connection, region: str) -> None:
    """Copies what changed from the region's build to the ledger, inside the caller's transaction."""
    _record_versions(connection, region)
    for name in ("record_objects", "record_snapshot", "record_presence", "record_eligibility"):
        connection.execute(statement(__file__, name, schema=region_schema(region)), {"region": region})
    connection.execute(
        "update ledger.source_snapshot set reconciliation_completed_at = now() "
        "where region_id = %s and completeness_status = 'complete' and reconciliation_completed_at is null",
        [region],
    )


def _record_versions(connection: Connection, region: str) -> None:
    seeds = [connection.execute(f"select * from {SHARED_SCHEMA}.{name}").fetchall() for name in PROFILE_SEEDS]
    in_use = (
        scalar(connection, "select profiles from raw.region_setting where region_id = %s", [region]) or []
    )
    for profile in parse_profiles(*seeds).values():
        if profile.id in in_use:
            record_version(connection, profile)
