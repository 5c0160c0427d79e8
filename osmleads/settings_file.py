"""Finds and reads the settings file, and says in one sentence what is wrong with it."""

import difflib
import os
import tomllib
from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from osmleads.saved_text import read_saved_text
from osmleads.settings import Section, Settings
from sidecar.errors import WrongCall


def settings_path(given: str | os.PathLike[str] | None = None) -> Path:
    return Path(given or os.environ.get("OSMLEADS_CONFIG") or "osmleads.toml").expanduser().absolute()


def read_settings(path: Path) -> Settings:
    if not path.exists():
        raise WrongCall(f"There are no settings at {path}; run `osmleads init`, or name them with --config.")
    try:
        document = tomllib.loads(read_saved_text(path, "the settings"))
    except tomllib.TOMLDecodeError as error:
        raise WrongCall(f"{path} is not valid TOML: {error}. Correct that line.") from None
    try:
        return Settings.model_validate(document, context={"folder": path.parent})
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the cause.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise WrongCall(f"In {path}, {_describe(first)}.") from None


def _describe(problem: ErrorDetails) -> str:
    """Never quotes a value: it may be a secret in the wrong place."""
    location = problem["loc"]
    name = ".".join(str(part) for part in location if isinstance(part, str) and part != "[key]")
    if problem["type"] == "missing":
        return f"{name} is missing; add it"
    if problem["type"] == "extra_forbidden":
        return f"{name} is not a setting; {_remedy(location)}"
    if location[-1] == "[key]":
        return f"{name} is no region name; use up to 30 lower-case letters, digits, - and _, a letter first"
    if name.endswith("_env"):
        return f"{name} must be the name of an environment variable, not its value"
    if name.endswith(".countries") and problem["type"] == "string_pattern_mismatch":
        return f'{name} must hold two-letter ISO codes, such as "MC"'
    complaint = problem["msg"].removeprefix("Value error, ").removeprefix("Input ").removeprefix("String ")
    return f"{name} {complaint}; correct it"


def _remedy(location: tuple[int | str, ...]) -> str:
    key, known = str(location[-1]), _keys_at(location[:-1])
    if f"{key}_env" in known:
        return f"name the secret with {key}_env or {key}_file"
    if len(location) > 1 and key in Settings.model_fields:
        return "move it above the first section"
    if close := difflib.get_close_matches(key, known, 1):
        return f"did you mean {close[0]}? Correct or remove it"
    return f"use one of {', '.join(known)}"


def _keys_at(location: tuple[int | str, ...]) -> list[str]:
    section = _section_in(Settings.model_fields[str(location[0])].annotation) if location else Settings
    return [field.alias or name for name, field in (section or Settings).model_fields.items()]


def _section_in(annotation: Any) -> type[Section] | None:
    if isinstance(annotation, type) and not get_args(annotation) and issubclass(annotation, Section):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)
