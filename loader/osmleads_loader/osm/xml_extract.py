"""Converts an XML extract to PBF, and keeps what Overpass and editors add to it.

libosmium's own reader passes over an error remark and an editor's marks, and fails on Overpass's geometry.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

import numpy as np
import osmium
from osmium.osm import mutable

from osmleads_loader.osm.blocks import TYPES
from osmleads_loader.osm.boundary import Point
from osmleads_loader.osm.elements import Key, centre_of
from osmleads_loader.osm.files import BadFile, OsmFile, change_file, xml_events
from osmleads_loader.osm.positions import Points

# Overpass also writes harmless ones, such as "runtime remark: Timeout is 180".
_FAILURE = re.compile(r"(runtime|static|parse|encoding) error|timed out|out of memory", re.IGNORECASE)


@dataclass(frozen=True)
class Additions:
    edited: set[Key] = field(default_factory=set)
    """Created, changed or deleted in an editor, and not uploaded."""
    points: dict[Key, Points] = field(default_factory=dict)
    """Of the ways and relations that carry their own."""


def convert(file: OsmFile, writer: osmium.SimpleWriter) -> Additions:
    additions = Additions()
    for element in _top_elements(file):
        if element.tag not in TYPES:
            _check_aside(file, element)
            continue
        key = (element.tag, int(element.attrib["id"]))
        if element.get("action"):
            additions.edited.add(key)
            if key[1] <= 0:
                continue
            # All that is certain is that OpenStreetMap has the id.
            element.clear()
        elif element.tag != "node" and (points := _carried(element)):
            additions.points[key] = np.array(points)
        _write(writer, key, element)
    return additions


def _top_elements(file: OsmFile) -> Iterator[ElementTree.Element]:
    events = xml_events(file.path, file.format)
    (_, root), depth = next(events), 0
    for event, element in events:
        depth += 1 if event == "start" else -1
        if depth == 0:
            yield element
            root.clear()


def _check_aside(file: OsmFile, element: ElementTree.Element) -> None:
    # Overpass's answer to a diff query.
    if element.tag == "action":
        raise change_file(file.path)
    said = " ".join("".join(element.itertext()).split())
    if element.tag == "error" or (element.tag == "remark" and _FAILURE.search(said)):
        raise BadFile(
            file.path,
            f"is incomplete: the server gave up ({said[:300]})",
            "run the query again with a higher timeout or maxsize, or for a smaller area",
        )


def _carried(element: ElementTree.Element) -> list[Point]:
    """From `out geom` or `out center`, else from `out bb`."""
    points = [point for part in element.iter() if (point := _point(part))]
    if points or (box := element.find("bounds")) is None:
        return points
    centre = centre_of([corner for end in ("min", "max") if (corner := _point(box, end))])
    return [centre] if centre else []


def _point(element: ElementTree.Element, prefix: str = "") -> Point | None:
    lon, lat = element.get(f"{prefix}lon"), element.get(f"{prefix}lat")
    if lon is None or lat is None:
        return None
    x, y = float(lon), float(lat)
    return (x, y) if abs(x) <= 180 and abs(y) <= 90 else None


def _write(writer: osmium.SimpleWriter, key: Key, element: ElementTree.Element) -> None:
    kind, number = key
    common: dict[str, Any] = {
        "id": number,
        "version": int(element.get("version", 0)),
        "visible": element.get("visible") != "false",
        "tags": [(tag.get("k", ""), tag.get("v", "")) for tag in element.findall("tag")],
    }
    if kind == "node":
        writer.add_node(mutable.Node(location=_point(element), **common))
    elif kind == "way":
        writer.add_way(mutable.Way(nodes=[int(nd.get("ref", 0)) for nd in element.findall("nd")], **common))
    else:
        members = [
            (one.attrib["type"][0], int(one.attrib["ref"]), one.get("role", ""))
            for one in element.findall("member")
        ]
        writer.add_relation(mutable.Relation(members=members, **common))
