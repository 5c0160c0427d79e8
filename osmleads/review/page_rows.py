"""Actions and candidates as lists, which page/row.js reads by position."""

import json
from collections.abc import Iterable
from typing import Any

from osmleads.deciders import who_and_when
from osmleads.review import asking, wording
from osmleads.review.fields import COMPARED_FIELDS
from osmleads_core.sidecar.connection import Row

_ANSWERS = {"approved": "accept", "rejected": "reject", "withdrawn": ""}
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def as_data(value: Any) -> str:
    """With no `<`, no text can end the element that holds it."""
    return _JSON.encode(value).replace("<", "\\u003c")


class SharedValues:
    """Values that many rows repeat are written once, and rows give their place."""

    def __init__(self) -> None:
        self.places: dict[str, int] = {}

    def __call__(self, value: Any) -> int:
        return self.places.setdefault(as_data(value), len(self.places))

    def as_data(self) -> str:
        return f"[{','.join(self.places)}]"


def pack_action(action: Row, shared: SharedValues) -> list[Any]:
    evidence = {name: action[name] for name in ("reasons", "checks", "presence", "kept", "waives_staleness")}
    return [
        action["id"],
        shared([action["kind"], action["pattern"], action["status"], asking.of_action(action)]),
        action["name"],
        action["noco_record_id"],
        wording.object_of(action),
        action["lat"],
        action["lon"],
        _packed(action["fields"]),
        shared(evidence | {"setback": wording.setback(action)}),
        action["changes"] or None,
        None,
        action["seen"],
        shared(action_standing(action)),
    ]


def action_standing(action: Row) -> Row | None:
    if not action["seen"]:
        return None
    deed = "undone" if action["status"] == "undone" else action["decision"].replace("withdrawn", "taken back")
    by = who_and_when(action["decided_by"], action["decided_at"])
    return {"deed": deed, "by": by, "who": action["decided_by"], "answer": _ANSWERS[action["decision"]]}


def pack_candidate(candidate: Row, shared: SharedValues) -> list[Any]:
    evidence = candidate["evidence"]
    lead, found = evidence.get("lead") or {}, evidence.get("object") or {}
    keys = evidence.get("normalized") or {}
    status = candidate.get("review_outcome") or "undecided"
    return [
        candidate["id"],
        shared([candidate["kind"], None, status, asking.of_candidate(candidate)]),
        lead.get("name") or found.get("name"),
        candidate["noco_record_id"],
        wording.object_of(candidate),
        *(_position(keys.get("object")) or (None, None)),
        _packed(map(lead.get, COMPARED_FIELDS)),
        shared(
            {"reasons": wording.candidate_reasons(candidate), "agreeing": wording.agreeing_fields(candidate)}
        ),
        None,
        {
            "fields": [found.get(field, "") for field in COMPARED_FIELDS],
            "leadAt": _position(candidate.get("former_object")) or _position(keys.get("lead")),
            "from": evidence.get("from_object"),
            "sides": candidate["sides"],
            "holder": asking.holder_of(candidate),
            "score": candidate["confidence"],
            "weights": wording.weights_of(candidate),
            "source": lead.get("source"),
            "suggested": wording.suggestion(candidate),
            "finding": wording.priority_of(candidate) == "finding",
            "maps": candidate["proposed_outcome"] is not None,
            "takenBy": wording.taken_by(candidate),
            "lapse": wording.lapse(candidate),
        },
        int(status != "undecided"),
        shared(candidate_standing(candidate)),
    ]


def candidate_standing(candidate: Row) -> Row | None:
    if not (outcome := candidate.get("review_outcome")):
        return None
    who, is_replaced = candidate["reviewed_by"], candidate["is_replaced"]
    return {
        "deed": "answered with a new tenant" if is_replaced else outcome,
        "by": who_and_when(who, candidate["reviewed_at"]),
        "who": who,
        "answer": "replaced" if is_replaced else outcome.removesuffix("ed"),
    }


def _position(place: Row | None) -> tuple[float, float] | None:
    if not place or place.get("lat") is None or place.get("lon") is None:
        return None
    return place["lat"], place["lon"]


def _packed(values: Iterable[str | None]) -> str:
    """A browser parses one string a row much faster than eight."""
    return "\t".join([value.replace("\t", " ") if value else "" for value in values])
