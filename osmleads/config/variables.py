"""A secret in the environment: in the variable itself, or in the file that VARIABLE_FILE names."""

import os
from pathlib import Path

from osmleads.config.saved_text import read_saved_text
from osmleads_core.sidecar.errors import WrongCall


def names_of(variable: str) -> tuple[str, str]:
    return variable, f"{variable}_FILE"


def is_set(variable: str) -> bool:
    return any(os.environ.get(name, "").strip() for name in names_of(variable))


def secret_in(variable: str) -> str | None:
    value, file = (os.environ.get(name, "").strip() for name in names_of(variable))
    if value or not file:
        return value or None
    # The message leaves the path out, since it may be the secret in the wrong variable.
    if not os.path.isfile(file):  # noqa: PTH113 (pathlib raises for a very long name)
        raise WrongCall(f"{variable}_FILE names no file; give it the path of the file that holds the secret.")
    return secret_in_file(Path(file), f"{variable}_FILE")


def secret_in_file(file: Path, named_by: str) -> str:
    if value := read_saved_text(file, named_by).strip():
        return value
    raise WrongCall(f"{file} is empty; put the secret that {named_by} names into it.")
