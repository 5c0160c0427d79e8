"""`reports.lead_status` as a file, streamed."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

from osmleads.config.workspace import Workspace
from osmleads.reports.schema import REPORTS_SCHEMA, ensure_reports
from osmleads.review.files import draft_of
from osmleads.review.sheets import write_sheet
from osmleads.upkeep.status import known_regions
from osmleads_core.sidecar.connection import Row
from osmleads_core.sidecar.errors import WrongCall

ATTRIBUTION = "© OpenStreetMap contributors, ODbL 1.0, https://www.openstreetmap.org/copyright"
ROWS_AT_ONCE = 5000


def export_leads(workspace: Workspace, out: Path, region: str | None = None) -> int:
    """Returns the number of rows. An earlier file is replaced only by a whole new one."""
    if (write := _WRITERS.get(out.suffix.lower())) is None:
        raise WrongCall(f"The name of {out} must end in {' or '.join(_WRITERS)}, which chooses the format.")
    if not out.parent.is_dir() or out.is_dir():
        raise WrongCall(f"{out} is a folder, or lies in none that exists; name another file.")
    with workspace.connect() as connection:
        if region is not None and region not in known_regions(workspace, connection):
            workspace.region(region)
        ensure_reports(workspace, connection)
        with connection.transaction(), connection.cursor("export") as rows:
            # A cursor is otherwise planned for its first rows.
            connection.execute("set local cursor_tuple_fraction = 1")
            rows.itersize = ROWS_AT_ONCE
            rows.execute(
                f"select * from {REPORTS_SCHEMA}.lead_status where %(region)s::text is null or region = %(region)s "
                "order by noco_record_id",
                {"region": region},
            )
            with draft_of(out) as file:
                return write(file, [column.name for column in rows.description or []], rows)


def _write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Row]) -> int:
    """The credit is a column, since a line above the header would break every reader."""
    return write_sheet(file, [*columns, "attribution"], (row | {"attribution": ATTRIBUTION} for row in rows))


def _write_geojson(file: TextIO, _columns: Sequence[str], rows: Iterable[Row]) -> int:
    as_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    file.write(f'{{"type": "FeatureCollection", "attribution": {as_json(ATTRIBUTION)}, "features": [')
    count = 0
    for count, row in enumerate(rows, 1):
        file.write(f"{',' * (count > 1)}\n{as_json(_feature(row))}")
    file.write("\n]}\n")
    return count


def _feature(row: Row) -> dict[str, Any]:
    position = [row["lon"], row["lat"]]
    geometry = None if None in position else {"type": "Point", "coordinates": position}
    return {"type": "Feature", "id": row["noco_record_id"], "geometry": geometry, "properties": row}


_WRITERS: dict[str, Callable[[TextIO, Sequence[str], Iterable[Row]], int]] = {
    ".csv": _write_csv,
    ".geojson": _write_geojson,
}
