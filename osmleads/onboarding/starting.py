"""`init`: finds the lead table, and writes the first settings."""

import logging
import tempfile
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from osmleads.config.settings import Settings
from osmleads.config.settings_file import read_settings
from osmleads.dbt.rules import Rules, prepare_rules
from osmleads.jobs.loading_leads import sources_of
from osmleads.onboarding.completing import complete_settings
from osmleads.onboarding.discovery import (
    FoundTable,
    are_certain,
    columns_by_api,
    find_table,
    guess_downstream,
    guess_meta_schema,
    registered_models,
)
from osmleads.onboarding.grants import has_grants, restricted_role, role_sql
from osmleads.onboarding.meta_api import MetaApi
from osmleads.onboarding.proposing import NEW_TABLE, new_columns, propose
from osmleads.onboarding.survey import Survey, take_survey
from osmleads.onboarding.template import Choices, settings_text
from osmleads.profiles.catalog import find_profile, read_profiles
from osmleads_core.sidecar.connection import parse_dsn
from osmleads_core.sidecar.errors import Failed, Refused, WrongCall
from osmleads_loader.leads.columns import describe, list_columns, observe
from osmleads_loader.leads.database import ReadOnlyDatabase
from osmleads_loader.leads.sources import MetaSource

log = logging.getLogger("osmleads")


@dataclass(frozen=True)
class Started:
    table: FoundTable
    columns: dict[str, str]  # empty for a table with the contract's columns
    notes: list[str]
    added: list[str]
    settings: Settings
    role_sql: str
    needs_grants: bool
    survey: Survey | None  # None while the table cannot be read


def start(
    path: Path, choices: Choices, table_id: str | None, table_name: str | None, base_id: str | None
) -> Started:
    if path.exists() or path.is_symlink():
        raise Refused(
            f"{path} exists, and was left as it is. Check it with `osmleads doctor`, "
            "or name a new file with --config."
        )
    # With a stand-in for the table, the choices can be checked before any server is asked.
    draft = _checked(settings_text(choices, FoundTable(table_id or "-", "-", "-"), {}), path)
    rules = prepare_rules(None, path.parent / "seeds")
    profiles = read_profiles(rules.folder)
    for region in draft.regions.values():
        for profile in region.profiles:
            find_profile(profiles, profile)

    with ExitStack() as stack:
        noco = draft.noco
        token = noco.secret_if_set("token", "[noco]")
        database, meta = (
            _database(stack, noco.secret_if_set(name, "[noco]")) for name in ("read_dsn", "meta_dsn")
        )
        api = MetaApi(noco.url, token) if token else None
        if choices.new_table and api is None:
            raise WrongCall(
                "To make a table, init needs the API token of a user who may; "
                f"put it into {noco.token_file or noco.token_env}."
            )
        if api is None and database is None:
            raise WrongCall(
                "To find the table, init needs a login to its database, or else an API token. With an "
                "administrator's it finds the most, and only reads: put its DSN into "
                f"{noco.read_dsn_file or noco.read_dsn_env} for this one command."
            )
        meta = meta or database
        meta_schema = choices.meta_schema or (guess_meta_schema(meta) if meta else None) or noco.meta_schema
        if api and choices.new_table:
            table_id = _create_table(api, base_id, choices.new_table)
        registered = registered_models(meta, meta_schema) if meta and not api else None
        table = find_table(table_id, table_name, api, database, registered)
        columns: dict[str, str] = dict(NEW_TABLE) if choices.new_table else {}
        notes: list[str] = []
        if not (columns or table.has_contracts_columns):
            listed = columns_by_api(api, table.table_id) if api else []
            if meta and not api:
                listed = list_columns(MetaSource(meta, meta_schema, table.table_id))
            columns, notes = propose(describe(table.columns, listed))
        downstream = guess_downstream(database, table.schema, table.table) if database else []
        choices = replace(choices, meta_schema=meta_schema, has_downstream=are_certain(downstream))
        text = settings_text(choices, table, columns)
    settings = _checked(text, path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    survey = _survey(settings, rules) if database and not choices.new_table else None
    added = complete_settings(path, survey, downstream)
    settings = read_settings(path)
    survey = survey and survey.under(settings.users)
    role = restricted_role(settings) if database else None
    needs_grants = not (role and has_grants(settings))
    return Started(table, columns, notes, added, settings, role_sql(settings, role), needs_grants, survey)


def _create_table(api: MetaApi, base_id: str | None, title: str) -> str:
    if any(table["title"] == title and base_id in (None, table["base_id"]) for table in api.tables()):
        raise Refused(
            f"NocoDB has a table {title} already, so none was made. To use it, pass --table instead."
        )
    return str(api.create_table(base_id, title, new_columns())["id"])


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
            return take_survey(sources, observe(None, sources).shape, settings.users, rules)
    except Failed as error:
        log.info(str(error))
        return None
