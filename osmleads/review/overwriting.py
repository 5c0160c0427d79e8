"""Whether a folder's CSV files may be written again. The page beside them has the digest of each as written."""

import csv
import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from osmleads.config.saved_text import DELIMITERS, open_saved_text
from osmleads.review.saved_sheets import read_rows
from osmleads_core.sidecar.errors import OsmleadsError, Refused, WrongCall

PAGE = "report.html"
_DIGEST = re.compile(rb'<meta name="(\w+\.csv)" content="([0-9a-f]{64})">')
_HEAD_BYTES = 4096


def digest_of(path: Path) -> str:
    """Of the cells, so that saving in another encoding or with another separator changes nothing."""
    digest = hashlib.sha256()
    for row in _rows(path):
        digest.update("\x1f".join([*row, "\n"]).encode())
    return digest.hexdigest()


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuses if a file may hold someone's work."""
    if not next(place for place in (folder, *folder.absolute().parents) if place.exists()).is_dir():
        raise WrongCall(f"{folder} is no folder; name one with --out.")
    written = _written_digests(folder / PAGE)
    for path in (folder / name for name in names if name != PAGE):
        if not path.exists() or path.stat().st_size == 0:
            continue
        with suppress(csv.Error):
            if digest_of(path) == written.get(path.name):
                continue
        raise Refused(
            f"{path} {_work_in(path)}, so nothing was written. Move it, or name another folder with --out."
        )


def _written_digests(page: Path) -> dict[str, str]:
    if not page.is_file():
        return {}
    with page.open("rb") as file:
        return {name.decode(): digest.decode() for name, digest in _DIGEST.findall(file.read(_HEAD_BYTES))}


def _rows(path: Path) -> Iterator[list[str]]:
    with open_saved_text(path, newline="") as file:
        delimiter = max(DELIMITERS, key=file.readline(_HEAD_BYTES).count)
        file.seek(0)
        yield from filter(any, csv.reader(file, delimiter=delimiter))


def _work_in(path: Path) -> str:
    with suppress(OsmleadsError):
        for number, cells in read_rows(path, is_limited=False):
            if cells["decision"].strip():
                return f"holds a decision in row {number}"
    return f"is not as the {PAGE} beside it remembers it, and may hold someone's notes"
