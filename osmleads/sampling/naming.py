"""What narrows a group to a part, in a salesperson's words. A region has its own place on the page."""

import re

from osmleads.sampling.groups import Group
from osmleads.words import columns, wordings, words

_SCORE_BANDS = ("0.05", "0.50", "0.80", "0.95", "0.99", "1")


def part_in_words(group: Group) -> str | None:
    said = [
        group.pattern and _pattern(group.kind, group.pattern, is_of_actions=group.is_of_actions),
        _likelihood(group.min_score, group.max_score),
        group.reasons and "; ".join(map(_reason, group.reasons.split(", "))),
    ]
    text = " · ".join(filter(None, said))
    return text[:1].upper() + text[1:] or None


def _pattern(kind: str, pattern: str, *, is_of_actions: bool) -> str | None:
    if not is_of_actions:
        return _band(pattern)
    if kind == "refresh" and not pattern.startswith("suspicious: "):
        return "; ".join(map(_change, pattern.split("; ")))
    return words("pattern", pattern).replace("_", " ")


def _change(change: str) -> str:
    """Such as `name, phone changed` or `marked CLOSED (former name)`."""
    if change in wordings("pattern"):
        return words("pattern", change)
    if closed := re.fullmatch(r"marked CLOSED \((.*)\)", change):
        sign = closed[1] if closed[1] in wordings("closing_sign") else "tag"
        return f"{words('pattern', 'marked CLOSED')}: {words('closing_sign', sign, closed[1])}".replace(
            "_", " "
        )
    fields, _, how = change.rpartition(" ")
    named = ", ".join(columns().get(field, field) for field in fields.split(", "))
    return f"{named} {words('pattern', how)}".replace("_", " ")


def _band(pattern: str) -> str | None:
    """Only a sample of an earlier release, or a link to its list, narrows questions by their pattern."""
    if band := re.search(r"from (0\.\d\d)", pattern):
        return _likelihood(float(band[1]), next((float(top) for top in _SCORE_BANDS if top > band[1]), 1))
    if "under" in pattern:
        return _likelihood(0, float(_SCORE_BANDS[0]))
    return "found in the same way" if "rank" in pattern else None


def _likelihood(least: float | None, most: float | None) -> str | None:
    if least is None and most is None:
        return None
    low, high = (f"{100 * score:g}%" for score in (least or 0, 1 if most is None else most))
    return f"{low} likely" if low == high else f"{low} to {high} likely"


def _reason(spaced: str) -> str:
    """`ledger.open_row` has spaces where a code has underscores."""
    code = spaced.replace(" ", "_")
    return words("reason", code) if code in wordings("reason") else spaced
