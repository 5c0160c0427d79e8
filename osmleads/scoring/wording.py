"""A candidate's kind and weighed evidence as text."""

from collections.abc import Iterable, Mapping
from typing import Any

from osmleads.words import words


def kinds_in_words(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{words('reason', f'kind_{kind}')}: {count:,}" for kind, count in counts.items())


def weights_in_words(listed_weights: Iterable[Mapping[str, Any]] | None) -> list[str]:
    """What speaks for the pair and then what speaks against it. Only ranks 7 and 8 have any."""
    entries = sorted(listed_weights or [], key=lambda entry: -entry["weight"])
    return [f"{entry['says']} ({entry['weight']:+.2f})" for entry in entries if entry["weight"]]
