"""One pass over an extract, a few megabytes at a time: counts every object, and yields those to keep."""

import itertools
import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import osmium
from tqdm import tqdm

from osmleads_loader.osm import xml_extract
from osmleads_loader.osm.areas import RelationOutline
from osmleads_loader.osm.batches import THREADS, Batches, Decoder
from osmleads_loader.osm.blocks import TYPES, Block, Ids, among, keys_in, narrowed
from osmleads_loader.osm.borders import Borders, Territory, country_of_boundary
from osmleads_loader.osm.boundary import Point
from osmleads_loader.osm.elements import Element, KeptTags, Key, corners_of
from osmleads_loader.osm.files import BadFile, OsmFile, damage_reported, disk_is_full, history_file, writing
from osmleads_loader.osm.landmarks import ADDRESS_KEYS, LANDMARK_KEYS, Landmarks
from osmleads_loader.osm.outlines import INNER_ROLES, OUTER_ROLES, Outlines, of_area, of_relations, of_ways
from osmleads_loader.osm.positions import Boxes

INDEX_ON_DISK_FROM_BYTES = 64_000_000

# IdFilter is a bitmap that takes 4 MB for each stretch of 2**25 ids that it touches.
_STRETCH_BITS = 25
_STRETCHES_AT_ONCE = 32
_INDEX_BYTES_A_NODE = 16
_FILE_BYTES_A_NODE = 8
_ROOM_FOR_A_BATCH = 128_000_000
_MAX_ID = 2**44
_RELATION_DEPTH = 3
_WITH_POSITIONS = "pbf,pbf_compression=none,add_metadata=false,locations_on_ways=true"


class Scan:
    def __init__(
        self,
        file: OsmFile,
        kept: KeptTags,
        watched: Mapping[str, Ids],
        scratch: Path,
        area: int | None = None,
    ) -> None:
        """`area` is the id of a relation whose outline is wanted."""
        self.counts = dict.fromkeys(TYPES, 0)
        self.borders = Borders([], {})
        self.landmarks = Landmarks(kept.reach_m)
        self.unreadable: list[Key] = []
        self.additions = xml_extract.Additions()
        self._territories: list[Element] = []
        self._file, self._kept, self._watched, self._scratch = file, kept, watched, scratch
        self._area = area
        self._last = (0, -1)
        self._pool = osmium.io.ThreadPool(THREADS)

    def objects(self) -> Generator[tuple[Element, Point | None], None, None]:
        """The scan's attributes are final when this ends."""
        with damage_reported(self._file.path):
            path = self._file.path if self._file.is_pbf else self._converted()
            size = path.stat().st_size
            self._index_is_on_disk = size >= INDEX_ON_DISK_FROM_BYTES
            self._index = self._node_index(size)
            self._locations = osmium.NodeLocationsForWays(self._index)
            self._locations.ignore_errors()
            # A lookup would blank the positions that such ways bring along.
            self._locations.apply_nodes_to_ways = not self._file.has_locations_on_ways
            self._source = Batches(path)
            self._decoder = Decoder(self._source.header, self._scratch, self._pool)
            relations = []
            with (
                writing(self._scratch / "ways.pbf", _WITH_POSITIONS, self._pool) as ways,
                tqdm(desc="Reading", total=size, unit="B", unit_scale=True, leave=False, disable=None) as bar,
            ):
                for blocks in self._source:
                    for element in self._keep(blocks, ways):
                        if element.is_deleted:
                            raise history_file(self._file.path)
                        if (key := (element.type, element.id)) in self.additions.edited:
                            continue
                        if not element.is_readable:
                            self.unreadable.append(key)
                        elif element.type == "relation":
                            relations.append(element)
                        else:
                            yield element, self._centre(element)
                    bar.update(blocks[-1].offset - bar.n)
            members = self._members_of(relations)
            area = set() if self._area is None else {self._area}
            self._found_area = list(self._decoder.fetch(self._source, "relation", area))
            outlined = self._territories + self.landmarks.outlined["relation"] + self._found_area
            self._members = self._copy_of_ways(
                _of_type("way", [*members.values(), *map(Element.members, outlined)])
            )
            yield from self._placed(relations, members)
            self.borders = self._read_borders()
            # The index is the larger part of a load's memory.
            del self._locations, self._index

    def outlines(self, choose: Callable[[Ids, Boxes], Ids]) -> Iterator[Outlines]:
        """Of the landmarks, and of the ways that `choose` picks by their boxes. Only after `objects`."""
        listed = np.array([way.id for way in self.landmarks.outlined["way"]], np.int64)
        ways = Batches(self._scratch / "ways.pbf")
        yield from of_ways(self._decoder, ways, lambda ids, boxes: np.union1d(choose(ids, boxes), listed))
        yield from of_relations(self._decoder, self._members, self.landmarks.outlined["relation"])

    def area_outline(self) -> RelationOutline | None:
        """None if none was asked for. Only after `objects`."""
        if self._area is None:
            return None
        if not self._found_area:
            return RelationOutline(self._area, fault="is missing")
        return of_area(self._decoder, self._members, self._found_area[0])

    def _converted(self) -> Path:
        """XML takes the same road as PBF. The history format keeps the mark of a deleted object."""
        path = self._scratch / "converted.pbf"
        with writing(path, "pbf,history=true,add_metadata=version", self._pool) as writer:
            self.additions = xml_extract.convert(self._file, writer)
        return path

    def _node_index(self, size: int) -> osmium.index.LocationTable:
        if not self._index_is_on_disk:
            return osmium.index.create_map("sparse_mem_array")
        self._check_room(_INDEX_BYTES_A_NODE * size // _FILE_BYTES_A_NODE)
        # libosmium takes a comma for the end of the name, so it gets the file by its descriptor.
        with (self._scratch / "nodes.index").open("w+b") as file:
            return osmium.index.create_map(f"sparse_file_array,/dev/fd/{file.fileno()}")

    def _check_room(self, needed: int) -> None:
        """The index is mapped into memory, where a full disk kills the process instead of failing a write."""
        if shutil.disk_usage(self._scratch).free < needed:
            raise disk_is_full(
                OSError(f"the node index needs {needed / 1e6:,.0f} MB in {self._scratch.parent}")
            )

    def _chain(self, blocks: list[Block], kind: str, ways: osmium.SimpleWriter) -> list[Any]:
        """Every node enters the index, but only the ways that may matter are looked up in it, and copied."""
        kept = self._kept
        keys, names = [*kept.keys, *LANDMARK_KEYS, *kept.closed_keys], [*kept.name_keys, *kept.closed_keys]
        # A filter compares each tag with each of its keys, so it gets only those that occur. It needs one.
        used = keys_in(blocks, {*ADDRESS_KEYS, *keys, *names})
        may_matter, has_key, is_named = (
            osmium.filter.KeyFilter(*(key for key in dict.fromkeys(listed) if key in used), "")
            for listed in ([*ADDRESS_KEYS, *keys], keys, names)
        )
        return {
            "node": [self._locations, has_key, is_named],
            "way": [may_matter, self._locations, ways, has_key, is_named],
            "relation": [],
        }[kind]

    def _keep(self, blocks: list[Block], ways: osmium.SimpleWriter) -> Iterator[Element]:
        unseen: dict[str, set[int]] = defaultdict(set)
        for group in (group for block in blocks for group in block.groups):
            self._count(group.kind, group.ids)
            unseen[group.kind].update(among(group.ids, self._watched[group.kind]).tolist())
        if self._index_is_on_disk:
            self._check_room(_ROOM_FOR_A_BATCH)
        for kind, left in unseen.items():
            holders = [block for block in blocks if any(group.kind == kind for group in block.groups)]
            for element in self._decoder.read(holders, kind, *self._chain(holders, kind, ways)):
                self.landmarks.note(element, self._centre)
                if kind == "relation" and ",ISO3166-" in element.tags:
                    self._territories.append(element)
                if element.id in left or self._kept.wants(element):
                    left.discard(element.id)
                    yield element
            # What is left is watched and in these blocks, but has none of the keys or no name.
            ids = np.array(sorted(left), np.int64)
            if kind == "node":
                yield from self._pick_nodes(holders, ids)
            elif holders := _holders(holders, kind, ids):
                yield from self._decoder.read(
                    [narrowed(one, kind, ids) for one in holders], kind, self._locations
                )

    def _count(self, kind: str, ids: Ids) -> None:
        path, rank = self._file.path, TYPES.index(kind)
        if ids.min() < 0 or ids.max() > _MAX_ID:
            raise BadFile(
                path, "has ids that OpenStreetMap never gave, as an editor's file does", "load an extract"
            )
        steps, first = np.diff(ids), (rank, int(ids[0]))
        if first == self._last or (steps == 0).any():
            raise history_file(path)
        if first < self._last or (steps < 0).any():
            raise BadFile(
                path,
                "is unsorted",
                "sort it by type and id with `osmium sort` and load the result; or, if it comes from "
                "Overpass, run the query again with a single `out center;`",
            )
        self._last = (rank, int(ids[-1]))
        self.counts[kind] += len(ids)

    def _pick_nodes(self, blocks: list[Block], ids: Ids) -> Iterator[Element]:
        stretch_starts = np.flatnonzero(np.diff(ids >> _STRETCH_BITS)) + 1
        for some in np.split(ids, stretch_starts[_STRETCHES_AT_ONCE - 1 :: _STRETCHES_AT_ONCE]):
            if holders := _holders(blocks, "node", some):
                yield from self._decoder.read(holders, "node", osmium.filter.IdFilter(some.tolist()))

    def _copy_of_ways(self, wanted: set[int]) -> Batches:
        """The members of relations are spread over all blocks of ways, which are thus unpacked only once more."""
        path = self._scratch / "members.pbf"
        with writing(path, _WITH_POSITIONS, self._pool) as writer:
            for blocks in self._source.only("way", wanted):
                self._decoder.apply(blocks, "way", self._locations, writer)
        return Batches(path).indexed()

    def _members_of(self, relations: list[Element]) -> dict[int, list[Key]]:
        """Also of the relations among them."""
        members = {relation.id: relation.members() for relation in relations}
        for _ in range(_RELATION_DEPTH):
            nested = _of_type("relation", members.values()) - members.keys()
            members |= {
                one.id: one.members() for one in self._decoder.fetch(self._source, "relation", nested)
            }
        return members

    def _placed(
        self, relations: list[Element], members: Mapping[int, list[Key]]
    ) -> Iterator[tuple[Element, Point | None]]:
        """A relation lies amid those of its members that the extract holds."""
        held = self._decoder.fetch(self._members, "way", _of_type("way", members.values()))
        ways = {way.id: corners_of(self._points(way)) for way in held}
        for relation in relations:
            points = self._carried(relation)
            for kind, number in _descendants(relation.id, members):
                if kind == "way":
                    points += ways.get(number, [])
                elif kind == "node":
                    points += self._node_position(number)
            yield relation, relation.place_amid(points)

    def _read_borders(self) -> Borders:
        territories = []
        for relation in self._territories:
            if coded := country_of_boundary(json.loads(relation.tags_json())):
                outer, inner = (relation.member_ids("way", *roles) for roles in (OUTER_ROLES, INNER_ROLES))
                nodes = relation.member_ids("node", "admin_centre", "label")
                centres = [point for node in nodes for point in self._node_position(node)]
                territories.append(Territory(*coded, outer, inner, centres))
        wanted = {way for territory in territories for way in territory.outer_ways + territory.inner_ways}
        ways = {
            way.id: np.array(self._points(way)) for way in self._decoder.fetch(self._members, "way", wanted)
        }
        return Borders(territories, ways)

    def _centre(self, element: Element) -> Point | None:
        return element.position() if element.type == "node" else element.place_amid(self._points(element))

    def _points(self, way: Element) -> list[Point]:
        return self._carried(way) or way.points()

    def _carried(self, element: Element) -> list[Point]:
        points = self.additions.points.get((element.type, element.id))
        return [] if points is None else [(lon, lat) for lon, lat in points.tolist()]

    def _node_position(self, number: int) -> list[Point]:
        try:
            location = self._index.get(max(number, 0))
        except KeyError:
            return []
        return [(location.lon, location.lat)] if location.valid() else []


def _holders(blocks: list[Block], kind: str, ids: Ids) -> list[Block]:
    return [
        block
        for block in blocks
        if any(one.kind == kind and among(one.ids, ids).size for one in block.groups)
    ]


def _of_type(kind: str, member_lists: Iterable[list[Key]]) -> set[int]:
    return {number for members in member_lists for its, number in members if its == kind}


def _descendants(relation: int, members: Mapping[int, list[Key]]) -> set[Key]:
    found = latest = set(members[relation])
    for _ in range(_RELATION_DEPTH):
        inner = (members.get(number, []) for kind, number in latest if kind == "relation")
        latest = set(itertools.chain.from_iterable(inner)) - found
        found = found | latest
    return found
