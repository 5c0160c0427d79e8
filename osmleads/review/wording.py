"""What the page and the CSV files say about a row. Nothing here decides anything."""

import re

from osmleads.review.queries import COMPARED_FIELDS, SHOWN_FIELDS
from sidecar.connection import Row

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
        "It has not: the new object can be created, and the lead deleted once stale and untouched.",
    ),
    "duplicate": (
        "Is the object the business that this lead already stands for?",
        "It is: the object is not created. If it has a lead already, this older lead is no longer held, "
        "and can be deleted once it is stale and untouched.",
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
_SCORE_BANDS = ((0.95, "from 0.95"), (0.8, "from 0.80"), (0.5, "from 0.50"), (0, "under 0.50"))


def object_of(row: Row) -> str:
    return f"{row['osm_type']}/{row['osm_id']}" if row["osm_type"] else ""


def action_pattern(action: Row) -> str:
    """Actions with one pattern can be judged by a sample."""
    if action["kind"] == "refresh":
        return _refresh_pattern(action["changes"] or [])
    category = action["fields"][SHOWN_FIELDS.index("category")] or "no category"
    return f"{category} ({action['profile']})" if action["profile"] else category


def _refresh_pattern(changes: list[list[str]]) -> str:
    """What replaces a value is named field by field. What only fills blanks is not, or few would be alike."""
    verbs: dict[str, list[str]] = {"changed": [], "cleared": [], "reformatted": [], "added": []}
    parts = []
    for field, before, after in changes:
        if field == "business_status":
            parts.append(f"marked {after}" if after else "status cleared")
        elif before and after:
            verbs["reformatted" if _bare(field, before) == _bare(field, after) else "changed"].append(field)
        else:
            verbs["added" if after else "cleared"].append(field)
    added = verbs.pop("added")
    parts += [f"{', '.join(fields)} {verb}" for verb, fields in verbs.items() if fields]
    if added:
        parts.append("blanks filled" if parts or len(added) > 1 else f"{added[0]} added")
    return "; ".join(parts) or "tags and times only"


def _bare(field: str, value: str) -> str:
    if field in ("website", "email"):
        return re.sub(r"^https?://(www\.)?|/$", "", value.casefold())
    return re.sub(r"[\s.,()'’/-]+", "" if field == "phone" else " ", value.casefold()).strip()


def candidate_pattern(candidate: Row) -> str:
    kind: str = candidate["kind"].replace("_", " ")
    if kind == "unmatched":
        return f"{kind}: {candidate_reasons(candidate)[0]}"
    if candidate["proposed_outcome"] is None:
        return kind
    if kind == "match":
        kind += " " + next(words for least, words in _SCORE_BANDS if candidate["confidence"] >= least)
    elif candidate["match_rank"]:
        kind += f" at rank {candidate['match_rank']}"
    return kind + (", suggested" if candidate["is_suggested"] else "")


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
        return {key.replace(" ", "") for key in (value if isinstance(value, list) else [value]) if key}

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
