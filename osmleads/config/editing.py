"""Changes the settings file, and keeps its comments and its order."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tomlkit

from osmleads.config.saved_text import read_saved_text
from osmleads.config.settings_file import read_settings


@contextmanager
def editing(path: Path) -> Iterator[tomlkit.TOMLDocument]:
    """The file is replaced as a whole, and only by one that can be read."""
    saved, file = read_saved_text(path, "the settings"), path.resolve()
    document = tomlkit.parse(saved)
    yield document
    if (text := tomlkit.dumps(document)) == saved:
        return
    with tempfile.TemporaryDirectory(prefix=".settings-", dir=file.parent) as folder:
        draft = Path(folder, file.name)
        draft.write_text(text, encoding="utf-8")
        read_settings(draft)
        shutil.copymode(file, draft)
        draft.replace(file)
