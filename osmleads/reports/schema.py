"""Builds the views of `reports`, once for each version of their models, and lets their readers in."""

from osmleads.config.workspace import Workspace
from osmleads.dbt.rule_hashes import hash_of_files
from osmleads.dbt.runner import dbt_build
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.locks import migration_lock
from osmleads_core.sidecar.server import REPORTS_READER
from osmleads_core.statements import statement

REPORTS_SCHEMA = "reports"


def ensure_reports(workspace: Workspace, connection: Connection) -> None:
    """Quick when the views stand. They read only `raw` and `ledger`, so no plan or load has to renew them."""
    files = {path.name: path.read_bytes() for path in workspace.rules.folder.glob("models/reports/*")}
    views = [name.removesuffix(".sql") for name in files if name.endswith(".sql")]
    mark = f"Views for analysts and BI tools, built by osmleads from the models {hash_of_files(files)}."

    def is_current() -> bool:
        query = """
            select obj_description(to_regnamespace(%(schema)s), 'pg_namespace') = %(mark)s
                and array(select viewname::text from pg_views where schemaname = %(schema)s) @> %(views)s
        """
        return bool(scalar(connection, query, {"schema": REPORTS_SCHEMA, "mark": mark, "views": views}))

    # An analyst's own copy of the project may have none.
    if not views:
        return
    if not is_current():
        with migration_lock(connection):
            if not is_current():
                dbt_build(workspace, ["tag:reports"])
                connection.execute(f"comment on schema {REPORTS_SCHEMA} is '{mark}'")
    admit_readers(connection, REPORTS_SCHEMA, REPORTS_READER)


def admit_readers(connection: Connection, schema: str, also: str | None = None) -> None:
    """Analysts can work all of it out from `raw` and `ledger` anyway."""
    query, values = statement(__file__, "shut_out_readers"), {"schema": schema, "also": also}
    if roles := ", ".join(row["role"] for row in connection.execute(query, values)):
        # Two grants on one table at once would fail.
        with migration_lock(connection):
            connection.execute(f"grant usage on schema {schema} to {roles}")
            connection.execute(f"grant select on all tables in schema {schema} to {roles}")
