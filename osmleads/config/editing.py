"""Adds to the settings file, and keeps its comments and its order."""

import os
import shutil
import tempfile
import tomllib
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from osmleads.config.saved_text import read_saved_text
from osmleads_core.sidecar.errors import Failed


def add_to_settings(path: Path, additions: Mapping[str, Any]) -> None:
    """Sections are merged. The file is replaced as a whole, and only by one that says what was meant."""
    saved = read_saved_text(path, "the settings")
    text = tomlkit.dumps(_merged(tomlkit.parse(saved), additions))
    try:
        # Beside keys with dots, tomlkit can put a new section where it swallows the keys below it.
        if tomllib.loads(text) != _merged(tomllib.loads(saved), additions):
            raise ValueError("it has keys with dots in place of sections")
        _replace(path.resolve(), text)
    except (ValueError, OSError) as error:
        why = error.strerror if isinstance(error, OSError) else error
        raise Failed(
            f"{path} cannot be changed ({why}), and was left as it is. Add this by hand:\n{tomlkit.dumps(additions)}"
        ) from None


def _merged(settings: MutableMapping[str, Any], additions: Mapping[str, Any]) -> MutableMapping[str, Any]:
    for key, value in additions.items():
        if isinstance(value, Mapping) and key in settings:
            _merged(settings[key], value)
        else:
            settings[key] = value
    return settings


def _replace(file: Path, text: str) -> None:
    with tempfile.TemporaryDirectory(prefix=".settings-", dir=file.parent) as folder:
        draft = Path(folder, file.name)
        draft.write_text(text, encoding="utf-8")
        shutil.copymode(file, draft)
        # Under sudo, the file must stay its owner's.
        with suppress(PermissionError):
            os.chown(draft, file.stat().st_uid, file.stat().st_gid)
        draft.replace(file)
