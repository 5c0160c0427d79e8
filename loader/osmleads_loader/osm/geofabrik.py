"""A region's extract, polygon and countries from Geofabrik or a mirror, through a cache."""

import difflib
import hashlib
import json
import logging
import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from osmleads_core.sidecar.errors import Failed, WrongCall
from osmleads_loader.osm.boundary import Boundary, parse_poly
from osmleads_loader.osm.files import digest_of
from osmleads_loader.osm.transfer import NotThere, Server

log = logging.getLogger("osmleads")

_INDEX = "index-v1.json"
_LATEST = "-latest.osm.pbf"
_DOWNLOADS_AT_MOST = 3


@dataclass(frozen=True)
class Listing:
    path: str
    countries: list[str]

    def extract(self, day: date | None) -> str:
        return f"{self.path}-{day:%y%m%d}.osm.pbf" if day else self.path + _LATEST


def look_up(server: Server, name: str, countries: list[str]) -> Listing:
    """`name` is an id of the index, such as `monaco`, or a path, such as `europe/monaco`."""
    name = name.strip("/").removesuffix(_LATEST)
    if not re.fullmatch(r"[\w-]+(/[\w-]+)*", name):
        raise WrongCall('The geofabrik setting is an id or a path, such as "europe/monaco"; correct it.')
    # The ids of the states of the USA look like paths, but are none.
    if countries and "/" in name and not name.startswith("us/"):
        return Listing(name, countries)
    try:
        regions = _read_index(server)
    except NotThere:
        # A mirror need not have the index.
        return Listing(name, countries)
    paths = {id_: _path(server, region) for id_, region in regions.items()}
    for id_ in [name] if name in paths else [id_ for id_, path in paths.items() if path == name]:
        return Listing(paths[id_], countries or _countries(regions, id_))
    if "/" in name:
        return Listing(name, countries)
    close = "".join(f' (perhaps "{id_}")' for id_ in difflib.get_close_matches(name, paths, n=1))
    raise WrongCall(f"{server.url}/{_INDEX} lists no region {name}{close}; correct the geofabrik setting.")


def fetch_polygon(server: Server, listing: Listing) -> Boundary | None:
    path = f"{listing.path}.poly"
    try:
        return parse_poly(server.text(path))
    except NotThere:
        log.warning(f"There is no {server.url}/{path}, so the header's box serves as the boundary.")
        return None
    except ValueError as error:
        raise Failed(
            f"{server.url}/{path} is no polygon ({error}); load again later, or give --poly."
        ) from None


def fetch_extract(server: Server, listing: Listing, day: date | None, folder: Path, keep: int) -> Path:
    """Downloads are named by their checksum, so no two versions are ever joined."""
    path = listing.extract(day)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        checksum = _checksum(server, path)
    except NotThere:
        if day is None:
            raise
        return _pruned(_fetch_unchecked(server, listing, path, folder), keep)
    for failures in range(_DOWNLOADS_AT_MOST):
        cached = _cached(folder, listing, checksum)
        if cached.exists() and digest_of(cached, "md5") == checksum:
            return _pruned(cached, keep)
        part = folder / f"{checksum}.part"
        if (actual := _download(server, path, part)) != checksum:
            # `latest` moves on once a day, and its checksum may be ahead of it or behind.
            server.pause(failures)
            checksum = _checksum(server, path)
        if actual == checksum:
            return _pruned(part.replace(_cached(folder, listing, checksum)), keep)
        part.unlink()
    raise Failed(
        f"The download of {server.url}/{path} does not match its checksum, in {_DOWNLOADS_AT_MOST} tries, and "
        "was thrown away. The server may be updating it, or a mirror lags; load again later."
    )


def _fetch_unchecked(server: Server, listing: Listing, path: str, folder: Path) -> Path:
    """A dated extract never changes, so its name tells its download from others."""
    part = folder / f"{hashlib.md5(path.encode(), usedforsecurity=False).hexdigest()}.part"
    try:
        actual = _download(server, path, part)
    except NotThere:
        raise Failed(
            f"There is no {server.url}/{path}; Geofabrik keeps only recent extracts, some first-of-month "
            "ones and those of 1 January, so give another --date."
        ) from None
    log.warning(f"{server.url}/{path} has no .md5, so only its content is checked.")
    return part.replace(_cached(folder, listing, actual))


def _download(server: Server, path: str, part: Path) -> str:
    """Returns the checksum of what came."""
    _remove_parts(part.parent, but=part)
    log.info(f"Downloading {server.url}/{path}")
    server.download(path, part)
    return digest_of(part, "md5")


def _checksum(server: Server, path: str) -> str:
    found = re.match(r"\s*([0-9a-fA-F]{32})\b", server.text(f"{path}.md5"))
    if not found:
        raise Failed(
            f"{server.url}/{path}.md5 holds no checksum; check [geofabrik] base_url, or load again later."
        )
    return found[1].lower()


def _cached(folder: Path, listing: Listing, checksum: str) -> Path:
    return folder / f"{listing.path.rpartition('/')[2]}-{checksum[:12]}.osm.pbf"


def _pruned(newest: Path, keep: int) -> Path:
    """Removes only what was downloaded here: the folder may hold someone's own files."""
    newest.touch()
    others = [
        path
        for path in newest.parent.iterdir()
        if path != newest and re.fullmatch(r".+-[0-9a-f]{12}\.osm\.pbf", path.name)
    ]
    for path in sorted(others, key=lambda path: path.stat().st_mtime_ns, reverse=True)[keep - 1 :]:
        path.unlink()
    _remove_parts(newest.parent)
    return newest


def _remove_parts(folder: Path, but: Path | None = None) -> None:
    for path in folder.iterdir():
        if path != but and re.fullmatch(r"[0-9a-f]{32}\.part", path.name):
            path.unlink()


def _read_index(server: Server) -> dict[str, dict[str, Any]]:
    try:
        listed = [feature["properties"] for feature in json.loads(server.text(_INDEX))["features"]]
        return {region["id"]: region for region in listed if "pbf" in region.get("urls", {})}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Failed(
            f"{server.url}/{_INDEX} is not Geofabrik's index; check [geofabrik] base_url, or try later."
        ) from None


def _path(server: Server, region: dict[str, Any]) -> str:
    """Only the path: a mirror's copy of the index names Geofabrik's own host."""
    return urlsplit(str(region["urls"]["pbf"]).removeprefix(server.url)).path.strip("/").removesuffix(_LATEST)


def _countries(regions: dict[str, dict[str, Any]], id_: str) -> list[str]:
    """A part of a country has no code of its own, or that of a subdivision (US-CA)."""
    ancestry: list[str] = []
    while id_ in regions and id_ not in ancestry:
        region = regions[id_]
        if codes := region.get("iso3166-1:alpha2") or region.get("iso3166-2"):
            return sorted({code[:2].upper() for code in codes})
        ancestry.append(id_)
        id_ = region.get("parent", "")
    return []
