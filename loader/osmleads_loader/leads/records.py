"""Rows that are not in a snapshot, as the records that a snapshot would make of them."""

import json
import math
from collections.abc import Mapping, Sequence

from osmleads_core.noco.schema import type_name
from osmleads_core.noco.shape import TEXT_TYPES, Shape
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_loader.leads.arriving import Arriving


def as_records(connection: Connection, arriving: Arriving, rows: Sequence[Row]) -> list[Row]:
    """Takes rows keyed by our keys. The snapshot's own SQL shapes them, so equal rows give equal records."""
    if not rows:
        return []
    shaped = arriving.select(f"json_to_recordset((table given)) as arriving ({arriving.definition})")
    query = f"""
        with given as (select %s::json)
        select to_json(lead)::text as record from ({shaped.replace("%", "%%")}) as lead order by id
    """
    given = [{arriving.names[key]: value for key, value in row.items() if value is not None} for row in rows]
    records = [
        json.loads(row["record"], parse_int=_number, parse_float=_number)
        for row in connection.execute(query, [json.dumps(given, ensure_ascii=False, default=str)])
    ]
    for record in records:
        del record["row_version"], record["empty_cells"]
    return records


def readable_part(shape: Shape, told: Mapping[str, object]) -> Row:
    """Of a row as the API or the audit tells it. They spell times and numbers their own way, defaults too."""
    return {
        key: value
        for key, value in told.items()
        if (column := shape.by_key.get(key))
        and (
            type_name(column.db_type) in (*TEXT_TYPES, "boolean")
            or not (column.is_field or column.defaults or column.is_computed)
        )
    }


def _number(text: str) -> int | float | str:
    """One that Python cannot pass on as JSON stays text, so that its row alone differs from the plan."""
    if not math.isfinite(float(text)):
        return text
    return int(text) if text.lstrip("-").isdigit() else float(text)
