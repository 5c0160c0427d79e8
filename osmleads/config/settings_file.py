"""Finds and reads the settings file, and says in one sentence what is wrong with it."""

import difflib
import os
import re
import tomllib
from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from osmleads.config.saved_text import read_saved_text
from osmleads.config.settings import Section, Settings
from osmleads_core.sidecar.errors import WrongCall

# A DSN, or a token as NocoDB makes them: forty characters of both cases.
_SECRET = re.compile(r"://|password\s*=|^(?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9_-]{40,}$")
_TYPING_SLIPS = (
    (r"^\[\[downstream\]\]\s*$", "Remove either `downstream = []` or the [[downstream]] sections"),
    ("[\u00a0\u202f\u200b]", "That line has a no-break or invisible space; type it again"),
    ("[“”‘’]", 'That line has curly quotes; use "'),
    (r'".*\\', "Put a path with backslashes in single quotes"),
)


def settings_path(given: str | os.PathLike[str] | None = None) -> Path:
    return Path(given or os.environ.get("OSMLEADS_CONFIG") or "osmleads.toml").expanduser().absolute()


def read_settings(path: Path) -> Settings:
    if not path.exists():
        raise WrongCall(f"There are no settings at {path}; run `osmleads init`, or name them with --config.")
    text = read_saved_text(path, "the settings")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise WrongCall(f"{path} is not valid TOML: {error}. {_toml_remedy(text, error)}.") from None
    if name := _misplaced_secret(document):
        holder = "an environment variable" if name.endswith("_env") else "a file"
        raise WrongCall(f"In {path}, {name} seems to hold the secret itself; name {holder} that holds it.")
    try:
        return Settings.model_validate(document, context={"folder": path.parent})
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the cause.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise WrongCall(f"In {path}, {_describe(first)}.") from None


def _toml_remedy(text: str, error: tomllib.TOMLDecodeError) -> str:
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    for pattern, remedy in _TYPING_SLIPS:
        if re.search(pattern, line):
            return remedy
    return "Correct that line"


def _misplaced_secret(value: Any, name: str = "") -> str | None:
    """A later error would print it, as the name of a variable or file that does not exist."""
    if isinstance(value, dict):
        found = (_misplaced_secret(inner, f"{name}.{key}".lstrip(".")) for key, inner in value.items())
    elif isinstance(value, list):
        found = (_misplaced_secret(inner, name) for inner in value)
    else:
        return name if name.endswith(("_env", "_file")) and _SECRET.search(str(value)) else None
    return next(filter(None, found), None)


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
    return f"remove it, or use one of {', '.join(known)}"


def _keys_at(location: tuple[int | str, ...]) -> list[str]:
    section = _section_in(Settings.model_fields[str(location[0])].annotation) if location else Settings
    return [field.alias or name for name, field in (section or Settings).model_fields.items()]


def _section_in(annotation: Any) -> type[Section] | None:
    if isinstance(annotation, type) and not get_args(annotation) and issubclass(annotation, Section):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)
