"""What kind of file this is, judged by its content, and what its header says."""

import bz2
import codecs
import ctypes
import gzip
import hashlib
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import osmium

from osmleads_core.sidecar.errors import Failed
from osmleads_loader.osm.boundary import Box

FETCH_AGAIN = "download it again"

_OPENING_BYTES = 4096
_NO_ROOM = ("No space left", "quota exceeded", "File too large")


class BadFile(Failed):
    def __init__(self, path: Path, fault: str, remedy: str = FETCH_AGAIN) -> None:
        super().__init__(f"{path.name} {fault}; {remedy}.")


@dataclass(frozen=True)
class OsmFile:
    path: Path
    format: str
    data_time: datetime | None
    box: Box | None
    replication_url: str
    is_change_file: bool
    has_history: bool

    @property
    def is_pbf(self) -> bool:
        return self.format == "pbf"

    def for_osmium(self) -> osmium.io.File:
        return _for_osmium(self.path, self.format)


def inspect_file(path: Path) -> OsmFile:
    file_format, opening = _sniff(path)
    with (
        damage_reported(path),
        osmium.io.Reader(_for_osmium(path, file_format), osmium.osm.NOTHING) as reader,
    ):
        header = reader.header()
    corners = header.box()
    box = None
    if corners.valid():
        low, high = corners.bottom_left, corners.top_right
        box = Box(south=low.lat, west=low.lon, north=high.lat, east=high.lon)
    return OsmFile(
        path=path,
        format=file_format,
        data_time=_time(header.get("osmosis_replication_timestamp")),
        box=box,
        replication_url=header.get("osmosis_replication_base_url"),
        is_change_file=b"<osmChange" in opening,
        has_history=header.has_multiple_object_versions or path.name.endswith((".osh", ".osh.pbf")),
    )


def history_file(path: Path) -> BadFile:
    return BadFile(
        path,
        "is a history file, with old or deleted versions of objects",
        "make an extract of it with `osmium time-filter` and load that",
    )


def digest_of(path: Path, algorithm: str) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False)).hexdigest()


def is_for_lack_of_room(error: BaseException) -> bool:
    return any(words in str(error) for words in _NO_ROOM)


def disk_is_full(error: BaseException) -> Failed:
    return Failed(
        f"The disk is full ({error}); free some space, or move [geofabrik] cache_dir, and load again."
    )


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    """libosmium reports a broken file and a full disk through the same exceptions."""
    try:
        yield
    except (RuntimeError, ValueError, IndexError, EOFError, zlib.error, osmium.InvalidLocationError) as error:
        if is_for_lack_of_room(error):
            raise disk_is_full(error) from None
        raise BadFile(path, f"is damaged or cut short ({error})") from None


@contextmanager
def writing(path: Path, file_format: str, pool: osmium.io.ThreadPool) -> Iterator[osmium.SimpleWriter]:
    writer = osmium.SimpleWriter(_for_osmium(path, file_format), thread_pool=pool)
    try:
        yield writer
    finally:
        failure = sys.exception()
        try:
            writer.close()
        except Exception:
            # Its destructor would try to close it again and abort the process, so it is never freed.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(writer))
            if failure is None:
                raise


def _for_osmium(path: Path, file_format: str) -> osmium.io.File:
    # libosmium would download a relative name that looks like a URL.
    return osmium.io.File(str(path.absolute()), file_format)


def _sniff(path: Path) -> tuple[str, bytes]:
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    if not opening:
        raise BadFile(path, "is empty")
    if b"\x0a\x09OSMHeader" in opening[4:32]:
        return "pbf", b""
    file_format = "osm"
    if opening.startswith((b"\x1f\x8b", b"BZh")):
        file_format = "osm.bz2" if opening.startswith(b"BZh") else "osm.gz"
        try:
            with bz2.open(path) if file_format == "osm.bz2" else gzip.open(path) as packed:
                opening = packed.read(_OPENING_BYTES)
        except (OSError, EOFError, zlib.error) as error:
            raise BadFile(path, f"is damaged or cut short ({error})") from None
    if opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        opening = opening.decode("utf-16", "ignore").encode()
    if b"<html" in opening.lower() or b"<!doctype html" in opening.lower():
        raise BadFile(path, "is an HTML page, not an extract: a server's error page was saved in its place")
    if b"<osm" not in opening:
        raise BadFile(path, "is no OpenStreetMap file", "give an .osm.pbf, .osm, .osm.gz or .osm.bz2 file")
    return file_format, opening


def _time(text: str) -> datetime | None:
    moment = datetime.fromisoformat(text).astimezone(UTC) if text else None
    # Some producers write zero for "unknown".
    return moment if moment and moment.timestamp() > 0 else None
