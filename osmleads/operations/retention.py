"""Removes what can be done without: old versions of objects, downloads, cached rules and build tables."""

import logging
import re
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path

from osmleads.dbt_runner import SHARED_SCHEMA, region_schema
from osmleads.operations.status import known_regions
from osmleads.shared_build import ensure_shared
from osmleads.workspace import Workspace
from sidecar.conda import cache_dir
from sidecar.connection import Connection, scalar
from sidecar.errors import Refused
from sidecar.locks import region_lock

DAY = 86_400
# Other settings files of the same user share the cache, and may be running on any recent copy.
RULE_COPY_DAYS = 30
_DOWNLOAD = re.compile(r".+-[0-9a-f]{12}\.osm\.pbf|[0-9a-f]{32}\.part")
_REWRITTEN_TABLES = (
    "raw.osm_object, raw.osm_staged, raw.lead, raw.downstream_row, ledger.osm_source_object, "
    "ledger.osm_source_presence, ledger.osm_profile_eligibility, ledger.noco_lead_mapping"
)

# Both are on the safe side of int_objects_vanished_together: a crowd there is six within 250 m.
_CUBE_M, _CROWD = 260, 6
_CUBE = f"""
    floor(6371009 * cosd(lat) * cosd(lon) / {_CUBE_M}) as x,
    floor(6371009 * cosd(lat) * sind(lon) / {_CUBE_M}) as y,
    floor(6371009 * sind(lat) / {_CUBE_M}) as z
"""

# A span of raw.osm_object is spent when no model would decide otherwise without it.
_SPENT_SPANS = f"""
with snapshots as materialized (
    select data_time from ledger.source_snapshot where region_id = %(region)s and is_in_sequence
),
spans as materialized (
    select *,
        count(*) over later > 0 as has_successor,
        count(lat) over later > 0 as is_placed_later,
        coalesce(bool_or(is_open_and_named and has_business_key) over later, false) as is_business_later
    from (
        select osm_type, osm_id, first_seen_at, last_seen_at, lat, lon, {_CUBE},
            {SHARED_SCHEMA}.business_name(tags) is not null
                and not {SHARED_SCHEMA}.is_closed(tags) as is_open_and_named,
            {SHARED_SCHEMA}.business_category(tags) is not null as has_business_key
        from raw.osm_object
        where region_id = %(region)s and (osm_id, osm_type) in (
            select osm_id, osm_type from raw.osm_object
            where region_id = %(region)s and last_seen_at is not null
        )
    ) as changed_or_gone
    window later as (
        partition by osm_id, osm_type order by first_seen_at rows between 1 following and unbounded following
    )
),
steps as (
    select * from generate_series(-1, 1) as dx, generate_series(-1, 1) as dy, generate_series(-1, 1) as dz
),
crowds as (
    select seen_at, x + dx as x, y + dy as y, z + dz as z
    from (
        select x, y, z, coalesce(
            (select max(data_time) from snapshots where data_time <= last_seen_at),
            (select min(data_time) from snapshots)
        ) as seen_at
        from spans where not has_successor and last_seen_at is not null
        offset 0
    ) as vanished, steps
    group by 1, 2, 3, 4 having count(*) >= {_CROWD}
),
near_crowds as materialized (
    select distinct seen_at, x + dx as x, y + dy as y, z + dz as z from crowds, steps
),
unweighed_changes as materialized (
    select noco_record_id from ledger.lead_change
    where recorded_at > (
        select max(created_at) from ledger.plan where region_id = %(region)s and kind = 'sync'
    )
),
awaiting_proof as materialized (
    select osm_type::text, osm_id from ledger.noco_lead_mapping join unweighed_changes using (noco_record_id)
    union
    select osm_type, osm_id from {SHARED_SCHEMA}.int_leads_normalized
    join unweighed_changes using (noco_record_id)
),
spent as (
    select osm_type, osm_id, spans.first_seen_at
    from spans
    join ledger.osm_source_presence as recorded using (osm_type, osm_id)
    where recorded.region_id = %(region)s
        and spans.last_seen_at < (select max(data_time) from snapshots) - make_interval(months => %(months)s)
        -- Each object keeps its last payload, its last position and its last payload as a business.
        and has_successor and (lat is null or is_placed_later)
        and (not is_open_and_named or is_business_later)
        -- A plan has noted when the object was first seen.
        and recorded.first_seen_at <= spans.first_seen_at
        -- It is no survivor that counts against a crowd's vanishing together.
        and not exists (
            select from near_crowds as near
            where (near.x, near.y, near.z) = (spans.x, spans.y, spans.z)
                and near.seen_at between spans.first_seen_at and spans.last_seen_at
        )
        -- Its tags may yet have to prove what a scraper wrote.
        and not exists (
            select from awaiting_proof as lead
            where lead.osm_id = spans.osm_id and lead.osm_type = spans.osm_type
        )
)
"""
_DELETE = """
    delete from raw.osm_object as span using spent
    where span.region_id = %(region)s
        and (span.osm_id, span.osm_type) = (spent.osm_id, spent.osm_type)
        and span.first_seen_at = spent.first_seen_at
"""

log = logging.getLogger("osmleads")


@dataclass
class Pruned:
    dry_run: bool
    keep_months: int
    object_versions: int = 0
    downloads: int = 0
    download_bytes: int = 0
    rule_copies: int = 0
    builds: list[str] = field(default_factory=list)
    busy_regions: list[str] = field(default_factory=list)


def prune(workspace: Workspace, *, keep_months: int, drop_builds: bool, dry_run: bool) -> Pruned:
    pruned = Pruned(dry_run, keep_months)
    with workspace.connect() as connection:
        ensure_shared(workspace, connection)
        for region in known_regions(workspace, connection):
            try:
                with region_lock(connection, region):
                    log.info("Looking at %s", region)
                    _prune_spans(connection, region, pruned)
                    _prune_downloads(workspace.settings.geofabrik.cache_dir / region, pruned)
                    if drop_builds:
                        _drop_build(connection, region, pruned)
            except Refused:
                pruned.busy_regions.append(region)
        if not dry_run:
            connection.execute(f"vacuum (skip_locked) {_REWRITTEN_TABLES}")
    for copy in unused_rule_copies(workspace):
        pruned.rule_copies += 1
        if not dry_run:
            # A copy is trusted by its name, so it must lose that before it loses a file.
            shutil.rmtree(copy.rename(copy.with_name(f"tmp-{copy.name}-{time.time_ns()}")))
    return pruned


def unused_rule_copies(workspace: Workspace) -> list[Path]:
    in_use = {
        folder.resolve() for folder in (workspace.rules.folder, workspace.settings.dbt_project) if folder
    }
    return [
        copy
        for copy in sorted((cache_dir() / "rules").iterdir())
        if re.fullmatch("[0-9a-f]{16}", copy.name)
        and copy.resolve() not in in_use
        and _last_use(copy) < time.time() - RULE_COPY_DAYS * DAY
    ]


def _last_use(copy: Path) -> float:
    """Every build reads the parsed project at the copy's top."""
    return max([copy.stat().st_mtime, *(path.stat().st_atime for path in copy.iterdir() if path.is_file())])


def _prune_spans(connection: Connection, region: str, pruned: Pruned) -> None:
    values = {"region": region, "months": pruned.keep_months}
    with connection.transaction():
        # Joins of CTEs on several keys are taken for a handful of rows, and a loop over them is quadratic.
        connection.execute("set local enable_nestloop = off")
        if pruned.dry_run:
            pruned.object_versions += scalar(connection, f"{_SPENT_SPANS} select count(*) from spent", values)
        else:
            pruned.object_versions += connection.execute(_SPENT_SPANS + _DELETE, values).rowcount


def _prune_downloads(folder: Path, pruned: Pruned) -> None:
    """Only what the loader named: the folder may hold someone's own files."""
    for path in folder.iterdir() if folder.is_dir() else []:
        if (
            _DOWNLOAD.fullmatch(path.name)
            and path.stat().st_mtime < time.time() - pruned.keep_months * 31 * DAY
        ):
            pruned.downloads += 1
            pruned.download_bytes += path.stat().st_size
            if not pruned.dry_run:
                path.unlink()


def _drop_build(connection: Connection, region: str, pruned: Pruned) -> None:
    schema = region_schema(region)
    if scalar(connection, "select to_regnamespace(%s)", [schema]):
        pruned.builds.append(region)
        if not pruned.dry_run:
            connection.execute(f"drop schema {schema} cascade")
