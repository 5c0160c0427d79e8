"""Whether a folder's CSV files may be written again. The page beside them has the digest of each as written."""

import csv
import hashlib
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from osmleads.config.saved_text import DELIMITERS, column_name, open_saved_text
from osmleads.review import sheets
from osmleads.review.saved_sheets import read_rows
from osmleads_core.sidecar.errors import OsmleadsError, Refused, WrongCall

PAGE = "report.html"
_DIGEST = re.compile(rb'<meta name="(\w+\.csv)" content="([0-9a-f]{64})">')
_HEAD_BYTES = 4096
_OUR_COLUMNS = {
    *(*sheets.ACTION_COLUMNS, *sheets.CANDIDATE_COLUMNS),
    *(*sheets.PROTECTION_COLUMNS, *sheets.HELD_COLUMNS),
}


def digest_of(path: Path) -> str:
    """Of the cells, so that saving in another encoding or with another separator changes nothing."""
    digest = hashlib.sha256()
    for row in _rows(path):
        digest.update("\x1f".join([*row, "\n"]).encode())
    return digest.hexdigest()


def check_folder(folder: Path, names: Iterable[str]) -> list[Path]:
    """Refuses if a file holds someone's work. Returns those that show none, but have no digest to prove it."""
    if not next(place for place in (folder, *folder.absolute().parents) if place.exists()).is_dir():
        raise WrongCall(f"{folder} is no folder; name one with --out.")
    written, unproven = _written_digests(folder / PAGE), []
    for path in (folder / name for name in names if name != PAGE):
        if not path.exists() or path.stat().st_size == 0:
            continue
        try:
            if path.name in written and digest_of(path) == written[path.name]:
                continue
            if path.name not in written and _looks_untouched(path):
                unproven.append(path)
                continue
        except csv.Error:
            pass
        raise Refused(
            f"{path} {_work_in(path)}, so nothing was written. Move it, or name another folder with --out."
        )
    return unproven


def keep_copies(unproven: Iterable[Path]) -> None:
    for path in unproven:
        shutil.copy2(path, path.with_suffix(f".before-{digest_of(path)[:8]}.csv"))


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


def _looks_untouched(path: Path) -> bool:
    rows = _rows(path)
    header = list(map(column_name, next(rows, [])))
    return set(header) <= _OUR_COLUMNS and all(
        len(row) == len(header) and not dict(zip(header, row, strict=True)).get("decision") for row in rows
    )


def _work_in(path: Path) -> str:
    try:
        for number, cells in read_rows(path, is_limited=False):
            if cells["decision"].strip():
                return f"holds a decision in row {number}"
    except OsmleadsError:
        pass
    return "is not as osmleads wrote it, and may hold someone's notes"
