"""What the page and the CSV files say about a row. Nothing here decides anything."""

from osmleads.review.fields import COMPARED_FIELDS
from osmleads.words import columns, words
from osmleads_core.sidecar.connection import Row

# The setbacks whose `why` lists columns.
_WITH_COLUMNS = ("lead_changed", "fields_claimed")
_KEYS = {
    "name": "name_key",
    "category": "category_group",
    "address": "address_key",
    "city": "city_key",
    "postcode": "postcode_key",
    "phone": "phone_keys",
    "website": "site_keys",
}


def object_of(row: Row) -> str:
    return f"{row['osm_type']}/{row['osm_id']}" if row["osm_type"] else ""


def setback(action: Row) -> str | None:
    """Why `apply` skipped it, or failed."""
    if not action["setback"]:
        return None
    reason, why = action["setback"]
    if why and reason in _WITH_COLUMNS:
        why = ", ".join(columns().get(name, name) for name in why.split(", "))
    return words("setback", reason) + f" ({why})" * bool(why)


def lapse(candidate: Row) -> str | None:
    """Why a candidate of the ledger needs no answer any more, although it has none."""
    if candidate["id"] is None or candidate["region"] or candidate["review_outcome"]:
        return None
    return "settled" if candidate["settled_by"] else "lapsed"


def weights_of(candidate: Row) -> list[tuple[str, float]]:
    """What speaks for and against the pair, the weightiest first. Only a scored pair has any."""
    weights = [(each["says"], each["weight"]) for each in candidate["evidence"].get("weights") or []]
    return sorted((each for each in weights if each[1]), key=lambda each: -abs(each[1]))


def candidate_pattern(candidate: Row) -> str:
    pattern: str = candidate["pattern"]
    return f"{pattern}: {candidate_reasons(candidate)[0]}" if candidate["kind"] == "unmatched" else pattern


def priority_of(candidate: Row) -> str:
    if candidate["kind"] == "unmatched":
        return ""
    return "finding" if candidate["is_finding"] else "question"


def candidate_reasons(candidate: Row) -> list[str]:
    evidence = candidate["evidence"]
    reasons = [words("reason", reason) for reason in evidence.get("reasons", [])]
    if known_name := evidence.get("known_name"):
        reasons.append(f"it was named {known_name}")
    if (metres := evidence.get("distance_m")) is not None:
        reasons.append(f"{metres:,.0f} m apart")
    return reasons or ["no reason recorded"]


def suggestion(candidate: Row) -> str | None:
    """Why accepting is suggested, if it is."""
    if not candidate["is_suggested"]:
        return None
    return words("suggestion", candidate["evidence"].get("suggested_because", "it fits best"))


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
    """The lead that keeps a remap from being accepted. An unmapped row would be linked as its duplicate."""
    lead: int | None = candidate["object_lead"]
    if candidate["kind"] == "handover" and lead == candidate["evidence"].get("mapped_record_id"):
        return None
    moves_mapping = candidate["proposed_outcome"] and candidate["holds_lead"]
    return lead if moves_mapping and lead != candidate["noco_record_id"] else None
