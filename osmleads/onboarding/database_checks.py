"""`doctor`'s checks of the lead table's database and of the evidence around it."""

from collections.abc import Callable
from datetime import datetime, timedelta

from psycopg import sql

from osmleads.config.settings import UserSettings
from osmleads.onboarding.checks import Finding
from osmleads.onboarding.discovery import registered_models
from osmleads.onboarding.grants import HOOKS, grant_select, meta_grants
from osmleads.onboarding.lead_queries import lead_query
from osmleads.terminal import counted
from osmleads_core.noco.shape import SYSTEM_FIELDS
from osmleads_core.ownership import WRITTEN_FIELDS
from osmleads_loader.leads import audit, people
from osmleads_loader.leads.columns import TABLE as COLUMNS
from osmleads_loader.leads.columns import Observed, list_columns
from osmleads_loader.leads.database import ReadOnlyDatabase, Unreadable
from osmleads_loader.leads.downstream import select_rows
from osmleads_loader.leads.links import MODELS, RELATIONS
from osmleads_loader.leads.sources import DownstreamSource, LeadSource, MetaSource, Sources

# The two clocks may be in different zones.
AUDIT_LAG = timedelta(days=1)
NEWEST_LEADS = 500


def lead_table(sources: Sources) -> Finding:
    with sources.leads.reading() as repository:
        repository.read_schema()
    return "ok", f"{sources.leads.relation.as_string()} can be read."


def columns(observed: Observed) -> Finding:
    observed.refuse_drift()
    own = [column for column in observed.shape.columns if column.key not in SYSTEM_FIELDS]
    unwritable = observed.shape.unwritable_fields
    faults = [f"osmleads cannot write {c.key}: {why}." for c in own if (why := c.why_unwritable())] + [
        f'No lead can be created while "{c.label}" demands a value; give it a default, or make it optional.'
        for c in own
        if c.is_required and (c.key not in WRITTEN_FIELDS or c.key in unwritable)
    ]
    if faults:
        return "failed", " ".join(faults)
    others = [column.label for column in own if not column.is_field]
    return "ok", f"{counted(len(own) - len(others), 'column holds', 'columns hold')} our fields" + (
        f", and a value in {', '.join(others)} protects its lead." if others else "."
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


def comments(meta: MetaSource) -> Finding:
    try:
        commented = people.count_comments(meta)
    except Unreadable as error:
        return (
            "failed",
            f"No lead is deleted while they cannot be read ({error}). {_mend(meta, people.COMMENTS)}",
        )
    return "ok", f"Leads with comments: {len(commented):,}."


def audit_table(meta: MetaSource, leads: LeadSource | None) -> Finding:
    try:
        with meta.database.reading():
            base_id = audit.find_base_id(meta)
            meta.database.fetch(audit.select_entries(meta, base_id, []))
        updated_at, ids = _newest_writes(leads) if leads else (None, [])
        if base_id is None and leads and not ids:
            return "ok", "It can be read, and the table has no lead yet."
        if base_id is None:
            return (
                "warning",
                "It has no entry for this table; if leads have been written, switch NocoDB's audit on.",
            )
        audited_at = _newest_entry(meta, base_id, ids)
    except Unreadable as error:
        return "warning", f"It cannot be read ({error}), so fewer edits are known. {_mend(meta, audit.TABLE)}"
    if updated_at and (audited_at is None or updated_at - audited_at > AUDIT_LAG):
        entry = f"their newest entry is of {audited_at:%Y-%m-%d}" if audited_at else "they have no entry"
        return "failed", (
            f"It has stopped receiving rows: the newest leads were updated on {updated_at:%Y-%m-%d}, and {entry}. "
            "Switch NocoDB's audit on, and unset NC_AUDIT_DB, which moves it; this passes after the next update. "
            f"To go on without the audit, revoke the read role's select on {audit.TABLE}."
        )
    return "ok", "It has entries for this table" + (", up to its newest update." if updated_at else ".")


def _newest_writes(leads: LeadSource) -> tuple[datetime | None, list[str]]:
    query = lead_query("newest_writes", leads=leads.relation, most=NEWEST_LEADS)
    with leads.reading():
        updated_at, ids = leads.database.fetch(query)[0]
    return updated_at, ids


def _newest_entry(meta: MetaSource, base_id: str, ids: list[str]) -> datetime | None:
    """By NocoDB's index on the record, since the audit has none on time and may be huge."""
    query = sql.SQL(
        "select max(created_at::timestamp) from {} where base_id = {} and fk_model_id = {} and row_id = any({})"
    ).format(meta.relation(audit.TABLE), base_id, meta.table_id, ids)
    with meta.database.reading():
        newest: datetime | None = meta.database.fetch(query)[0][0]
    return newest


def column_ids(meta: MetaSource) -> Finding:
    if not (listed := list_columns(meta)):
        return "warning", (
            "No column id of this table can be read, so a rename is not followed, and an edit that only "
            f"nc_row_meta shows counts for all fields. {_mend(meta, COLUMNS)}"
        )
    if not any(column.title for column in listed):
        return "warning", f"The columns' titles and types cannot be read. Run: {_grant(meta, COLUMNS)}"
    return "ok", "The columns' ids, titles and types can be read."


def webhooks(meta: MetaSource) -> Finding:
    query = sql.SQL("select title, operation from {} where fk_model_id = {} and active order by title")
    try:
        with meta.database.reading():
            hooks = meta.database.fetch(query.format(meta.relation(HOOKS), meta.table_id))
    except Unreadable:
        return "skipped", f"To have them listed: {_grant(meta, HOOKS)}"
    fired = [f'"{title}" (on {events})' for title, operation in hooks if (events := _events(operation or ""))]
    if not fired:
        return "ok", "No write of osmleads fires one."
    return (
        "warning",
        f"osmleads' writes will fire {', '.join(fired)}. Switch off what should not run for them.",
    )


def _events(operation: str) -> str:
    """A webhook names one event, such as bulkInsert, or has a bit for each."""
    return " and ".join(
        event
        for bit, event in enumerate(("insert", "update", "delete"))
        if (int(operation) >> bit & 1 if operation.isdigit() else event in operation.lower())
    )


def named_users(meta: MetaSource, users: UserSettings, has_scraped_leads: bool) -> Finding:
    try:
        known = {name.lower() for pair in people.read_users(meta).items() for name in pair if name}
    except Unreadable as error:
        return "warning", f"They cannot be read ({error}), so no email names one. {_mend(meta, people.USERS)}"
    if unknown := [
        name for name in (*users.scrapers, *users.workflows, *users.shared) if name.lower() not in known
    ]:
        return "warning", f"NocoDB has no user {', '.join(unknown)}; check the spelling under [users]."
    if has_scraped_leads and not (users.scrapers or users.shared):
        return (
            "warning",
            "No scraper or shared user is named, so a scraper's updates count as a person's; fill in [users].",
        )
    return "ok", "NocoDB knows every user that the settings name."


def downstream_table(
    table: DownstreamSource, prove: Callable[[], Finding] | None = None, is_in_settings: bool = True
) -> Finding:
    try:
        with table.database.reading():
            rows = table.database.fetch(select_rows(table) + sql.SQL(" limit 1"))
    except Unreadable as error:
        role = _role(table.database)
        grant = grant_select(role, table.schema, table.table)
        if table.fault:
            grant = " ".join(meta_grants(role, table.schema)[name] for name in (COLUMNS, RELATIONS, MODELS))
        return "failed", (
            f"No lead is refreshed or deleted while it cannot be read ({error}). "
            f"{'Check its [[downstream]] section, or' if is_in_settings else 'Run'}: {grant}"
        )
    if rows and prove:
        return prove()
    return "ok", f"{table.relation.as_string()} can be read" + ("." if rows else ", and is empty.")


def _mend(meta: MetaSource, table: str) -> str:
    return f"Check meta_schema and the meta DSN under [noco], or: {_grant(meta, table)}"


def _grant(meta: MetaSource, table: str) -> str:
    return meta_grants(_role(meta.database), meta.schema)[table]


def _role(database: ReadOnlyDatabase) -> str:
    try:
        with database.reading():
            return database.role()
    except Unreadable:
        return "ROLE"
