"""Removes what can be done without: old versions of objects, downloads, cached rules and build tables."""

import logging
import re
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path

from osmleads.config.workspace import Workspace
from osmleads.dbt.region_build import drop_build
from osmleads.dbt.rules import target_folder
from osmleads.dbt.runner import SHARED_SCHEMA, region_schema
from osmleads.dbt.shared_build import drop_caches, ensure_shared
from osmleads.upkeep.status import known_regions
from osmleads_core.sidecar.conda import cache_dir
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Refused
from osmleads_core.sidecar.locks import recording_lock, region_lock, snapshot_lock, watch_lock

DAY = 86_400
# Other settings files of the same user share the cache, and may be running on any recent copy.
RULE_COPY_DAYS = 30
_DOWNLOAD = re.compile(r".+-[0-9a-f]{12}\.osm\.pbf|[0-9a-f]{32}\.part")
_REWRITTEN_TABLES = (
    "raw.osm_span, raw.osm_staged, raw.osm_surroundings, raw.lead, raw.downstream_row, ledger.stored_object, "
    "ledger.stored_presence, ledger.osm_profile_eligibility, ledger.stored_mapping, ledger.osm_tags"
)

_SPENT = f"{SHARED_SCHEMA}.spent_spans(%(region)s, %(months)s)"
_DELETE = f"""
    delete from raw.osm_span as span using {_SPENT} as spent
    where span.region_id = %(region)s
        and (span.osm_id, span.osm_type) = (spent.osm_id, spent.osm_type)
        and span.first_seen_at = spent.first_seen_at
"""
_DELETE_SURROUNDINGS = """
    delete from raw.osm_surroundings where surroundings_hash in (
        select surroundings_hash from raw.osm_surroundings
        except select surroundings_hash from raw.osm_span
        except select surroundings_hash from raw.osm_staged
    )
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
        if drop_builds and not dry_run:
            drop_caches(workspace, connection)
        if not dry_run:
            try:
                _prune_tags(connection)
            except Refused as busy:
                log.info(busy)
            connection.execute(f"vacuum (skip_locked) {_REWRITTEN_TABLES}")
    for copy in unused_rule_copies(workspace):
        pruned.rule_copies += 1
        if not dry_run:
            shutil.rmtree(target_folder(copy), ignore_errors=True)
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
    """Every command that uses a copy reads the hash at its top."""
    return max([copy.stat().st_mtime, *(path.stat().st_atime for path in copy.iterdir() if path.is_file())])


def _prune_spans(connection: Connection, region: str, pruned: Pruned) -> None:
    values = {"region": region, "months": pruned.keep_months}
    with connection.transaction():
        # Joins of CTEs on several keys are taken for a handful of rows, and a loop over them is quadratic.
        connection.execute("set local enable_nestloop = off")
        if pruned.dry_run:
            pruned.object_versions += scalar(connection, f"select count(*) from {_SPENT}", values)
        else:
            pruned.object_versions += connection.execute(_DELETE, values).rowcount


def _prune_tags(connection: Connection) -> None:
    """A load, a plan or an apply may be about to refer to tags or surroundings that it has found stored."""
    busy = "Other work is under way, so unused tags stay until the next prune"
    with snapshot_lock(connection, refusal=busy), recording_lock(connection), watch_lock(connection):
        connection.execute(
            "delete from ledger.osm_tags where tags_hash in "
            "(select tags_hash from ledger.osm_tags except select tags_hash from ledger.tags_in_use)"
        )
        connection.execute(_DELETE_SURROUNDINGS)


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
    if scalar(connection, "select to_regnamespace(%s)", [region_schema(region)]):
        pruned.builds.append(region)
        if not pruned.dry_run:
            drop_build(connection, region)
