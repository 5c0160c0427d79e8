"""This package's SQL files, with the columns of raw.lead filled in."""

from collections.abc import Iterable

from osmleads_core.noco.contract import COLUMNS, VIRTUAL_COLUMN
from osmleads_core.ownership import SYNC_TIMES
from osmleads_core.statements import statement

STAMPS = ("updated_at", "updated_by")
VALUE_COLUMNS = (*(column.name for column in COLUMNS), "extra_json", "empty_cells")
# What an edit can change. NocoDB moves the stamps by itself, and the order when rows are dragged.
FIELDS = tuple(name for name in VALUE_COLUMNS if name not in (*STAMPS, "nc_order", "empty_cells"))


def lead_statement(name: str, **names: object) -> str:
    return statement(
        __file__,
        name,
        values=VALUE_COLUMNS,
        columns=f"{listed(VALUE_COLUMNS)}, row_version, loaded_in",
        fields=FIELDS,
        time_columns=[column.name for column in COLUMNS if column.db_type == "timestamp"],
        sync_times=list(SYNC_TIMES),
        json_columns=[name for name in FIELDS if name.endswith("_json")],
        set_by_nocodb=["id", *STAMPS, "nc_order", "nc_row_meta", VIRTUAL_COLUMN.title],
        **names,
    )


def listed(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
