"""A region's area as evidence: the polygon of a file or of a relation, and its sides for the models."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
import shapely

from osmleads_core.sidecar.connection import Connection
from osmleads_loader.osm.boundary import parse_poly

# A boundary that a mapper has broken is usually mended by the next extract or the one after.
STAND_IN_DAYS = 70


@dataclass(frozen=True)
class RelationOutline:
    """It has either a polygon or a fault."""

    relation_id: int
    polygon: shapely.Geometry | None = None
    fault: str | None = None


def parse_area(text: str) -> shapely.Geometry:
    """From GeoJSON or Osmosis's format. Raises ValueError with the fault in words."""
    if not text.strip():
        raise ValueError("it is empty")
    polygon = _from_geojson(text) if text.lstrip().startswith("{") else _from_poly(text)
    if not shapely.area(polygon):
        raise ValueError("it holds no polygon that encloses anything")
    if not shapely.box(-180.5, -90.5, 180.5, 90.5).covers(polygon):
        raise ValueError("its points are not degrees of longitude and latitude")
    return polygon


def _from_geojson(text: str) -> shapely.Geometry:
    try:
        parts = shapely.get_parts(shapely.get_parts(shapely.from_geojson(text)))
    except shapely.errors.GEOSException as error:
        raise ValueError(f"it is not valid GeoJSON ({str(error).strip()[:200]})") from None
    # An export of a boundary often has the town's centre too.
    return shapely.union_all([_mended(part) for part in parts if isinstance(part, shapely.Polygon)])


def _from_poly(text: str) -> shapely.Geometry:
    rings = [(_mended(shapely.Polygon(ring.points)), ring.is_hole) for ring in parse_poly(text).rings]
    polygon: shapely.Geometry = shapely.Polygon()
    # The largest first, so that an island in a hole is inside.
    for ring, is_hole in sorted(rings, key=lambda ring: (-shapely.area(ring[0]), ring[1])):
        polygon = shapely.difference(polygon, ring) if is_hole else shapely.union(polygon, ring)
    return polygon


def _mended(polygon: shapely.Polygon) -> shapely.Geometry:
    """A ring that was drawn by hand may cross itself."""
    return shapely.make_valid(polygon, method="structure", keep_collapsed=False)


def store_edges(connection: Connection, region: str, polygon: shapely.Geometry | None) -> None:
    with connection.transaction():
        removed = connection.execute("delete from raw.area_edge where region_id = %s", [region]).rowcount
        with connection.cursor().copy("copy raw.area_edge from stdin") as copy:
            for ring in shapely.get_rings(shapely.get_parts(polygon)):
                points = shapely.get_coordinates(ring)
                for one, other in np.stack([points[:-1], points[1:]], axis=1).tolist():
                    copy.write_row([region, *(one + other if one[1] <= other[1] else other + one)])
    if removed or polygon:
        connection.execute("analyze raw.area_edge")


def store_outline(connection: Connection, snapshot_id: str, outline: RelationOutline) -> None:
    connection.execute(
        """
        insert into raw.relation_outline values (%s, %s, %s, %s)
        on conflict (snapshot_id, relation_id) do update set outline = excluded.outline, fault = excluded.fault
        """,
        [snapshot_id, outline.relation_id, shapely.to_wkb(outline.polygon), outline.fault],
    )


def stored_outline(connection: Connection, snapshot_id: str, relation_id: int) -> RelationOutline | None:
    """None if no load of that snapshot looked for the relation."""
    row = connection.execute(
        "select outline, fault from raw.relation_outline where snapshot_id = %s and relation_id = %s",
        [snapshot_id, relation_id],
    ).fetchone()
    return RelationOutline(relation_id, shapely.from_wkb(row["outline"]), row["fault"]) if row else None


def recent_polygon(
    connection: Connection, region: str, relation_id: int, time: datetime
) -> tuple[shapely.Geometry, datetime] | None:
    """The relation as the region's extracts last had it whole, with its date, unless that was long before `time`."""
    row = connection.execute(
        """
        select outline, data_time
        from raw.relation_outline join ledger.source_snapshot on id = snapshot_id
        where region_id = %s and relation_id = %s and is_in_sequence and outline is not null
            and data_time >= %s - make_interval(days => %s)
        order by data_time desc limit 1
        """,
        [region, relation_id, time, STAND_IN_DAYS],
    ).fetchone()
    return (shapely.from_wkb(bytes(row["outline"])), row["data_time"]) if row else None
