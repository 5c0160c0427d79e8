"""`init`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from osmleads.cli.frame import Outcome, cli, command, config_option
from osmleads_core.sidecar.errors import WrongCall

if TYPE_CHECKING:
    from osmleads.onboarding.starting import Started

READ_DSN_VARIABLE, TOKEN_VARIABLE = "OSMLEADS_READ_DSN", "OSMLEADS_NOCO_TOKEN"
SIDECAR_VARIABLE = "OSMLEADS_SIDECAR_DSN"


@command(cli, "init")
@click.option("--url", required=True, metavar="URL", help="NocoDB's address, best that of the table's page.")
@click.option("--table-id", metavar="ID", help="The table's id, if the address does not hold it.")
@click.option("--table", metavar="NAME", help="The table's title or physical name, if there are several.")
@click.option("--create-table", "new_table", metavar="TITLE", help="Make a new lead table with this title.")
@click.option("--read-dsn-env", metavar="VAR", help=f"The variable with the read DSN [{READ_DSN_VARIABLE}].")
@click.option("--read-dsn-file", metavar="F", help="A file with the read DSN.")
@click.option("--token-env", metavar="VAR", help=f"The variable with the API token [{TOKEN_VARIABLE}].")
@click.option("--token-file", metavar="F", help="A file with the API token.")
@click.option("--meta-dsn-env", metavar="VAR", help="The variable with a DSN for NocoDB's own tables.")
@click.option("--meta-dsn-file", metavar="F", help="A file with that DSN.")
@click.option("--meta-schema", metavar="NAME", help="The schema of those tables, if there are several.")
@click.option(
    "--sidecar-dsn-env",
    metavar="VAR",
    help=f"The variable with an external sidecar's DSN [{SIDECAR_VARIABLE}, if set].",
)
@click.option("--sidecar-dsn-file", metavar="F", help="A file with that DSN.")
@click.option("--scraper", "scrapers", multiple=True, metavar="USER", help="An OSM scraper's email or id.")
@click.option(
    "--workflow", "workflows", multiple=True, metavar="USER", help="An enrichment job's email or id."
)
@click.option("--shared", multiple=True, metavar="USER", help="A user that several jobs or people write as.")
@click.option("--no-downstream", is_flag=True, help="State that leads are passed on to no other table.")
@click.option("--region", metavar="NAME", help="A first region.")
@click.option("--geofabrik", metavar="PATH", help="Its extract, such as europe/monaco.")
@click.option("--country", "countries", multiple=True, metavar="CODE", help="A country in it.")
@click.option("--profile", "profiles", multiple=True, metavar="NAME", help="A profile for it.")
@click.option("--area", metavar="AREA", help="Create its leads only in this polygon file or relation/ID.")
def init(url: str, table_id: str | None, table: str | None, region: str | None, **given: Any) -> Outcome:
    """Find the lead table, write commented settings, and print the SQL for a read-only role.

    It needs a login to the table's database, or else an API token. It only reads the database. With a login that
    may read the table, such as an administrator's, it also fills in the OSM scraper's user, which it knows by
    raw_tags_json. It lists the downstream tables, or proposes them where it has doubts. For a table with columns of
    its own, it proposes [columns]. It asks no questions, and never overwrites settings.

    --create-table needs the token of a user who may make tables. The table goes into the base whose address
    you give as --url, or else into a base named osmleads.

    \b
    Example: OSMLEADS_READ_DSN=postgresql://ADMIN:PASSWORD@db.example.org/nocodb \\
                 osmleads init --url https://noco.example.org
    """
    from dataclasses import asdict

    from osmleads.config import variables
    from osmleads.config.settings_file import settings_path
    from osmleads.onboarding.discovery import base_in, split_address
    from osmleads.onboarding.starting import start
    from osmleads.onboarding.template import Choices
    from osmleads.terminal import one_line

    region_settings = {
        key: given[key] for key in ("geofabrik", "countries", "profiles", "area") if given[key]
    }
    if (region or region_settings) and not (region and given["profiles"]):
        raise WrongCall("A first region needs both --region NAME and --profile NAME.")
    if given["new_table"] is not None and (table or table_id or not given["new_table"].strip()):
        raise WrongCall("--create-table takes the new table's title, and neither --table nor --table-id.")
    path, (server, id_in_address) = settings_path(config_option()), split_address(url)
    sidecar = {key.removeprefix("sidecar_"): name for key, name in _secret(given, "sidecar_dsn").items()}
    choices = Choices(
        url=server,
        noco_secrets=(_secret(given, "read_dsn") or {"read_dsn_env": READ_DSN_VARIABLE})
        | _secret(given, "meta_dsn")
        | (_secret(given, "token") or {"token_env": TOKEN_VARIABLE}),
        sidecar_secrets=sidecar
        or ({"dsn_env": SIDECAR_VARIABLE} if variables.is_set(SIDECAR_VARIABLE) else {}),
        meta_schema=given["meta_schema"],
        scrapers=given["scrapers"],
        workflows=given["workflows"],
        shared=given["shared"],
        region=region,
        region_settings=region_settings,
        new_table=given["new_table"] and given["new_table"].strip(),
        has_no_downstream=given["no_downstream"],
    )
    started = start(path, choices, table_id or id_in_address, table, base_in(url))
    found = started.table
    guess = " (the schema is a guess, which `osmleads doctor` checks)" if found.schema_is_guessed else ""
    advice = started.survey.advice() if started.survey else []
    proposed = [
        f'  {field} = "{one_line(title, 255)}"' for field, title in started.columns.items()
    ] + started.notes
    lines = [
        f'The lead table is {found.table_id}, stored as {found.schema}."{found.table}"{guess}.',
        f"Wrote {path}.",
        *(["", "Check these under [columns]:", *proposed] if proposed and not choices.new_table else []),
        *(["", *started.survey.lines()] if started.survey else []),
        *(["", *started.added, *advice] if started.added or advice else []),
        *(["", started.role_sql] if started.needs_grants else []),
        "",
        _next_step(started),
    ]
    survey = asdict(started.survey) if started.survey else None
    data = {"config": str(path), **asdict(found), "role_sql": started.role_sql, "survey": survey}
    return Outcome(
        data | {"columns": started.columns, "added": started.added, "advice": started.notes + advice},
        "\n".join(lines),
    )


def _next_step(started: Started) -> str:
    noco = started.settings.noco
    doctor = "`osmleads doctor`" if started.survey else "`osmleads doctor --fix`"
    if not started.needs_grants:
        return f"Next: run {doctor}."
    holder = noco.read_dsn_file or noco.read_dsn_env
    return f"Next: run that SQL. Then, with that role's DSN in {holder}, run {doctor}."


def _secret(given: dict[str, Any], name: str) -> dict[str, str]:
    """The settings that name a secret. A secret given in a name's place must not reach the file."""
    variable, file = given[f"{name}_env"], given[f"{name}_file"]
    if file and ("://" in file or "=" in file):
        raise WrongCall(f"--{name.replace('_', '-')}-file takes the path of a file, not the secret itself.")
    named = {f"{name}_env": variable, f"{name}_file": file and str(Path(file).expanduser().absolute())}
    return {key: value for key, value in named.items() if value}
