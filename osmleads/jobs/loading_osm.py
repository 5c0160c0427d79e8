"""`load osm` and `load changes`: fills the loader's requests from the settings."""

import datetime
import os
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NoReturn

from osmleads.config.saved_text import read_saved_text
from osmleads.config.workspace import Workspace
from osmleads.deciders import named_person
from osmleads.profiles.catalog import kept_tags, read_seed
from osmleads.regions.areas import area_relation
from osmleads_core.sidecar.errors import Failed, WrongCall
from osmleads_loader.osm import changes, geofabrik, loading
from osmleads_loader.osm.boundary import Boundary, parse_poly
from osmleads_loader.osm.elements import KeptTags
from osmleads_loader.osm.index import Index
from osmleads_loader.osm.loading import Extract, LoadRequest, LoadResult
from osmleads_loader.osm.snapshots import Snapshot
from osmleads_loader.osm.transfer import Server

PathName = str | os.PathLike[str]


def load_osm(
    workspace: Workspace,
    region: str,
    *,
    file: PathName | None = None,
    poly: PathName | None = None,
    date: datetime.date | str | None = None,
    as_of: datetime.datetime | str | None = None,
    correct_date: bool = False,
) -> LoadResult:
    """Returns for a complete or a partial snapshot, and raises for a failed one."""
    settings = workspace.region(region)
    polygon = None if poly is None else _read_polygon(Path(poly))
    taken_at = None if as_of is None else _moment(as_of)
    if correct_date and taken_at is None:
        raise WrongCall("--correct-date needs the right time; give it with --as-of.")
    kept, area = _kept(workspace, region), area_relation(workspace, region)
    folder = workspace.settings.geofabrik.cache_dir / region

    def load(source_url: str, obtain: Callable[[], Extract]) -> LoadResult:
        request = LoadRequest(region, source_url, obtain, kept, folder, taken_at, correct_date, area)
        with workspace.connect() as connection:
            return loading.load_extract(connection, request)

    if file is not None:
        if date is not None:
            raise WrongCall(
                "--date chooses a download, so it cannot go with --file; a file's time is --as-of."
            )
        path = _readable(file)
        return load(path.as_uri(), lambda: Extract(path, polygon, settings.countries))
    if settings.geofabrik is None:
        raise WrongCall(f"[regions.{region}] names no geofabrik extract; add one, or give --file.")
    day = None if date is None else _day(date)
    source = workspace.settings.geofabrik
    with closing(download_server(workspace)) as server:
        try:
            listing = Index(server).look_up(settings.geofabrik, settings.countries)
        except Failed as error:
            # An attempt that got no further than the index belongs in the ledger too.
            return load(server.url, partial(_fail, error))

        def download() -> Extract:
            path = geofabrik.fetch_extract(server, listing, day, folder, source.keep_extracts)
            outline = polygon or geofabrik.fetch_polygon(server, listing)
            return Extract(path, outline, settings.countries, listing.countries)

        return load(f"{server.url}/{listing.extract(day)}", download)


def download_server(workspace: Workspace) -> Server:
    source = workspace.settings.geofabrik
    return Server(source.base_url, source.retries, source.retry_wait_seconds)


def accept_snapshot(
    workspace: Workspace, snapshot_id: str, *, by: str, reason: str | None = None
) -> Snapshot:
    by = named_person(by)
    with workspace.connect() as connection:
        return loading.accept_snapshot(connection, snapshot_id.strip(), by, reason)


def load_changes(workspace: Workspace, file: PathName, *, planet: bool) -> changes.ChangesResult:
    path = _readable(file)
    with workspace.connect() as connection:
        return changes.load_changes(connection, path, is_planet=planet)


def _fail(error: Failed) -> NoReturn:
    raise error


def _kept(workspace: Workspace, region: str) -> KeptTags:
    business_keys = {row["key"].strip() for row in read_seed(workspace.rules.folder, "business_keys")} - {""}
    prefixes = {row["prefix"].strip() for row in read_seed(workspace.rules.folder, "ended_prefixes")}
    closed = {f"{prefix}:{key}" for prefix in prefixes for key in business_keys}
    names = [
        key.strip()
        for row in read_seed(workspace.rules.folder, "name_tags")
        for key in row["keys"].split("|")
    ]
    return KeptTags(kept_tags(workspace, region), closed, filter(None, names), _reaches(workspace))


def _reaches(workspace: Workspace) -> dict[str, float]:
    rows = read_seed(workspace.rules.folder, "place_kinds")
    try:
        return {row["place"].strip(): int(row["reach_m"]) for row in rows if row["place"].strip()}
    except (KeyError, ValueError):
        raise WrongCall(
            "Each row of place_kinds.csv needs a place, and a whole number in reach_m; mend that."
        ) from None


def _readable(file: PathName) -> Path:
    path = Path(file).expanduser().absolute()
    if not path.is_file() or not os.access(path, os.R_OK):
        fault = "cannot be read" if path.is_file() else "is not a file" if path.exists() else "does not exist"
        raise WrongCall(f"{file} {fault}; check the path.")
    return path


def _read_polygon(path: Path) -> Boundary:
    try:
        return parse_poly(read_saved_text(path.expanduser(), "--poly"))
    except ValueError as error:
        raise WrongCall(f"{path} is no .poly file: {error}. Give the polygon in Osmosis's format.") from None


def _moment(value: datetime.datetime | str) -> datetime.datetime:
    try:
        moment = datetime.datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
        return moment.astimezone(datetime.UTC) if moment.tzinfo else moment.replace(tzinfo=datetime.UTC)
    except (ValueError, OverflowError):
        raise WrongCall(
            f"--as-of {value} is no time; write it as 2026-01-31 or 2026-01-31T20:00:00Z."
        ) from None


def _day(value: datetime.date | str) -> datetime.date:
    if not isinstance(value, str):
        return value
    text = value.strip()
    try:
        # Six digits are the form in Geofabrik's file names.
        return datetime.date.fromisoformat(f"20{text}" if len(text) == 6 else text)
    except ValueError:
        raise WrongCall(f"--date {value} is no date; write it as 2026-01-01.") from None
