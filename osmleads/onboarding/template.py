"""The text of a first osmleads.toml."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from osmleads.onboarding.discovery import DownstreamGuess, FoundTable

_DOWNSTREAM_KEYS = {
    "source_id": "source_id_column",
    "domain": "domain_column",
    "email": "email_column",
    "website": "website_column",
    "imported": "campaign_column",
}
_EXAMPLE_DOWNSTREAM = DownstreamGuess("public", "saas_leads", list(_DOWNSTREAM_KEYS))
_EXAMPLE_REGION = {"geofabrik": "europe/monaco", "countries": ["MC"], "profiles": ["luxeillum"]}


@dataclass(frozen=True)
class Choices:
    url: str
    noco_secrets: Mapping[str, str]  # settings such as read_dsn_env, and what each names
    sidecar_secrets: Mapping[str, str]
    meta_schema: str
    scrapers: Sequence[str]
    workflows: Sequence[str]
    shared: Sequence[str]
    region: str | None
    region_settings: Mapping[str, object]
    new_table: str | None = None  # its title


def settings_text(
    choices: Choices, table: FoundTable, columns: Mapping[str, str], downstream: Sequence[DownstreamGuess]
) -> str:
    place = {"url": choices.url, "table_id": table.table_id, "schema": table.schema, "table": table.table}
    lines = [
        "# osmleads' settings. After a change, check them with `osmleads doctor`.",
        "# A secret is never written here: NAME_env names a variable that holds it, NAME_file a file.",
        "",
        "# No lead is refreshed or deleted until downstream tables are listed below,",
        "# or this says that there are none.",
        "downstream = []" if choices.new_table else "# downstream = []",
        "",
        "[sidecar]",
        "# Without a DSN, osmleads runs a PostgreSQL of its own in .osmleads/sidecar. Back it up either way.",
        *(_pairs(choices.sidecar_secrets) or _off(_pairs({"dsn_env": "OSMLEADS_SIDECAR_DSN"}))),
        "",
        "[noco]",
        *_pairs(place | {"meta_schema": choices.meta_schema}),
        "# The read DSN is a read-only role's. Only `osmleads apply` needs the token.",
        *_pairs(choices.noco_secrets),
        "",
        *(
            [
                "[columns]",
                "# Our field = its column's title. Any other column is someone's work, and protects its lead.",
                *_pairs(columns),
                "",
            ]
            if columns
            else []
        ),
        "[users]",
        "# Emails or ids of NocoDB users; `osmleads doctor` lists who writes. Anyone else is a person.",
        *_pairs({"scrapers": list(choices.scrapers), "workflows": list(choices.workflows)}),
        "# Users that several jobs, or jobs and people, write as. If one user writes everything, it goes here.",
        *_pairs({"shared": list(choices.shared)}),
        "",
        "# Tables that leads are sent on to. Check the columns, then take away the # marks.",
        "# One in another database also needs dsn_env or dsn_file.",
    ]
    for guess in downstream or [_EXAMPLE_DOWNSTREAM]:
        keys = {key: column for column, key in _DOWNSTREAM_KEYS.items() if column in guess.columns}
        named = {"name": guess.table, "schema": guess.schema, "table": guess.table}
        lines += [*_off(["[[downstream]]", *_pairs(named | keys)]), ""]
    lines += ["# One section a region. `osmleads profile list` shows the profiles."]
    if choices.region:
        key = choices.region if choices.region.isascii() and choices.region.isidentifier() else None
        lines += [f"[regions.{key or _toml(choices.region)}]", *_pairs(choices.region_settings)]
    else:
        lines += _off(["[regions.monaco]", *_pairs(_EXAMPLE_REGION)])
    return "\n".join(lines) + "\n"


def _toml(value: object) -> str:
    # JSON's strings and lists of strings are TOML's too, and always take one line.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _pairs(values: Mapping[str, object]) -> list[str]:
    return [f"{key} = {_toml(value)}" for key, value in values.items()]


def _off(lines: list[str]) -> list[str]:
    return [f"# {line}" for line in lines]
