"""Writes into the settings what can be found out. It never changes what they say already."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit

from osmleads.config import variables
from osmleads.config.editing import add_to_settings
from osmleads.config.settings_file import read_settings
from osmleads.onboarding.discovery import DownstreamGuess, are_certain
from osmleads.onboarding.survey import Survey
from osmleads.terminal import one_line

ANALYST_VARIABLE = "OSMLEADS_ANALYST_DSN"


def complete_settings(path: Path, survey: Survey | None, tables: Sequence[DownstreamGuess]) -> list[str]:
    """Returns what to tell the user."""
    settings, told = read_settings(path), []
    additions: dict[str, Any] = {}
    if scraper := survey and survey.unnamed_scraper():
        # Of the roles for scripts, this one is safe even if people write as that user too.
        additions["users"] = {"shared": [*settings.users.shared, scraper.name]}
        told.append(
            f"The OSM scraper writes as {one_line(scraper.name)}, who is now under [users] as shared. "
            "Whatever else that user writes counts as someone's work."
        )
    if settings.downstream is None and tables:
        sections = {"downstream": [table.section() for table in tables]}
        if are_certain(tables):
            additions |= sections
            told.append(
                f"Leads are passed on to {', '.join(one_line(each.table) for each in tables)}, now under "
                "[[downstream]]. If they also go to another database, add that table before you apply a plan."
            )
        else:
            told.append(
                "These tables may hold leads that were passed on. Copy those that do into the settings, and "
                f"check their columns:\n\n{tomlkit.dumps(sections)}"
            )
    sidecar = settings.sidecar
    if (
        variables.is_set(ANALYST_VARIABLE)
        and sidecar.has_secret("dsn")
        and not sidecar.has_secret("analyst_dsn")
    ):
        additions["sidecar"] = {"analyst_dsn_env": ANALYST_VARIABLE}
        told.append(f"{ANALYST_VARIABLE} is set, so [sidecar] now names it.")
    if additions:
        add_to_settings(path, additions)
    return told
