"""`doctor`'s checks of the lead table's database and of the evidence around it."""

from psycopg import sql

from loader.leads import audit, people
from loader.leads.database import ReadOnlyDatabase, Unreadable
from loader.leads.downstream import select_rows
from loader.leads.sources import DownstreamSource, MetaSource, Sources
from loader.leads.transports import ForeignTable, NoForeignServer
from noco.contract import COLUMNS
from osmleads.onboarding.checks import Finding
from osmleads.onboarding.discovery import MODELS, registered_models
from osmleads.onboarding.grants import grant_select, meta_grants
from osmleads.settings import UserSettings
from osmleads.workspace import Workspace


def lead_table(sources: Sources) -> Finding:
    with sources.leads.reading() as repository:
        repository.read_schema()
    return "ok", f"{sources.leads.relation.as_string()} can be read."


def columns(sources: Sources) -> Finding:
    with sources.leads.reading() as repository:
        added = sources.leads.checked_schema(repository).added
    return "ok", f"All {len(COLUMNS)} are as expected" + (
        f", and {len(added)} acknowledged." if added else "."
    )


def read_only(sources: Sources) -> Finding:
    with sources.leads.reading():
        if sources.leads.database.may_write(sources.leads.relation):
            return (
                "warning",
                "It can write to the lead table; give the read DSN a role made by the SQL below.",
            )
    return "ok", "It cannot write to the lead table."


def table_id(sources: Sources) -> Finding:
    """Under another table's id, comments and audit would read as empty."""
    meta, leads = sources.meta, sources.leads
    models = registered_models(meta.database, meta.schema)
    if models is None:
        return "skipped", f"To have it compared with NocoDB's own list: {_grant(meta, MODELS)}"
    fitting = [model.id for model in models if model.is_stored_as(leads.schema, leads.table)]
    if meta.table_id in fitting:
        return "ok", f"NocoDB knows this table as {meta.table_id}."
    if fitting:
        return "failed", f"NocoDB knows this table as {fitting[0]}; correct table_id under [noco]."
    return "failed", "NocoDB's own tables do not list this table; correct meta_schema or the meta DSN."


def transport(workspace: Workspace, sources: Sources) -> Finding:
    method = workspace.settings.noco.snapshot
    if method == "pages":
        return "ok", "Page by page, as the settings ask."
    with (
        workspace.connect() as connection,
        connection.transaction(force_rollback=True),
        sources.leads.reading() as repository,
    ):
        try:
            ForeignTable(connection, sources.leads, repository.read_schema())
        except NoForeignServer as error:
            return "failed" if method == "fdw" else "warning", (
                f"postgres_fdw cannot be used ({error}), and reading by pages is slower. In the sidecar, "
                "have a superuser run `create extension postgres_fdw` and `grant usage on foreign data "
                "wrapper postgres_fdw to` its role, and let it reach the read DSN; "
                'or set snapshot = "pages".'
            )
    return "ok", "Through postgres_fdw."


def comments(meta: MetaSource) -> Finding:
    try:
        commented = people.count_comments(meta)
    except Unreadable as error:
        return (
            "failed",
            f"No lead is deleted while they cannot be read ({error}). {_mend(meta, people.COMMENTS)}",
        )
    return "ok", f"Leads with comments: {len(commented):,}."


def audit_table(meta: MetaSource) -> Finding:
    try:
        with meta.database.reading():
            is_in_use = audit.find_base_id(meta) is not None
            meta.database.fetch(audit.select_entries(meta) + sql.SQL(" limit 0"))
    except Unreadable as error:
        return "warning", f"It cannot be read ({error}), so fewer edits are known. {_mend(meta, audit.TABLE)}"
    if not is_in_use:
        return (
            "warning",
            "It has no entry for this table; if leads have been written, switch NocoDB's audit on.",
        )
    return "ok", "It has entries for this table."


def named_users(meta: MetaSource, users: UserSettings) -> Finding:
    try:
        known = {name.lower() for pair in people.read_users(meta).items() for name in pair if name}
    except Unreadable as error:
        return "warning", f"They cannot be read ({error}), so no email names one. {_mend(meta, people.USERS)}"
    if unknown := [name for name in (*users.scrapers, *users.workflows) if name.lower() not in known]:
        return "warning", f"NocoDB has no user {', '.join(unknown)}; check the spelling under [users]."
    if not users.scrapers:
        return "warning", "No scraper is named, so a scraper's updates count as a person's; fill in [users]."
    return "ok", "NocoDB knows every user that the settings name."


def downstream_table(table: DownstreamSource) -> Finding:
    try:
        with table.database.reading():
            rows = table.database.fetch(select_rows(table) + sql.SQL(" limit 1"))
    except Unreadable as error:
        grant = grant_select(_role(table.database), table.schema, table.table)
        return "failed", (
            f"No lead is deleted while it cannot be read ({error}). "
            f"Check its [[downstream]] section, or: {grant}"
        )
    return "ok", f"{table.relation.as_string()} can be read" + ("." if rows else ", and is empty.")


def _mend(meta: MetaSource, table: str) -> str:
    return f"Check meta_schema and the meta DSN under [noco], or: {_grant(meta, table)}"


def _grant(meta: MetaSource, table: str) -> str:
    return meta_grants(_role(meta.database), meta.schema)[table]


def _role(database: ReadOnlyDatabase) -> str:
    try:
        with database.reading():
            return database.parameters()["user"]
    except Unreadable:
        return "ROLE"
