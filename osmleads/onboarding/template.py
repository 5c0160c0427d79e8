"""The text of a first osmleads.toml."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from osmleads.onboarding.discovery import FoundTable


@dataclass(frozen=True)
class Choices:
    url: str
    noco_secrets: Mapping[str, str]  # settings such as read_dsn_env, and what each names
    sidecar_secrets: Mapping[str, str]
    meta_schema: str | None
    scrapers: Sequence[str]
    workflows: Sequence[str]
    shared: Sequence[str]
    region: str | None
    region_settings: Mapping[str, object]
    new_table: str | None = None  # its title
    has_no_downstream: bool = False  # as the user states
    has_downstream: bool = False  # as init finds


def settings_text(choices: Choices, table: FoundTable, columns: Mapping[str, str]) -> str:
    place = {"url": choices.url, "table_id": table.table_id, "schema": table.schema, "table": table.table}
    lines = [
        "# osmleads' settings. After a change, check them with `osmleads doctor`.",
        "# A secret is never written here: NAME_env names a variable that holds it, NAME_file a file.",
        "",
        *_about_downstream(choices),
        "[sidecar]",
        "# Without a DSN, osmleads runs a PostgreSQL of its own in .osmleads/sidecar. Back it up either way.",
        *(_pairs(choices.sidecar_secrets) or _off(_pairs({"dsn_env": "OSMLEADS_SIDECAR_DSN"}))),
        "",
        "[noco]",
        *_pairs(place | {"meta_schema": choices.meta_schema or "public"}),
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
    ]
    if choices.region:
        key = choices.region if choices.region.isascii() and choices.region.isidentifier() else None
        lines += ["", f"[regions.{key or _toml(choices.region)}]", *_pairs(choices.region_settings)]
    return "\n".join(lines) + "\n"


def _about_downstream(choices: Choices) -> list[str]:
    if choices.new_table or choices.has_no_downstream:
        return ["# Leads are passed on to no other table.", "downstream = []", ""]
    if choices.has_downstream:
        return []
    return [
        "# No lead is refreshed or deleted until the tables that leads are passed on to are listed as",
        "# [[downstream]], or this says that there are none.",
        "# downstream = []",
        "",
    ]


def _toml(value: object) -> str:
    # JSON's strings and lists of strings are TOML's too, and always take one line.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _pairs(values: Mapping[str, object]) -> list[str]:
    return [f"{key} = {_toml(value)}" for key, value in values.items()]


def _off(lines: list[str]) -> list[str]:
    return [f"# {line}" for line in lines]
