"""What kind of file this is, judged by its content, and what its header says."""

import bz2
import codecs
import ctypes
import gzip
import hashlib
import itertools
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

import osmium

from osmleads_core.sidecar.errors import Failed
from osmleads_loader.osm.blocks import TYPES, framed, read_blob, unpack
from osmleads_loader.osm.boundary import Box

FETCH_AGAIN = "download it again"

_XML_OPENERS: dict[str, Callable[..., IO[Any] | gzip.GzipFile]] = {
    "osm": open,
    "osm.gz": gzip.open,
    "osm.bz2": bz2.open,
}
_BOX_SIDES = ("minlon", "minlat", "maxlon", "maxlat")
_OPENING_BYTES = 4096
_NO_ROOM = ("No space left", "quota exceeded", "File too large")
_CONVERT = "convert it with `osmium cat -F {} FILE -o extract.osm.pbf`"
# How a file opens, what it is, and the remedy. The first that matches counts.
_OTHER_FORMS = (
    (rb"\x28\xb5\x2f\xfd|.\x2a\x4d\x18", "is packed with zstd", "unpack it with `zstd -d FILE -o extract`"),
    (rb"\xfd7zXZ", "is packed with xz", "unpack it with `xz -dc FILE > extract`"),
    (rb"PK\x03\x04", "is a zip archive", "unpack it with `unzip FILE`, and give the extract in it"),
    (rb".{257}ustar", "is a tar archive", "unpack it with `tar -xf FILE`, and give the extract in it"),
    (
        rb".{4}\x0a\x09OSMHeader",
        "is a PBF file that was packed again",
        "unpack it with `gunzip` or `bunzip2`",
    ),
    (rb"\xff\xe0\x04o5m", "is in the o5m format", _CONVERT.format("o5m")),
    (rb"\xff\xe0\x04o5c", "is a change file in the o5c format", "give an extract, or an .osc file"),
    (rb"[nwr]\d+ [vdctiuTxNM]", "is in the OPL format", _CONVERT.format("opl")),
    (rb'\s*{.*"elements"', "is Overpass's JSON", "run the query again with `[out:xml]`"),
    (rb'[\s\x1e]*{.*"Feature', "is GeoJSON", "give the .osm or .osm.pbf file that it was made from"),
    (
        rb"(?i).*<(!doctype )?html",
        "is an HTML page, not an extract: a server's error page was saved in its place",
        FETCH_AGAIN,
    ),
)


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
    has_locations_on_ways: bool

    @property
    def is_pbf(self) -> bool:
        return self.format == "pbf"

    def for_osmium(self) -> osmium.io.File:
        return _for_osmium(self.path, self.format)


def inspect_file(path: Path) -> OsmFile:
    file_format, opening = _sniff(path)
    with damage_reported(path):
        header = _pbf_header(path) if file_format == "pbf" else _xml_header(path, file_format)
    features = itertools.takewhile(bool, (header.get(f"pbf_optional_feature_{n}") for n in itertools.count()))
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
        has_locations_on_ways="LocationsOnWays" in features,
    )


def change_file(path: Path) -> BadFile:
    return BadFile(
        path,
        "is a change file, not an extract",
        "load the region's extract, or give a planet change file to `osmleads load changes`",
    )


def history_file(path: Path) -> BadFile:
    return BadFile(
        path,
        "is a history file, with old or deleted versions of objects",
        "make an extract of it with `osmium time-filter` and load that",
    )


def xml_events(path: Path, file_format: str) -> Iterator[tuple[str, ElementTree.Element]]:
    """The start and the end of each element."""
    with _XML_OPENERS[file_format](path, "rb") as source:
        try:
            yield from ElementTree.iterparse(source, ("start", "end"))
        except (ElementTree.ParseError, OSError) as error:
            raise ValueError(error) from None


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
    except (
        RuntimeError,
        ValueError,
        LookupError,
        EOFError,
        zlib.error,
        osmium.InvalidLocationError,
    ) as error:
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


def _pbf_header(path: Path) -> osmium.io.Header:
    with path.open("rb") as file:
        blob = read_blob(file)
    # libosmium cannot unpack zstd or lzma.
    unpacked = b"".join(framed(unpack(blob))) if blob else b""
    with osmium.io.Reader(osmium.io.FileBuffer(unpacked, "pbf"), osmium.osm.NOTHING) as reader:
        return reader.header()


def _xml_header(path: Path, file_format: str) -> osmium.io.Header:
    header = osmium.io.Header()
    for _, element in xml_events(path, file_format):
        if element.tag in TYPES:
            break
        if element.tag == "bounds" and element.attrib.keys() >= {*_BOX_SIDES}:
            header.add_box(osmium.osm.Box(*(float(element.attrib[side]) for side in _BOX_SIDES)))
    return header


def _sniff(path: Path) -> tuple[str, bytes]:
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    if not opening:
        raise BadFile(path, "is empty")
    if opening.startswith(b"\0\0") and b"\x0a\x09OSMHeader" in opening[4:32]:
        return "pbf", b""
    file_format = "osm"
    if opening.startswith((b"\x1f\x8b", b"BZh")):
        file_format = "osm.bz2" if opening.startswith(b"BZh") else "osm.gz"
        try:
            with _XML_OPENERS[file_format](path, "rb") as packed:
                opening = packed.read(_OPENING_BYTES)
        except (OSError, EOFError, zlib.error) as error:
            raise BadFile(path, f"is damaged or cut short ({error})") from None
    if opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        opening = opening.decode("utf-16", "ignore").encode()
    for pattern, form, remedy in _OTHER_FORMS:
        if re.match(pattern, opening.removeprefix(codecs.BOM_UTF8), re.DOTALL):
            raise BadFile(path, form, remedy)
    if b"<osm" not in opening:
        raise BadFile(path, "is no OpenStreetMap file", "give an .osm.pbf, .osm, .osm.gz or .osm.bz2 file")
    return file_format, opening


def _time(text: str) -> datetime | None:
    moment = datetime.fromisoformat(text).astimezone(UTC) if text else None
    # Some producers write zero for "unknown".
    return moment if moment and moment.timestamp() > 0 else None
