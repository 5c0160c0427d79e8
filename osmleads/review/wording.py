"""What the page and the CSV files say about a row. Nothing here decides anything."""

import re

from osmleads.review.queries import SHOWN_FIELDS
from sidecar.connection import Row

COMPARED_FIELDS = ("name", "category", "address", "city", "postcode", "phone", "email", "website")

# For each kind of candidate: the question, what accepting does, and what rejecting does.
MEANINGS = {
    "match": (
        "Are the lead and the object one business?",
        "They are: the lead is mapped to the object.",
        "They are not: the pair is not proposed again, and no longer holds the object's create.",
    ),
    "collision": (
        "Several leads or objects compete. Is this the pair?",
        "It is: this lead is mapped to this object. Its rivals stay as they are.",
        "It is not: the pair is not proposed again.",
    ),
    "remap": (
        "The lead's object is gone or no business any more. Has the business moved to this object?",
        "It has: the lead is mapped to the new object, and keeps all its work.",
        "It has not: the new object can be created, and the old lead goes its way.",
    ),
    "duplicate": (
        "Is the object the business that this lead already stands for?",
        "It is: the object is not created. If it has a lead already, this older lead goes its way.",
        "It is not: the object can be created.",
    ),
    "reused_id": (
        "The lead's object now carries another name. Is it still the same business?",
        "It is: the refresh goes on.",
        "It is not: the refresh stays held. `resolve --detach LEAD` frees the object.",
    ),
    "tombstone": (
        "osmleads deleted a lead for this business, and OSM shows it again. Is it back?",
        "It is: the tombstone is superseded, and the lead is created again.",
        "It is not: the object stays blocked.",
    ),
    "removed_lead": (
        "Someone deleted or trashed this business's lead. Should it come back?",
        "It should: the lead is created again.",
        "It should not: the object is kept out.",
    ),
    "unmatched": ("Nothing matches this lead. It is left alone, and there is nothing to decide.", "", ""),
}

_KEYS = {
    "name": "name_key",
    "category": "category_group",
    "address": "address_key",
    "city": "city_key",
    "postcode": "postcode_key",
    "phone": "phone_keys",
    "website": "site_keys",
}
_SCORE_BANDS = ((0.95, "0.95 or more"), (0.8, "0.80 to 0.95"), (0.5, "0.50 to 0.80"), (0, "under 0.50"))
_FORMATTING = re.compile(r"^https?://(www\.)?|[\W_]+")


def object_of(row: Row) -> str:
    return f"{row['osm_type']}/{row['osm_id']}" if row["osm_type"] else ""


def action_pattern(action: Row) -> str:
    """Actions with one pattern can be judged by a sample."""
    if action["kind"] == "refresh":
        verbs: dict[str, list[str]] = {}
        for field, before, after in action["changes"] or []:
            verbs.setdefault(_verb(before, after), []).append(field)
        parts = [f"{', '.join(fields)} {verb}" for verb, fields in sorted(verbs.items())]
        return "; ".join(parts) or "tags and times only"
    category = action["fields"][SHOWN_FIELDS.index("category")] or "no category"
    return f"{category} ({action['profile']})" if action["profile"] else category


def _verb(before: str | None, after: str | None) -> str:
    if not before or not after:
        return "added" if after else "cleared"
    is_same = _FORMATTING.sub("", before.casefold()) == _FORMATTING.sub("", after.casefold())
    return "reformatted" if is_same else "changed"


def candidate_pattern(candidate: Row) -> str:
    kind = candidate["kind"].replace("_", " ")
    if candidate["kind"] == "unmatched":
        return f"{kind}: {candidate_reasons(candidate)[0]}"
    if candidate["proposed_outcome"] is None:
        return kind
    if not candidate["is_suggested"]:
        return f"{kind}: not suggested"
    if candidate["kind"] == "match":
        band = next(words for least, words in _SCORE_BANDS if candidate["confidence"] >= least)
        return f"{kind}: suggested, {band}"
    return f"{kind}: suggested" + (f", rank {candidate['match_rank']}" if candidate["match_rank"] else "")


def candidate_reasons(candidate: Row) -> list[str]:
    evidence = candidate["evidence"]
    reasons = [
        reason if " " in reason else reason.replace("_", " ") for reason in evidence.get("reasons", [])
    ]
    if known_name := evidence.get("known_name"):
        reasons.append(f"it was named {known_name}")
    if from_object := evidence.get("from_object"):
        reasons.append(f"the lead's object is {from_object}")
    if (metres := evidence.get("distance_m")) is not None:
        reasons.append(f"{metres:,.0f} m apart")
    return reasons or ["no reason recorded"]


def agreeing_fields(candidate: Row) -> list[str]:
    """Those that the models found equal, and those that read the same."""
    evidence = candidate["evidence"]
    lead, found = evidence.get("lead") or {}, evidence.get("object") or {}
    keys = evidence.get("normalized") or {}

    def keys_of(side: str, field: str) -> set[str]:
        value = keys.get(side, {}).get(_KEYS.get(field))
        return set(filter(None, value if isinstance(value, list) else [value]))

    return [
        field
        for field in COMPARED_FIELDS
        if lead.get(field)
        and found.get(field)
        and (
            lead[field].casefold() == found[field].casefold()
            or field in evidence.get("matched_fields", [])
            or f"same_{field}" in evidence.get("reasons", [])
            # A category's group is too wide to call two trades the same.
            or (field != "category" and keys_of("lead", field) & keys_of("object", field))
        )
    ]


def taken_by(candidate: Row) -> int | None:
    """The lead that keeps this candidate from becoming a mapping."""
    lead: int | None = candidate["object_lead"]
    return lead if candidate["proposed_outcome"] else None
