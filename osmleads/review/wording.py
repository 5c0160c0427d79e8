"""What the page and the CSV files say about a row. Nothing here decides anything."""

from osmleads.review.fields import COMPARED_FIELDS
from osmleads_core.sidecar.connection import Row

QUESTIONS = {
    "match": "Are the lead and the object one business?",
    "collision": "Several leads or objects compete. Is this the pair?",
    "remap": "The lead's object is gone or no business any more. Has the business moved to this object?",
    "duplicate": "Is the object the business that this lead already stands for?",
    "reused_id": "The lead's object now carries another name or trade. Is it still the same business?",
    "ended": "OSM speaks both ways about the lead's business. Has it ended?",
    "handover": "Another scraper's row has this business's object. Should it pass to the OSM lead?",
    "tombstone": "osmleads deleted a lead for this business, and OSM shows it again. Is it back?",
    "removed_lead": "Someone deleted or trashed this business's lead. Should it come back?",
    "unmatched": "Nothing matches this lead. It is left alone, and there is nothing to decide.",
}


def _answers(**buttons: tuple[str, str]) -> list[Row]:
    return [{"name": name, "label": label, "outcome": outcome} for name, (label, outcome) in buttons.items()]


ACTION_ANSWERS = {
    "create": _answers(
        accept=("Create the lead", "The next apply adds the row."),
        reject=("Leave it out", "It is not proposed again until the business changes in OSM."),
    ),
    "refresh": _answers(
        accept=("Update the lead", "The next apply writes these values."),
        reject=("Leave it", "None of these values is proposed again for this lead."),
    ),
    "delete": _answers(
        accept=("Delete the lead", "The next apply checks the row again, and removes it."),
        reject=("Keep it", "This delete is not proposed again."),
    ),
    "restore": _answers(
        accept=("Restore the lead", "The next apply adds the row again, under a new Id."),
        reject=("Leave it deleted", "Nothing is written."),
    ),
}

_NOT_CREATED = ("Keep it out", "The object is not created.")
_CANDIDATE_ANSWERS = {
    "match": _answers(
        accept=("Same business", "The lead is mapped to the object, which settles its other candidates."),
        reject=("Different", "The pair is not proposed again, and the object can be created."),
    ),
    "collision": _answers(
        accept=(
            "This is the pair",
            "They are mapped. The rivals are settled: other rows become its duplicates.",
        ),
        reject=("Not this pair", "It is not proposed again. No rival is adopted without an answer."),
    ),
    "remap": _answers(
        accept=("It has moved", "The lead is mapped to the new object, and keeps all its work."),
        reject=(
            "Another business",
            "The object can be created, and the lead deleted once stale and untouched.",
        ),
    ),
    "duplicate": _answers(
        accept=("Duplicate", "The object is not created."),
        reject=("Another business", "The object can be created."),
    ),
    "reused_id": _answers(
        accept=("Same business", "The refresh goes on."),
        replaced=("New tenant", "The old lead is marked closed, and the new business is created."),
        reject=("Cannot tell", "The refresh stays held."),
    ),
    "ended": _answers(
        accept=("It has ended", "The lead is marked closed."),
        reject=("It trades", "The lead stays open, and is refreshed from its object."),
    ),
    "handover": _answers(
        accept=("Hand it over", "The OSM lead is kept current, and the other row becomes its duplicate."),
        reject=("Leave it", "The OSM lead stays the other row's duplicate, and is not refreshed."),
    ),
    "tombstone": _answers(
        accept=("It is back", "The next plan proposes its create."),
        reject=_NOT_CREATED,
    ),
    "removed_lead": _answers(
        accept=("Bring it back", "The next plan proposes its create."), reject=_NOT_CREATED
    ),
    "unmatched": [],
}
_SETBACKS = {
    "commented": "someone has commented on the lead since the plan",
    "comments_unreadable": "its comments could not be read",
    "lead_changed": "the lead has changed since the plan",
    "fields_claimed": "someone has claimed its fields since the plan",
    "protected": "the lead is protected now",
    "safety_unknown": "it is no longer known to be safe",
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


def object_of(row: Row) -> str:
    return f"{row['osm_type']}/{row['osm_id']}" if row["osm_type"] else ""


def setback(action: Row) -> str | None:
    """Why `apply` skipped it, or failed."""
    if not action["setback"]:
        return None
    reason, why = action["setback"]
    return _SETBACKS.get(reason, (reason or "no reason recorded").replace("_", " ")) + f" ({why})" * bool(why)


def candidate_answers(candidate: Row) -> list[Row]:
    """Where the object has another lead, to accept says that this row is that lead's duplicate."""
    answers, other = _CANDIDATE_ANSWERS[candidate["kind"]], candidate["object_lead"]
    if other in (None, candidate["noco_record_id"]) or taken_by(candidate) or candidate["kind"] == "handover":
        return answers
    if candidate["kind"] == "duplicate":
        linked = "This row is linked to that lead, and can be deleted once it is stale and untouched."
    elif candidate["proposed_outcome"]:
        linked = "This row is linked to that lead, which has the object. Nothing is merged or deleted."
    else:
        return answers
    return _answers(
        accept=(f"Duplicate of lead {other}", linked), reject=("Different", "The pair is not proposed again.")
    )


def lapse(candidate: Row) -> str | None:
    """Why a candidate of the ledger needs no answer any more, although it has none."""
    if candidate["id"] is None or candidate["region"] or candidate["review_outcome"]:
        return None
    if winner := candidate["settled_by"]:
        return f"Accepting candidate {winner} has settled this. Take that back to decide otherwise."
    return "A later plan no longer asks this."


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
    """The lead that keeps a remap from being accepted. An unmapped row would be linked as its duplicate."""
    lead: int | None = candidate["object_lead"]
    if candidate["kind"] == "handover" and lead == candidate["evidence"]["mapped_record_id"]:
        return None
    is_remap = candidate["proposed_outcome"] and "from_object" in candidate["evidence"]
    return lead if is_remap and lead != candidate["noco_record_id"] else None
