"""The outlines of closed ways and relations, as libosmium assembles them. What is broken or cut open has none."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeAlias

import osmium
import shapely

from osmleads_loader.osm.areas import RelationOutline
from osmleads_loader.osm.batches import Batches, Decoder
from osmleads_loader.osm.blocks import Ids, narrowed, way_boxes
from osmleads_loader.osm.elements import Element, Key
from osmleads_loader.osm.positions import Boxes

Outlines: TypeAlias = list[tuple[Element, shapely.Geometry]]

OUTER_ROLES, INNER_ROLES = ("outer", "exclave", ""), ("inner", "enclave")


def of_ways(decoder: Decoder, ways: Batches, choose: Callable[[Ids, Boxes], Ids]) -> Iterator[Outlines]:
    """Of those that `choose` picks by their ids and boxes. The file's ways carry their positions."""
    assembler = _Assembler("")
    for blocks in ways:
        chosen = choose(*way_boxes(blocks))
        read = decoder.read([narrowed(block, "way", chosen) for block in blocks], "way", assembler.handler)
        yield assembler.take("way", {way.id: way for way in read})


def of_relations(decoder: Decoder, ways: Batches, relations: list[Element]) -> Iterator[Outlines]:
    by_id = {relation.id: relation for relation in relations}
    rings = {relation.id: relation.member_ids("way", *OUTER_ROLES, *INNER_ROLES) for relation in relations}
    # Written anew, since libosmium would pass over a wrong `type` and stumble on a member that is no ring.
    listed = (f"r{key} Ttype=multipolygon M{','.join(f'w{way}@' for way in rings[key])}\n" for key in rings)
    assembler = _Assembler("".join(listed))
    for blocks in ways.only("way", set().union(*rings.values())):
        decoder.apply(blocks, "way", assembler.handler)
        yield assembler.take("relation", by_id)


def of_area(decoder: Decoder, ways: Batches, relation: Element) -> RelationOutline:
    """The outline of a relation that a person has named, or why it has none."""
    listed = set(relation.member_ids("way", *OUTER_ROLES, *INNER_ROLES))
    if relation.tag("type") not in ("boundary", "multipolygon") or not listed:
        return RelationOutline(relation.id, fault="is no boundary or multipolygon with outer ways")
    # A node that the file lacks is listed without a position.
    whole = sum(len(way.points()) == way.geometry.count("n") for way in decoder.fetch(ways, "way", listed))
    if cut := len(listed) - whole:
        fault = (
            f"is cut by the extract's edge, with {cut:,} of its {len(listed):,} ways missing or incomplete"
        )
        return RelationOutline(relation.id, fault=fault)
    if outlines := [shape for batch in of_relations(decoder, ways, [relation]) for _, shape in batch]:
        return RelationOutline(relation.id, outlines[0])
    return RelationOutline(relation.id, fault="is broken: its ways cross, or do not close into rings")


class _Assembler:
    """Give `handler` ways with their positions, in order."""

    def __init__(self, relations_in_opl: str) -> None:
        self._manager, self._finished = osmium.area.AreaManager(), _Finished()
        relations = osmium.io.FileBuffer(relations_in_opl.encode(), "opl")
        with osmium.io.Reader(relations) as reader:
            osmium.apply(reader, self._manager)
        self.handler = self._manager.second_pass_handler(self._finished)

    def take(self, kind: str, elements: dict[int, Element]) -> Outlines:
        """Those that were finished since the last call."""
        wkb = {number: one for (its, number), one in self._finished.wkb.items() if its == kind}
        self._finished.wkb.clear()
        return list(zip(map(elements.__getitem__, wkb), shapely.from_wkb(list(wkb.values())), strict=True))


class _Finished:
    def __init__(self) -> None:
        self.wkb: dict[Key, bytes] = {}
        self._factory = osmium.geom.WKBFactory()

    def area(self, area: osmium.osm.Area) -> None:
        # An area that could not be assembled arrives without rings, which the factory refuses.
        with suppress(RuntimeError):
            key = "way" if area.from_way() else "relation", area.orig_id()
            self.wkb[key] = bytes.fromhex(self._factory.create_multipolygon(area))
