"""Writes into the settings what can be found out. It never changes what they say already."""

from collections.abc import Sequence
from pathlib import Path

import tomlkit

from osmleads.config import variables
from osmleads.config.editing import editing
from osmleads.config.settings_file import read_settings
from osmleads.onboarding.discovery import DOWNSTREAM_KEYS, DownstreamGuess
from osmleads.onboarding.survey import Survey
from osmleads.terminal import one_line

ANALYST_VARIABLE = "OSMLEADS_ANALYST_DSN"


def complete_settings(path: Path, survey: Survey | None, tables: Sequence[DownstreamGuess]) -> list[str]:
    """Returns a sentence for each addition."""
    settings, added = read_settings(path), []
    with editing(path) as document:
        if scraper := survey and survey.unnamed_scraper():
            # Of the roles for scripts, this one is safe even if people write as that user too.
            document.setdefault("users", {}).setdefault("shared", []).append(scraper.name)
            added.append(
                f"The OSM scraper writes as {one_line(scraper.name)}, who is now under [users] as shared. "
                "Whatever else that user writes counts as someone's work."
            )
        if settings.downstream is None and tables:
            document["downstream"] = _sections(tables)
            added.append(
                f"Leads are passed on to {', '.join(one_line(each.table) for each in tables)}, now under "
                "[[downstream]]. If they go to any other table, add it there before you apply a plan."
            )
        sidecar = settings.sidecar
        if (
            variables.is_set(ANALYST_VARIABLE)
            and sidecar.has_secret("dsn")
            and not sidecar.has_secret("analyst_dsn")
        ):
            document.setdefault("sidecar", {})["analyst_dsn_env"] = ANALYST_VARIABLE
            added.append(f"{ANALYST_VARIABLE} is set, so [sidecar] now names it.")
    return added


def _sections(guesses: Sequence[DownstreamGuess]) -> tomlkit.items.AoT:
    sections = tomlkit.aot()
    for guess in guesses:
        name = f"{guess.schema}.{guess.table}"
        keys = {key: column for column, key in DOWNSTREAM_KEYS.items() if column in guess.columns}
        sections.append({"name": name, "schema": guess.schema, "table": guess.table} | keys)
    return sections
