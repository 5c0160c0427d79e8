"""`init`: finds the lead table, and writes the first settings."""

import logging
import os
import tempfile
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from psycopg import sql

from osmleads.config.settings import Section, Settings
from osmleads.config.settings_file import read_settings
from osmleads.dbt.rules import Rules, prepare_rules
from osmleads.jobs.loading_leads import sources_of
from osmleads.onboarding.discovery import FoundTable, find_table, guess_downstream, registered_models
from osmleads.onboarding.grants import NEW_ROLE, role_sql
from osmleads.onboarding.meta_api import MetaApi
from osmleads.onboarding.survey import Survey, take_survey
from osmleads.onboarding.template import Choices, settings_text
from osmleads.profiles.catalog import find_profile, read_profiles
from osmleads_core.sidecar.connection import parse_dsn
from osmleads_core.sidecar.errors import Failed, Refused, WrongCall
from osmleads_loader.leads.database import ReadOnlyDatabase, Unreadable

log = logging.getLogger("osmleads")


@dataclass(frozen=True)
class Started:
    table: FoundTable
    role_sql: str
    survey: Survey | None  # None while the table cannot be read


def start(path: Path, choices: Choices, table_id: str | None, table_name: str | None) -> Started:
    if path.exists() or path.is_symlink():
        raise Refused(
            f"{path} exists, and was left as it is. Check it with `osmleads doctor`, "
            "or name a new file with --config."
        )
    # With a stand-in for the table, the choices can be checked before any server is asked.
    draft = _checked(settings_text(choices, FoundTable(table_id or "-", "-", "-"), []), path)
    rules = prepare_rules(None, path.parent / "seeds")
    profiles = read_profiles(rules.folder)
    for region in draft.regions.values():
        for profile in region.profiles:
            find_profile(profiles, profile)

    with ExitStack() as stack:
        noco = draft.noco
        token = secret_if_set(noco, "token")
        database, meta = (_database(stack, secret_if_set(noco, name)) for name in ("read_dsn", "meta_dsn"))
        if token is None and database is None:
            raise WrongCall(
                "To find the table, init needs a login to its database, or else an API token. "
                f"`create role {NEW_ROLE} login password '...'` is enough: put its DSN into "
                f"{noco.read_dsn_file or noco.read_dsn_env} and run init again; it prints what to grant."
            )
        meta = meta or database
        registered = registered_models(meta, noco.meta_schema) if meta and not token else None
        table = find_table(
            table_id, table_name, MetaApi(noco.url, token) if token else None, database, registered
        )
        text = settings_text(choices, table, guess_downstream(database) if database else [])
    settings = _checked(text, path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    if database is None:
        return Started(table, role_sql(settings), None)
    return Started(table, role_sql(settings, restricted_role(settings)), _survey(settings, rules))


def secret_if_set(section: Section, name: str) -> str | None:
    """A secret that is named but not there yet is no error: the token may come months later."""
    variable, file = getattr(section, f"{name}_env"), getattr(section, f"{name}_file")
    is_set = (variable and os.environ.get(variable, "").strip()) or (file and file.exists())
    return section.secret(name, "[noco]") if is_set else None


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


def _checked(text: str, path: Path) -> Settings:
    """Reads the text as any settings file is read, so that init writes none that is refused."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, path.name)
        draft.write_text(text, encoding="utf-8", errors="replace")
        try:
            return read_settings(draft)
        except WrongCall as error:
            raise WrongCall(str(error).replace(str(draft), "the settings that these options give")) from None


def _database(stack: ExitStack, dsn: str | None) -> ReadOnlyDatabase | None:
    if dsn is None:
        return None
    parse_dsn(dsn, "[noco]")
    return stack.enter_context(closing(ReadOnlyDatabase(lambda: dsn, "[noco]")))


def _survey(settings: Settings, rules: Rules) -> Survey | None:
    try:
        with closing(sources_of(settings)) as sources:
            return take_survey(sources, settings.users, rules)
    except Failed as error:
        log.info(str(error))
        return None
