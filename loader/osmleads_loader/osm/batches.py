"""A PBF file, a few megabytes at a time: first all of it, and then the ways or relations with given ids."""

import itertools
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import numpy as np
import osmium

from osmleads_loader.osm.blocks import Blob, Block, narrowed, read_blob, unpack, write_blocks
from osmleads_loader.osm.elements import OPL_FORMAT, Element, parse_element
from osmleads_loader.osm.files import writing

BATCH_BYTES = 4_000_000
BATCH_BLOCKS = 200
THREADS = min(os.cpu_count() or 1, 4)

_BITS = {"node": osmium.osm.NODE, "way": osmium.osm.WAY, "relation": osmium.osm.RELATION}


class Batches:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            if (blob := read_blob(file)) is None:
                raise ValueError("it was emptied while it was read")
            self.header, self._start = unpack(blob), file.tell()
        # Where the objects are: (offset, first id, last id) of each block.
        self._places: dict[str, list[tuple[int, int, int]]] = defaultdict(list)

    def __iter__(self) -> Iterator[list[Block]]:
        self._places.clear()
        for blocks in _unpacked(self._blobs(itertools.chain([self._start], itertools.repeat(None)))):
            for block in blocks:
                for group in block.groups:
                    self._places[group.kind].append((block.offset, int(group.ids[0]), int(group.ids[-1])))
            yield blocks

    def indexed(self) -> Self:
        for _ in self:
            pass
        return self

    def only(self, kind: str, wanted: Iterable[int]) -> Iterator[list[Block]]:
        """After a pass over the whole file."""
        ids = np.array(sorted(wanted), np.int64)
        offsets = {
            offset
            for offset, low, high in self._places[kind]
            if ids.searchsorted(low) < ids.searchsorted(high, "right")
        }
        for blocks in _unpacked(self._blobs(sorted(offsets))):
            yield [narrowed(block, kind, ids) for block in blocks]

    def _blobs(self, offsets: Iterable[int | None]) -> Iterator[list[Blob]]:
        """None stands for the next block."""
        batch: list[Blob] = []
        size = 0
        with self._path.open("rb") as file:
            for offset in offsets:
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


class Decoder:
    """Sends blocks through libosmium's handlers."""

    def __init__(self, header: Block, scratch: Path, pool: osmium.io.ThreadPool) -> None:
        self._header, self._scratch, self._pool = header, scratch, pool

    def apply(self, blocks: list[Block], kind: str, *handlers: Any) -> None:
        batch = self._scratch / "batch.pbf"
        write_blocks(batch, [self._header, *blocks])
        with osmium.io.Reader(batch, _BITS[kind], self._pool) as reader:
            osmium.apply(reader, *handlers)

    def read(self, blocks: list[Block], kind: str, *handlers: Any) -> Iterator[Element]:
        passed = self._scratch / "passed.opl"
        with writing(passed, OPL_FORMAT, self._pool) as writer:
            self.apply(blocks, kind, *handlers, writer)
        with passed.open(encoding="utf-8", newline="\n") as lines:
            yield from map(parse_element, lines)
        passed.unlink()

    def fetch(self, file: Batches, kind: str, wanted: set[int]) -> Iterator[Element]:
        for blocks in file.only(kind, wanted):
            yield from self.read(blocks, kind)


def _unpacked(batches: Iterable[list[Blob]]) -> Iterator[list[Block]]:
    """Unpacks the next batch while the caller works on this one."""
    with ThreadPoolExecutor(THREADS) as threads:
        ahead = None
        for batch in batches:
            ready, ahead = ahead, threads.map(unpack, batch)
            if ready:
                yield list(ready)
        if ahead:
            yield list(ahead)
