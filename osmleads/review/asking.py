"""What a row asks, and what each answer will do. In an outcome, the page puts the map entry's name for `%s`."""

from osmleads.review.wording import taken_by
from osmleads.words import label, wordings, words
from osmleads_core.sidecar.connection import Row

_ANSWERS = ("accept", "replaced", "reject")


def of_action(action: Row) -> Row:
    closes = any(
        field == "business_status" and after == "CLOSED" for field, _, after in action["changes"] or []
    )
    variant = "closing" if closes else None
    situation = f"{action['kind']}.{variant if action['plan_kind'] == 'sync' else action['plan_kind']}"
    asked = _asked(situation if situation in wordings("situation") else action["kind"], "", {})
    if action["is_skipped"]:
        asked["answers"][0]["outcome"] = words("outcome", "skipped")
    return asked


def of_candidate(candidate: Row) -> Row:
    lead, entry = (candidate["evidence"].get(side) or {} for side in ("lead", "object"))
    is_ours, has_other_name = lead.get("source") == "OSM", entry.get("name") not in (None, lead.get("name"))
    codes = {
        "tied": ["tied" if is_ours else "noted"],
        "moved": ["moved", *["renamed"] * has_other_name] if is_ours else ["noted"],
        "closed": ["closed" if is_ours else "left"],
        "gone": ["gone" if is_ours else "left"],
        "created": [] if holder_of(candidate) else ["created" if candidate["is_wanted"] else "unwanted"],
    }
    outcomes = {name: " ".join(words("outcome", code, "%s") for code in codes[name]) for name in codes}
    holder = holder_of(candidate) or candidate["evidence"].get("mapped_record_id")
    return _asked(_situation(candidate), str(holder), outcomes)


def holder_of(candidate: Row) -> int | None:
    """The other lead that follows the candidate's object, unless someone has removed it."""
    lead: int | None = candidate["object_lead"]
    return lead if lead != candidate["noco_record_id"] and str(lead) in (candidate["sides"] or {}) else None


def _situation(candidate: Row) -> str:
    kind: str = candidate["kind"]
    evidence = candidate["evidence"]
    if holder_of(candidate) and not taken_by(candidate):
        if kind == "duplicate" and candidate["holds_lead"]:
            return "redrawn"
        if kind in ("match", "collision", "remap", "duplicate"):
            return "second_row"
    if kind != "collision":
        return kind
    if candidate["proposed_outcome"] == "remapped":
        return "other_entry"
    if evidence.get("rival_leads", 1) > 1:
        return "rival_leads"
    has_rival_entries = evidence.get("rival_objects", 1) > 1 or len(evidence.get("named_objects", [])) > 1
    return "rival_entries" if has_rival_entries else kind


def _asked(situation: str, holder: str, outcomes: dict[str, str]) -> Row:
    return {
        "question": label("situation", situation).replace("%s", holder),
        "answers": [
            {
                "name": name,
                "label": label("answer", code).replace("%s", holder),
                "outcome": words("answer", code, holder).format_map(outcomes).strip(),
            }
            for name in _ANSWERS
            if (code := f"{situation}.{name}") in wordings("answer")
        ],
    }
