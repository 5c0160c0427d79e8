"""SQL that turns a row as the lead table gives it into a row of raw.lead, whichever way it came."""

from collections.abc import Iterable

from psycopg import sql

from noco.contract import COLUMNS
from noco.schema import TableSchema, type_name

STAMPS = ("updated_at", "updated_by")
VALUE_COLUMNS = (*(column.name for column in COLUMNS), "extra_json")
# What an edit can change. NocoDB moves the others by itself, or when rows are dragged.
FIELDS = tuple(name for name in VALUE_COLUMNS if name not in (*STAMPS, "nc_order"))
_TIME_COLUMNS = ", ".join(f"'{column.name}'" for column in COLUMNS if column.db_type == "timestamp")


def listed(names: Iterable[str], of: str = "") -> str:
    return ", ".join(f'{of}."{name}"' if of else f'"{name}"' for name in names)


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


def names_osm(lead: str) -> str:
    return f"coalesce({lead}.source = 'OSM' or {lead}.osm_id <> '' or {lead}.osm_url <> '', false)"


def has_history(record_id: str) -> str:
    """A lead that was ever mapped, or whose changes were ever kept, stays of interest."""
    return f"""(
        exists (select from ledger.noco_lead_mapping as known where known.noco_record_id = {record_id})
        or exists (select from ledger.lead_change as known where known.noco_record_id = {record_id})
    )"""


def same_value(column: str, one: str, other: str) -> str:
    """Whether two texts are one value, allowing for how the API, the audit and a record write times."""
    return f"""(
        coalesce({one}, '') = coalesce({other}, '') or case
            when {column} in ({_TIME_COLUMNS})
                and pg_input_is_valid({one}, 'timestamptz') and pg_input_is_valid({other}, 'timestamptz')
            then date_trunc('second', ({one})::timestamptz) = date_trunc('second', ({other})::timestamptz)
            else false
        end
    )"""
