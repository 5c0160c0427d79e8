"""Turns a search into LIKE patterns for the lines that `dbt/sql/renew_lines.sql` writes."""

import re

from osmleads_core.sidecar.connection import Row

# A line fits a way if it fits all of its patterns, and a level if it fits one of its ways.
Way = list[str]
Level = list[Way]


def levels_of(keys: Row, *, by_word: bool) -> list[Level]:
    """A whole name or contact, words of the name, words anywhere, and parts. The last holds all others."""
    name_words = (keys["name"] or "").split()
    name, phone = "".join(name_words), keys["phone"]
    site, email = (re.sub(r"[\\%_]", r"\\\g<0>", keys[key] or "") for key in ("site", "email"))
    if email:
        return [[[f"% {email} %"]], _ways(f"% {email}%", site and f"% {site} %")]
    # As typed, and as a name's key has it: without "the" or "Ltd", and with "st" for "saint".
    spellings = [words for words in {tuple(name_words), tuple(keys["words"])} if words and by_word]
    return [
        _ways(name and f" {name} /%", site and f"% {site} %", phone and f"%{phone} %"),
        [[f"% {word} %|%" for word in words] for words in spellings],
        [[f"% {word} %" for word in words] for words in spellings] + _ways(site and f"%@{site} %"),
        [[_as_part(word) for word in words] for words in spellings]
        + _ways(name and f"%{name}%/%|%", site and f"%{site}%", phone and f"%{phone}%"),
    ]


def _ways(*patterns: str | None) -> Level:
    return [[pattern] for pattern in patterns if pattern]


def _as_part(word: str) -> str:
    """A number, or two Latin letters, are within almost any line, so they must begin a word."""
    return f"% {word}%" if re.fullmatch("[0-9]+|[a-z0-9]{1,2}", word) else f"%{word}%"
