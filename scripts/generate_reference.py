"""Writes docs/reference/commands.md from the commands' help, the settings' docstrings and the Python API."""

import inspect
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click
from pydantic.fields import FieldInfo

import osmleads
from osmleads.cli import all_commands
from osmleads.config.settings import Section, Settings
from osmleads_core.sidecar.errors import Failed, Refused, WrongCall

REFERENCE = Path(__file__).resolve().parent.parent / "docs" / "reference" / "commands.md"
WIDTH = 110

VARIABLES = {
    "OSMLEADS_CONFIG": "The settings file, if `--config` is not given.",
    "OSMLEADS_CACHE_DIR": "Where PostgreSQL, the sandbox's NocoDB and copies of the rules are kept.",
    "OSMLEADS_CONDA_CHANNEL": "The channel or mirror that PostgreSQL and Node come from; else conda-forge.",
    "OSMLEADS_READ_DSN": "The variable that `init` names for the read DSN, unless told another.",
    "OSMLEADS_NOCO_TOKEN": "The variable that `init` names for the API token, unless told another.",
    "OSMLEADS_SIDECAR_DSN": "An external sidecar's DSN. If it is set, `init` names it in the settings.",
    "OSMLEADS_ANALYST_DSN": "The analysts' DSN for that sidecar. If it is set, `init` and `doctor --fix` name it.",
    "OSMLEADS_ALERT_URLS": "Where alerts go, unless `[alerts]` names another variable.",
    "OSMLEADS_SIDECAR_DISK": "A folder on an external sidecar's disk, so that `run` can see how full that is.",
    "OSMLEADS_PROXY_SECRET": "The secret by which `serve --user-header` knows its proxy.",
    "OSMLEADS_SCHEDULE": "`worker --schedule`, if that is not given.",
    "OSMLEADS_MONTH_OPTIONS": "`worker --month-options`, if that is not given.",
    "OSMLEADS_GRACE_MINUTES": "`worker --grace-minutes`, if that is not given.",
    "OSMLEADS_DBT_*": "What `profiles.yml` reads. `osmleads env` prints them.",
}

_OPENING = """# Commands, settings and the Python API

`python scripts/generate_reference.py` writes this page from the code.

With `--json` a command prints one object on stdout; after an error it has `error` and `exit_code`.
Progress goes to stderr. `--config` and `--log-format` go before the command's name. An option that can be
repeated also takes its values in a row: `--kind create refresh`.
"""
_SETTINGS = """## Settings

They are in `osmleads.toml`. An unknown key is an error, and a relative path starts at the file's folder.
A secret is never written there: `NAME_env` names a variable that holds it, and `NAME_file` a file. With both,
a variable that is set comes first. For Docker's secrets, set `OSMLEADS_NOCO_TOKEN_FILE` to the path of a file in place
of `OSMLEADS_NOCO_TOKEN`, and likewise for any other variable that a `NAME_env` names.
"""


def reference() -> str:
    parts = [_OPENING, *_exit_codes(), "## Commands\n", *_commands(), _SETTINGS, *_section(Settings, "")]
    return "\n".join([*parts, *_variables(), *_python_api()])


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def _exit_codes() -> list[str]:
    rows = [[str(error.exit_code), inspect.getdoc(error) or ""] for error in (Failed, WrongCall, Refused)]
    rows[0][1] += " Or only a part of it was done."
    return ["## Exit codes\n", _table(["Code", "Meaning"], [["0", "Done."], *rows])]


def _contexts(command: click.Command, name: str, parent: click.Context | None) -> Iterator[click.Context]:
    context = click.Context(command, parent, name, terminal_width=WIDTH, **command.context_settings)
    if parent is None or not isinstance(command, click.Group):
        yield context
    if isinstance(command, click.Group):
        for child_name, child in sorted(command.commands.items()):
            yield from _contexts(child, child_name, context)


def _commands() -> Iterator[str]:
    for context in _contexts(all_commands(), "osmleads", None):
        yield f"### {context.command_path}\n\n```text\n{context.get_help()}\n```\n"


def _section_in(annotation: Any) -> type[Section] | None:
    if get_origin(annotation) is None and inspect.isclass(annotation) and issubclass(annotation, Section):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)


def _section(model: type[Section], title: str, note: str = "") -> Iterator[str]:
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    inner = {name: section for name, field in fields.items() if (section := _section_in(field.annotation))}
    rows = [
        [f"`{name}`", _default(field), _meaning(field)] for name, field in fields.items() if name not in inner
    ]
    yield f"### {title or 'Above the first section'}\n"
    yield from [f"{note}\n"] if note else []
    yield _table(["Key", "Default", "Meaning"], rows)
    for name, section in inner.items():
        annotation = fields[name].annotation
        kinds = {get_origin(annotation), *map(get_origin, get_args(annotation))}
        heading = f"[[{name}]]" if list in kinds else f"[{name}.NAME]" if dict in kinds else f"[{name}]"
        yield from _section(section, f"`{heading}`", fields[name].description or "")


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    return "" if field.default is None else f"`{json.dumps(field.default, default=str)}`"


def _meaning(field: FieldInfo) -> str:
    words = {"gt": "above", "ge": "at least", "le": "at most"}
    limits = [
        f"{word} {getattr(rule, key)}"
        for key, word in words.items()
        for rule in field.metadata
        if hasattr(rule, key)
    ]
    if get_origin(field.annotation) is Literal:
        limits.append("one of " + ", ".join(f"`{choice}`" for choice in get_args(field.annotation)))
    limit = ", ".join(limits)
    return " ".join(
        [*(field.description or "").split(), *([f"{limit[0].upper()}{limit[1:]}."] if limit else [])]
    )


def _variables() -> list[str]:
    rows = [[f"`{name}`", meaning] for name, meaning in VARIABLES.items()]
    return ["## Environment variables\n", _table(["Variable", "Meaning"], rows)]


def _python_api() -> Iterator[str]:
    yield "## Python API\n\n`osmleads` exports these names. Every other module is internal.\n"
    for name in osmleads.__all__:
        function = getattr(osmleads, name)
        signature = re.sub(r"collections\.abc\.|typing\.", "", str(inspect.signature(function)))
        yield f"### osmleads.{name}\n\n```python\n{name}{signature}\n```\n\n{inspect.getdoc(function)}\n"


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
