"""The SQL that gives a role all that osmleads reads, and nothing else."""

from psycopg import sql

from osmleads.config.settings import Settings
from osmleads_loader.leads import audit, columns, links, people

NEW_ROLE = "osmleads_reader"
HOOKS = "nc_hooks_v2"


def quoted(*names: str) -> str:
    return sql.Identifier(*names).as_string()


def grant_select(role: str, schema: str, table: str, columns: str = "") -> str:
    return f"grant select {f'({columns}) ' if columns else ''}on {quoted(schema, table)} to {quoted(role)};"


def meta_grants(role: str, schema: str) -> dict[str, str]:
    return {
        people.COMMENTS: grant_select(role, schema, people.COMMENTS),
        audit.TABLE: grant_select(role, schema, audit.TABLE),
        # The other columns hold password hashes and tokens.
        people.USERS: grant_select(role, schema, people.USERS, "id, email"),
        columns.TABLE: grant_select(role, schema, columns.TABLE, columns.READ),
        # The other columns hold where a webhook goes, and its secrets.
        HOOKS: grant_select(role, schema, HOOKS, "fk_model_id, title, operation, active"),
        links.RELATIONS: grant_select(role, schema, links.RELATIONS, links.READ),
        links.MODELS: grant_select(role, schema, links.MODELS, "id, base_id, title, table_name"),
    }


def role_sql(settings: Settings, role: str | None = None) -> str:
    """For the read role that exists, or with None for a new one."""
    noco, name = settings.noco, role or NEW_ROLE
    lines = ["-- As an administrator, in the lead table's database:"]
    if role is None:
        lines += [f"create role {quoted(name)} login;  -- then, in psql: \\password {name}"]
        lines += [f"alter role {quoted(name)} set default_transaction_read_only = on;"]
    beside = [
        (table.db_schema, table.table) for table in settings.downstream or [] if not table.has_secret("dsn")
    ]
    for schema, table in [(noco.db_schema, noco.table), *beside]:
        lines += [_usage(name, schema), grant_select(name, schema, table)]
    meta = [_usage(name, noco.meta_schema), *meta_grants(name, noco.meta_schema).values()]
    if noco.has_secret("meta_dsn"):
        return "\n".join([*dict.fromkeys(lines), "-- In NocoDB's own database:", *meta])
    return "\n".join(dict.fromkeys(lines + meta))


def _usage(role: str, schema: str) -> str:
    return f"grant usage on schema {quoted(schema)} to {quoted(role)};"
