"""SQL that turns a row as the lead table gives it into a row of raw.lead, whichever way it came."""

import json
from collections.abc import Iterable

from psycopg import sql

from osmleads_core.noco.contract import COLUMNS, VIRTUAL_COLUMN
from osmleads_core.noco.schema import TableSchema, type_name
from osmleads_core.ownership import SYNC_TIMES
from osmleads_core.statements import statement

STAMPS = ("updated_at", "updated_by")
VALUE_COLUMNS = (*(column.name for column in COLUMNS), "extra_json")
# What an edit can change. NocoDB moves the others by itself, or when rows are dragged.
FIELDS = tuple(name for name in VALUE_COLUMNS if name not in (*STAMPS, "nc_order"))
_NAMES_BY_TITLE = json.dumps({column.title: column.name for column in COLUMNS if column.title != column.name})


def lead_statement(name: str, **names: object) -> str:
    """A statement of this package, with the lead table's columns filled in."""
    return statement(
        __file__,
        name,
        values=VALUE_COLUMNS,
        columns=f"{listed(VALUE_COLUMNS)}, row_version, loaded_in",
        fields=FIELDS,
        time_columns=[column.name for column in COLUMNS if column.db_type == "timestamp"],
        sync_times=list(SYNC_TIMES),
        json_columns=[name for name in FIELDS if name.endswith("_json")],
        names_by_title=_NAMES_BY_TITLE,
        set_by_nocodb=["id", *STAMPS, "nc_order", "nc_row_meta", VIRTUAL_COLUMN.title],
        **names,
    )


def listed(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def arriving_columns(schema: TableSchema) -> list[tuple[str, str, str]]:
    """Our name, type and remote name, in a page's order. Added columns are numbered, lest names clash."""
    return [
        ("row_version", "bigint", "xmin"),
        *((c.name, "text" if c.db_type == "jsonb" else c.db_type, c.name) for c in COLUMNS),
        *((f"added_{number}", "text", column.name) for number, column in enumerate(schema.added)),
    ]


def arriving_definition(schema: TableSchema) -> str:
    return ", ".join(f'"{name}" {db_type}' for name, db_type, _ in arriving_columns(schema))


def as_lead(schema: TableSchema) -> str:
    """A select list over `arriving_columns`: raw.lead's values and `row_version`."""
    values = [_row_meta() if column.name == "nc_row_meta" else f'"{column.name}"' for column in COLUMNS]
    return ", ".join([*values, f"{_extra_json(schema)} as extra_json", "row_version"])


def _row_meta() -> str:
    # json can hold what jsonb cannot, such as \u0000. Kept as a string, it is still a value.
    return """
        case
            when nc_row_meta is null then null
            when pg_input_is_valid(nc_row_meta, 'jsonb') then nullif(nc_row_meta::jsonb, 'null')
            else to_jsonb(nc_row_meta)
        end as nc_row_meta
    """


def _extra_json(schema: TableSchema) -> str:
    if not schema.added:
        return "null::jsonb"
    pairs = []
    for number, column in enumerate(schema.added):
        is_checkbox = type_name(column.db_type) == "boolean"
        value = f"nullif(added_{number}::boolean, false)" if is_checkbox else f"nullif(added_{number}, '')"
        pairs.append(f"jsonb_build_object({sql.Literal(column.name).as_string()}, {value})")
    return f"nullif(jsonb_strip_nulls({' || '.join(pairs)}), '{{}}')"
