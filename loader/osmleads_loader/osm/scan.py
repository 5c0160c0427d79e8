"""One pass over an extract, a few megabytes at a time: counts every object, and yields those to keep."""

import itertools
import json
import os
import shutil
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import osmium
from tqdm import tqdm

from osmleads_loader.osm import xml_extract
from osmleads_loader.osm.blocks import (
    TYPES,
    Blob,
    Block,
    Ids,
    among,
    narrowed,
    read_blob,
    unpack,
    write_blocks,
)
from osmleads_loader.osm.borders import CODE_KEYS, Borders, Territory, country_of_boundary
from osmleads_loader.osm.boundary import Point
from osmleads_loader.osm.elements import (
    NAME_KEYS,
    OPL_FORMAT,
    Element,
    KeptTags,
    Key,
    centre_of,
    corners_of,
    parse_element,
)
from osmleads_loader.osm.files import BadFile, OsmFile, damage_reported, disk_is_full, history_file, writing

BATCH_BYTES = 4_000_000
BATCH_BLOCKS = 200
INDEX_ON_DISK_FROM_BYTES = 64_000_000

# IdFilter is a bitmap that takes 4 MB for each stretch of 2**25 ids that it touches.
_STRETCH_BITS = 25
_STRETCHES_AT_ONCE = 32
_INDEX_BYTES_A_NODE = 16
_FILE_BYTES_A_NODE = 8
_ROOM_FOR_A_BATCH = 128_000_000
_MAX_ID = 2**44
_RELATION_DEPTH = 3
_THREADS = min(os.cpu_count() or 1, 4)


class Scan:
    def __init__(self, file: OsmFile, kept: KeptTags, watched: Mapping[str, Ids], scratch: Path) -> None:
        self.counts = dict.fromkeys(TYPES, 0)
        self.borders = Borders([], {})
        self.unreadable: list[Key] = []
        self.additions = xml_extract.Additions()
        self._boundaries: list[Element] = []
        self._file, self._kept, self._watched, self._scratch = file, kept, watched, scratch
        self._last = (0, -1)
        # Where the ways and relations are: (offset, first id, last id) of each block.
        self._places: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        self._pool = osmium.io.ThreadPool(_THREADS)

    def objects(self) -> Generator[tuple[Element, Point | None], None, None]:
        """`counts`, `borders`, `unreadable` and `additions` are final when this ends."""
        with damage_reported(self._file.path):
            path = self._file.path if self._file.is_pbf else self._converted()
            size = path.stat().st_size
            self._index_is_on_disk = size >= INDEX_ON_DISK_FROM_BYTES
            self._index = self._node_index(size)
            self._locations = osmium.NodeLocationsForWays(self._index)
            self._locations.ignore_errors()
            # A lookup would blank the positions that such ways bring along.
            self._locations.apply_nodes_to_ways = not self._file.has_locations_on_ways
            relations = []
            with (
                path.open("rb") as self._source,
                tqdm(desc="Reading", total=size, unit="B", unit_scale=True, leave=False, disable=None) as bar,
            ):
                self._header = self._block_at(0)
                for blocks in _unpacked(_batches(self._source)):
                    for element in self._keep(blocks):
                        if element.is_deleted:
                            raise history_file(self._file.path)
                        if (key := (element.type, element.id)) in self.additions.edited:
                            continue
                        if not element.is_readable:
                            self.unreadable.append(key)
                        elif element.type == "relation":
                            relations.append(element)
                        elif element.type == "way":
                            yield element, centre_of(corners_of(self._points(element)))
                        else:
                            yield element, element.position()
                    bar.update(blocks[-1].offset - bar.n)
                yield from self._placed(relations)
                self.borders = self._read_borders()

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

    def _keep(self, blocks: list[Block]) -> Iterator[Element]:
        unseen: dict[str, set[int]] = {kind: set() for kind in TYPES}
        for block in blocks:
            for kind, ids in block.ids:
                self._count(block, kind, ids)
                unseen[kind].update(among(ids, self._watched[kind]).tolist())
        if self._index_is_on_disk:
            self._check_room(_ROOM_FOR_A_BATCH)
        # Every node enters the index, but only the ways that pass are looked up in it.
        handlers = (
            *self._key_filters(osmium.osm.WAY | osmium.osm.RELATION),
            self._locations,
            *self._key_filters(osmium.osm.NODE),
        )
        for element in self._read(blocks, osmium.osm.OBJECT, *handlers):
            if element.type == "relation" and ",ISO3166-" in element.tags:
                self._boundaries.append(element)
            if element.id in unseen[element.type] or self._kept.wants(element):
                unseen[element.type].discard(element.id)
                yield element
        # What is left is watched and in these blocks, but has none of the keys or no name.
        for kind, left in unseen.items():
            ids = np.array(sorted(left), np.int64)
            if kind == "node":
                yield from self._pick_nodes(blocks, ids)
            else:
                yield from self._pick(_holders(blocks, kind, ids), kind, ids)

    def _count(self, block: Block, kind: str, ids: Ids) -> None:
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
        if kind != "node":
            self._places[kind].append((block.offset, int(ids[0]), int(ids[-1])))

    def _key_filters(self, types: osmium.osm.osm_entity_bits) -> Iterator[osmium.BaseFilter]:
        for keys in (self._kept.keys, NAME_KEYS):
            either = osmium.filter.KeyFilter(*keys, *self._kept.closed_keys, *CODE_KEYS)
            either.enable_for(types)
            yield either

    def _pick_nodes(self, blocks: list[Block], ids: Ids) -> Iterator[Element]:
        stretch_starts = np.flatnonzero(np.diff(ids >> _STRETCH_BITS)) + 1
        for some in np.split(ids, stretch_starts[_STRETCHES_AT_ONCE - 1 :: _STRETCHES_AT_ONCE]):
            if holders := _holders(blocks, "node", some):
                yield from self._read(holders, osmium.osm.NODE, osmium.filter.IdFilter(some.tolist()))

    def _pick(self, holders: list[Block], kind: str, ids: Ids) -> Iterator[Element]:
        if holders:
            blocks = [narrowed(block, kind, ids) for block in holders]
            yield from self._read(blocks, osmium.osm.OBJECT, self._locations)

    def _read(
        self, blocks: list[Block], types: osmium.osm.osm_entity_bits, *handlers: Any
    ) -> Iterator[Element]:
        batch, passed = self._scratch / "batch.pbf", self._scratch / "passed.opl"
        write_blocks(batch, [self._header, *blocks])
        with (
            osmium.io.Reader(batch, types, self._pool) as reader,
            writing(passed, OPL_FORMAT, self._pool) as writer,
        ):
            osmium.apply(reader, *handlers, writer)
        with passed.open(encoding="utf-8", newline="\n") as lines:
            yield from map(parse_element, lines)
        passed.unlink()

    def _placed(self, relations: list[Element]) -> Iterator[tuple[Element, Point | None]]:
        """A relation lies amid those of its members that the extract holds."""
        members = {relation.id: relation.members() for relation in relations}
        for _ in range(_RELATION_DEPTH):
            nested = _of_type("relation", members.values()) - members.keys()
            members |= {relation.id: relation.members() for relation in self._fetch("relation", nested)}
        held = self._fetch("way", _of_type("way", members.values()))
        ways = {way.id: corners_of(self._points(way)) for way in held}
        for relation in relations:
            points = self._carried(relation)
            for kind, number in _descendants(relation.id, members):
                if kind == "way":
                    points += ways.get(number, [])
                elif kind == "node":
                    points += self._node_position(number)
            yield relation, centre_of(corners_of(points))

    def _read_borders(self) -> Borders:
        territories = []
        for relation in self._boundaries:
            if coded := country_of_boundary(json.loads(relation.tags_json())):
                outer = _of_type("way", [relation.members("outer", "exclave", "")])
                inner = _of_type("way", [relation.members("inner", "enclave")])
                nodes = sorted(_of_type("node", [relation.members("admin_centre", "label")]))
                centres = [point for node in nodes for point in self._node_position(node)]
                territories.append(Territory(*coded, sorted(outer), sorted(inner), centres))
        wanted = {way for territory in territories for way in territory.outer_ways + territory.inner_ways}
        ways = {way.id: np.array(self._points(way)) for way in self._fetch("way", wanted)}
        return Borders(territories, ways)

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

    def _fetch(self, kind: str, wanted: set[int]) -> Iterator[Element]:
        ids = np.array(sorted(wanted), np.int64)
        places = self._places[kind]
        offsets = sorted(
            {
                offset
                for offset, low, high in places
                if ids.searchsorted(low) < ids.searchsorted(high, "right")
            }
        )
        for blocks in _unpacked(_batches(self._source, offsets)):
            yield from self._pick(blocks, kind, ids)

    def _block_at(self, offset: int) -> Block:
        self._source.seek(offset)
        if (blob := read_blob(self._source)) is None:
            raise ValueError("it was emptied while it was read")
        return unpack(blob)


def _batches(file: BinaryIO, offsets: Iterable[int] | None = None) -> Iterator[list[Blob]]:
    """The blocks at these offsets, or all from here on."""
    batch: list[Blob] = []
    size = 0
    for offset in itertools.repeat(None) if offsets is None else offsets:
        if offset is not None:
            file.seek(offset)
        if (blob := read_blob(file)) is None:
            break
        batch.append(blob)
        size += len(blob.packed)
        if size >= BATCH_BYTES or len(batch) >= BATCH_BLOCKS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _unpacked(batches: Iterable[list[Blob]]) -> Iterator[list[Block]]:
    """Unpacks the next batch while the caller works on this one."""
    with ThreadPoolExecutor(_THREADS) as threads:
        ahead = None
        for batch in batches:
            ready, ahead = ahead, threads.map(unpack, batch)
            if ready:
                yield list(ready)
        if ahead:
            yield list(ahead)


def _holders(blocks: list[Block], kind: str, ids: Ids) -> list[Block]:
    return [
        block for block in blocks if any(its == kind and among(held, ids).size for its, held in block.ids)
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
