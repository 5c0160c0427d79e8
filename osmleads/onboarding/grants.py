"""The SQL that gives a role all that osmleads reads, and nothing else."""

from contextlib import closing

from psycopg import sql

from osmleads.config.settings import Settings
from osmleads.jobs.loading_leads import sources_of
from osmleads_core.sidecar.errors import WrongCall
from osmleads_loader.leads import audit, columns, links, people
from osmleads_loader.leads.database import Unreadable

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


def restricted_role(settings: Settings) -> str | None:
    """The read DSN's role, unless it can write: then a new one should take its place."""
    query = sql.SQL("""
        select current_user::text, (
            select has_table_privilege(class.oid, 'delete, truncate')
                or has_any_column_privilege(class.oid, 'insert, update')
            from pg_class as class join pg_namespace on pg_namespace.oid = relnamespace
            where nspname = {} and relname = {}
        )
    """).format(settings.noco.db_schema, settings.noco.table)
    try:
        with closing(sources_of(settings)) as sources, sources.leads.database.reading():
            role, may_write = sources.leads.database.fetch(query)[0]
    except (Unreadable, WrongCall):
        return None
    return role if may_write is False else None


def has_grants(settings: Settings) -> bool:
    """Whether the read role may read something of each table. `doctor` tries the very columns."""
    query = sql.SQL("select has_any_column_privilege({}, 'select')")
    with closing(sources_of(settings)) as sources:
        tables = [(sources.leads.database, sources.leads.relation)]
        tables += [(each.database, each.relation) for each in sources.downstream]
        tables += [(sources.meta.database, sources.meta.relation(name)) for name in meta_grants("-", "-")]
        try:
            for database, relation in tables:
                with database.reading():
                    if not database.fetch(query.format(relation.as_string()))[0][0]:
                        return False
        except Unreadable:
            return False
    return True


def _usage(role: str, schema: str) -> str:
    return f"grant usage on schema {quoted(schema)} to {quoted(role)};"
