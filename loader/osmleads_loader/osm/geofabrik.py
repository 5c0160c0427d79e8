"""A region's extracts and polygon from Geofabrik or a mirror, through a cache."""

import hashlib
import logging
import re
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

from osmleads_core.sidecar.errors import Failed
from osmleads_loader.osm.boundary import Boundary, parse_poly
from osmleads_loader.osm.files import digest_of
from osmleads_loader.osm.index import Listing
from osmleads_loader.osm.transfer import Declined, NotThere, Server

log = logging.getLogger("osmleads")

_DOWNLOADS_AT_MOST = 3
# Geofabrik has no older yearly extract.
_FIRST_YEAR = 2014


def yearly_extracts(server: Server, listing: Listing, since_year: int, after: date | None) -> dict[date, int]:
    """The sizes of those of 1 January, oldest first: the last up to that year, and each later one."""
    sizes: dict[date, int] = {}
    for year in range(datetime.now(UTC).year, after.year if after else _FIRST_YEAR - 1, -1):
        day = date(year, 1, 1)
        # A mirror on S3 answers 403 for a file that it lacks.
        with suppress(NotThere, Declined):
            sizes[day] = server.size(listing.extract(day))
            if year <= since_year:
                break
    return dict(sorted(sizes.items()))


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
