"""Codes in words, from the seed `wordings`, which the models read too."""

import csv
import re
from functools import cache
from typing import NamedTuple

from osmleads_core.noco.contract import COLUMNS
from osmleads_core.ownership import shipped_project


class Wording(NamedTuple):
    text: str
    label: str


@cache
def wordings(topic: str) -> dict[str, Wording]:
    """By code, in the seed's order."""
    with (shipped_project() / "seeds/wording/wordings.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["topic"] == topic]
    return {row["code"]: Wording(row["wording"], row["label"]) for row in rows}


def words(topic: str, code: str, subject: object = "") -> str:
    """A code that the seed lacks is shown as it is, since the ledger keeps what earlier releases wrote."""
    wording = wordings(topic).get(code)
    return wording.text.replace("%s", str(subject)) if wording else code


def label(topic: str, code: str) -> str:
    wording = wordings(topic).get(code)
    return wording.label if wording else code


@cache
def columns() -> dict[str, str]:
    """What a reader calls each column of the lead table: `Email_Found` is Email Found."""
    titles = {column.name: column.title.replace("_", " ").strip() for column in COLUMNS}
    return titles | {name: wording.label for name, wording in wordings("field").items()}


def with_column_words(text: str) -> str:
    return re.sub(r"\b\w+_\w+\b", lambda name: columns().get(name[0], name[0]), text)
