"""The blocks of a PBF file and the ids in them.

pyosmium can count objects, check their order or test them against a sparse set of ids only by handing each
one to Python, at five seconds a million. So the ids and the boxes of ways are read here. Everything else is
decoded by libosmium, from the blocks as they are unpacked here, so that nothing is unpacked twice.
"""

import lzma
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import lz4.block
import numpy as np
from backports import zstd
from isal import isal_zlib
from numpy.typing import NDArray

Ids: TypeAlias = NDArray[np.int64]

TYPES = ("node", "way", "relation")
# Takes the place of a string that is not UTF-8. Unicode keeps this character out of all text.
UNREADABLE = "\uffff"

# The format's own limits.
_MAX_HEADER_BYTES = 64 * 1024
_MAX_BLOCK_BYTES = 32 * 1024 * 1024

# Field numbers of fileformat.proto and osmformat.proto.
_BLOB_TYPE, _BLOB_SIZE = 1, 3
_RAW, _RAW_SIZE, _ZLIB, _LZMA, _LZ4, _ZSTD = 1, 2, 3, 4, 6, 7
_STRINGS, _GROUP = 1, 2
_PLAIN_NODE, _DENSE_NODES, _WAY, _RELATION = 1, 2, 3, 4
_ID, _LATS, _LONS = 1, 9, 10
_UNITS_A_DEGREE = 10_000_000
_INFLATERS: dict[int, Callable[[], Any]] = {
    _ZLIB: isal_zlib.decompressobj,
    _LZMA: lzma.LZMADecompressor,
    _ZSTD: zstd.ZstdDecompressor,
}
# The opening of a string of 128 to 1,151 bytes, which is itself no UTF-8.
_LONG_STRING = re.compile(rb"\n[\x80-\xff][\x01-\x08]")


@dataclass(frozen=True)
class Blob:
    """A block as the file stores it."""

    offset: int
    kind: bytes
    packed: bytes


@dataclass(frozen=True)
class Group:
    """Elements of one kind."""

    kind: str
    octets: NDArray[np.uint8]
    ids: Ids
    starts: NDArray[np.intp]
    """Where each element begins. Empty for dense nodes."""

    @property
    def ends(self) -> NDArray[np.intp]:
        return np.append(self.starts[1:], len(self.octets))


@dataclass(frozen=True)
class Block:
    offset: int
    kind: bytes
    content: bytes

    @cached_property
    def strings(self) -> bytes:
        return b"".join(self._parts(_STRINGS))

    @cached_property
    def groups(self) -> list[Group]:
        return [group for part in self._parts(_GROUP) for group in _groups(part)]

    def _parts(self, field: int) -> list[memoryview]:
        parts = _fields(memoryview(self.content if self.kind == b"OSMData" else b""))
        return [part for number, part in parts if number == field and isinstance(part, memoryview) and part]


def read_blob(file: BinaryIO) -> Blob | None:
    offset = file.tell()
    if not (prefix := file.read(4)):
        return None
    if len(prefix) < 4:
        raise ValueError("it ends inside a block")
    header = dict(_fields(memoryview(_read_exactly(file, int.from_bytes(prefix), _MAX_HEADER_BYTES))))
    kind, size = header.get(_BLOB_TYPE), header.get(_BLOB_SIZE)
    if not isinstance(kind, memoryview) or not isinstance(size, int):
        raise ValueError("a block has no header")
    return Blob(offset, bytes(kind), _read_exactly(file, size, _MAX_BLOCK_BYTES))


def unpack(blob: Blob) -> Block:
    content = _inflate(blob.packed)
    return Block(blob.offset, blob.kind, _with_sound_strings(content) if blob.kind == b"OSMData" else content)


def narrowed(block: Block, kind: str, wanted: Ids) -> Block:
    """The block with none but the wanted ways or relations. Its elements are in order."""
    elements = []
    for group in block.groups:
        if group.kind == kind:
            places = group.ids.searchsorted(among(group.ids, wanted))
            elements.append(group.octets[_spread(group.starts[places], group.ends[places])].tobytes())
    content = _as_strings(block.strings) + _opening(_GROUP, sum(map(len, elements)))
    return Block(block.offset, block.kind, b"".join([content, *elements]))


def keys_in(blocks: Iterable[Block], keys: Iterable[str]) -> set[str]:
    """Those that the blocks may use. In a table, a line feed opens each string."""
    keys_of = defaultdict(list)
    for key in keys:
        keys_of[_as_strings(key.encode()).rpartition(b"\n")[2]].append(key)
    used = set().union(*(keys_of.keys() & block.strings.split(b"\n") for block in blocks))
    return {key for text in used for key in keys_of[text]}


def way_boxes(blocks: Iterable[Block]) -> tuple[Ids, NDArray[np.float64]]:
    """The ids of ways, and their west, south, east and north. libosmium wrote them, with their positions."""
    groups = [group for block in blocks for group in block.groups]
    return np.concatenate([group.ids for group in groups]), np.concatenate(list(map(_boxes, groups)))


def write_blocks(path: Path, blocks: Iterable[Block]) -> None:
    """An uncompressed PBF file. It is written over in place, which reuses its pages."""
    path.touch()
    with path.open("r+b") as file:
        for block in blocks:
            file.writelines(framed(block))
        file.truncate()


def framed(block: Block) -> list[bytes]:
    """The block as an uncompressed file stores it."""
    opening = _opening(_RAW, len(block.content))
    header = _opening(_BLOB_TYPE, len(block.kind)) + block.kind + bytes([_BLOB_SIZE << 3])
    header += _encode(len(opening) + len(block.content))
    return [len(header).to_bytes(4), header, opening, block.content]


def among(ids: Ids, others: Ids) -> Ids:
    """The ids that are also in `others`. Both are sorted, and `ids` is not empty."""
    near = others[others.searchsorted(ids[0]) : others.searchsorted(ids[-1], "right")]
    return near.compress(ids[ids.searchsorted(near)] == near)


def _read_exactly(file: BinaryIO, size: int, limit: int) -> bytes:
    if size > limit:
        raise ValueError("a block claims an impossible size")
    content = file.read(size)
    if len(content) < size:
        raise ValueError("it ends inside a block")
    return content


def _inflate(packed: bytes) -> bytes:
    blob = dict(_fields(memoryview(packed)))
    if isinstance(raw := blob.get(_RAW), memoryview):
        return bytes(raw)
    size = blob.get(_RAW_SIZE)
    if not isinstance(size, int) or not 0 < size <= _MAX_BLOCK_BYTES:
        raise ValueError("a block claims an impossible size")
    with suppress(isal_zlib.error, lz4.block.LZ4BlockError, lzma.LZMAError, zstd.ZstdError):  # type: ignore[arg-type]
        if isinstance(data := blob.get(_LZ4), memoryview):
            return bytes(lz4.block.decompress(data, uncompressed_size=size))
        for field, new_inflater in _INFLATERS.items():
            if isinstance(data := blob.get(field), memoryview):
                inflater = new_inflater()
                content: bytes = inflater.decompress(data, size + 1)
                if inflater.eof and len(content) == size:
                    return content
    raise ValueError("a block cannot be unpacked")


def _groups(part: memoryview) -> Iterator[Group]:
    kind, octets = part[0] >> 3, np.frombuffer(part, np.uint8)
    if kind == _DENSE_NODES:
        for _, dense in _fields(part):
            deltas = dict(_fields(dense)).get(_ID) if isinstance(dense, memoryview) else None
            if isinstance(deltas, memoryview) and deltas:
                packed = np.frombuffer(deltas, np.uint8)
                ids = _signed(_varints(packed, _varint_starts(packed))).cumsum()
                yield Group("node", octets, ids, np.empty(0, np.intp))
    elif kind == _PLAIN_NODE:
        ids, starts = _elements(octets)
        yield Group("node", octets, _signed(ids), starts)
    elif kind in (_WAY, _RELATION):
        yield Group("way" if kind == _WAY else "relation", octets, *_elements(octets))


def _with_sound_strings(content: bytes) -> bytes:
    """libosmium checks no string: it crashes on a zero byte, and turns bad UTF-8 into other letters."""
    for number, part in _fields(memoryview(content)):
        if number != _STRINGS or not isinstance(part, memoryview):
            continue
        table = bytes(part)
        # A zero byte belongs only in the length of an empty string.
        if table.count(0) > table.count(_opening(_STRINGS, 0)):
            raise ValueError("a tag holds a zero byte")
        if not _is_utf8(_LONG_STRING.sub(b"\n", table)):
            strings = (bytes(string) for _, string in _fields(part) if isinstance(string, memoryview))
            sound = (string if _is_utf8(string) else UNREADABLE.encode() for string in strings)
            content = content.replace(_as_strings(table), _as_strings(b"".join(map(_as_strings, sound))), 1)
    return content


def _as_strings(content: bytes) -> bytes:
    """A table in its block and a string in its table have the same field number."""
    return _opening(_STRINGS, len(content)) + content


def _is_utf8(octets: bytes) -> bool:
    try:
        octets.decode()
    except UnicodeDecodeError:
        return False
    return True


def _elements(octets: NDArray[np.uint8]) -> tuple[Ids, NDArray[np.intp]]:
    """Each element's id, which is its first field, and its place."""
    starts = _element_starts(octets)
    firsts = _after_varints(octets, starts + 1)
    if (octets[firsts] != _ID << 3).any():
        raise ValueError("an object does not begin with its id")
    return _varints(octets, firsts + 1), starts


def _boxes(group: Group) -> NDArray[np.float64]:
    """All ways step through their fields together. One without nodes gets an empty box at zero."""
    octets, ends, boxes = group.octets, group.ends, np.zeros((len(group.ids), 4))
    ways, places = np.arange(len(group.ids)), _after_varints(octets, group.starts + 1)
    while ways.size:
        keys, firsts = octets[places], _after_varints(octets, places + 1)
        sizes = np.where(keys & 7 == 2, _varints(octets, places + 1), 0)
        for field, axis in ((_LONS, 0), (_LATS, 1)):
            if (has := (keys >> 3 == field) & (sizes > 0)).any():
                boxes[ways[has], axis::2] = _ranges(octets, firsts[has], sizes[has]) / _UNITS_A_DEGREE
        has_more = firsts + sizes < ends[ways]
        ways, places = ways[has_more], (firsts + sizes)[has_more]
    return boxes


def _ranges(octets: NDArray[np.uint8], firsts: NDArray[np.intp], sizes: Ids) -> Ids:
    """The least and the greatest number of each packed list of differences."""
    packed = octets[_spread(firsts, firsts + sizes)]
    starts = _varint_starts(packed)
    steps, lists = _signed(_varints(packed, starts)), starts.searchsorted(sizes.cumsum() - sizes)
    sums = steps.cumsum()
    extremes = np.column_stack([np.minimum.reduceat(sums, lists), np.maximum.reduceat(sums, lists)])
    return extremes - (sums[lists] - steps[lists])[:, None]


def _spread(starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.intp]:
    """Every place from each start up to its end."""
    sizes = ends - starts
    return np.repeat(ends - sizes.cumsum(), sizes) + np.arange(sizes.sum())


def _element_starts(octets: NDArray[np.uint8]) -> NDArray[np.intp]:
    """Each element's size leads to the next. That chain is followed by doubling, not a way at a time."""
    padded = np.concatenate((octets, np.zeros(10, np.uint8)))
    places = np.flatnonzero(octets == octets[0])
    sizes = _varints(padded, places + 1)
    ends = places + 2 + sizes + sum(sizes >= 1 << bits for bits in (7, 14, 21))
    # Two more stops: the group's end, and anywhere that no element begins.
    stops = np.append(places, len(octets))
    done, astray = len(places), len(places) + 1
    found = stops.searchsorted(ends).clip(max=done)
    jumps = np.append(np.where((stops[found] == ends) & (sizes > 0), found, astray), [done, astray])
    chain = np.zeros(1, np.intp)
    while chain[-1] < done:
        chain, jumps = np.concatenate((chain, jumps[chain])), jumps[jumps]
    if chain[-1] == astray:
        raise ValueError("a block is not well formed")
    return places[chain[chain < done]]


def _varints(octets: NDArray[np.uint8], starts: NDArray[np.intp]) -> Ids:
    last = octets[starts]
    values = (last & 0x7F).astype(np.int64)
    unfinished = np.flatnonzero(last >= 0x80)
    for place in range(1, 10):
        if not unfinished.size:
            break
        last = octets[starts[unfinished] + place]
        values[unfinished] |= (last & 0x7F).astype(np.int64) << (7 * place)
        unfinished = unfinished[last >= 0x80]
    return values


def _varint_starts(octets: NDArray[np.uint8]) -> NDArray[np.intp]:
    return np.concatenate(([0], np.flatnonzero(octets[:-1] < 0x80) + 1))


def _after_varints(octets: NDArray[np.uint8], starts: NDArray[np.intp]) -> NDArray[np.intp]:
    ends = starts + 1
    while (is_unfinished := octets[ends - 1] >= 0x80).any():
        ends += is_unfinished
    return ends


def _signed(values: Ids) -> Ids:
    return (values >> 1) ^ -(values & 1)


def _fields(message: memoryview) -> Iterator[tuple[int, int | memoryview]]:
    position = 0
    while position < len(message):
        key, position = _varint(message, position)
        value, position = _varint(message, position)
        if key & 7 == 0:
            yield key >> 3, value
        elif key & 7 == 2 and position + value <= len(message):
            yield key >> 3, message[position : position + value]
            position += value
        else:
            raise ValueError("a block is not well formed")


def _varint(octets: bytes | memoryview, position: int) -> tuple[int, int]:
    value = 0
    for shift in range(0, 70, 7):
        octet = octets[position]
        position += 1
        value |= (octet & 0x7F) << shift
        if octet < 0x80:
            return value, position
    raise ValueError("a number has no end")


def _opening(field: int, size: int) -> bytes:
    return bytes([field << 3 | 2]) + _encode(size)


def _encode(number: int) -> bytes:
    octets = bytearray()
    while number >= 0x80:
        octets.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*octets, number])
