"""A dossier's rows as dated sentences, oldest first."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from osmleads.scoring.wording import weights_in_words
from osmleads.terminal import counted, one_line
from osmleads.words import words
from osmleads_core.sidecar.connection import Row

Event = tuple[datetime | str | None, str]

SHOWN_FIELDS = 6
_RULES = {
    "rank_1": "the row names the object's id",
    "rank_2": "the row's URL names the object",
    "rank_3": "same website and phone, and compatible names",
    "rank_4": "same website, name and address",
    "rank_5": "same phone, name and address",
    "rank_6": "same name and address",
    "created": "osmleads created the row from it",
    "restored": "its deletion was undone",
    "reattached": "a person attached it again",
    "handed_over": "a person handed its object to that lead",
    "lost_collision": "a person chose between them",
}
_LINK_ENDINGS = {
    "lapsed": "one of the two changed or went",
    "detached": "it was detached",
    "rejected": "its candidate was rejected",
    "reopened": "its answer was taken back",
}
_ENDINGS = {
    "remapped": "another mapping took its place",
    "detached": "it was detached",
    "withdrawn": "the answer was taken back",
    "replaced": "its object was found to have a new tenant",
    "deleted": "the lead was deleted",
    "lead_removed": "the lead was removed from the table",
    "handed_over": "its object was handed to an OSM lead of the same business",
}
_VERBS = {"approved": "approves", "rejected": "rejects", "withdrawn": "takes back the decision on"}
_WRITERS = {"person": "a person", "workflow": "a workflow"}


def timeline(dossier: Row) -> list[Row]:
    tellers = {
        "osm": _sightings,
        "lead": _changes,
        "mapping": _mappings,
        "duplicate": _duplicates,
        "baseline": _baselines,
        "candidate": _candidates,
        "decision": _object_decisions,
        "action": _actions,
        "tombstone": _tombstones,
    }
    events = [
        {"at": _moment(at), "about": about, "text": text}
        for about, teller in tellers.items()
        for at, text in teller(dossier)
        if at is not None
    ]
    return sorted(events, key=lambda event: event["at"])


def object_name(row: Mapping[str, Any]) -> str:
    return f"{row['osm_type']}/{row['osm_id']}"


def quoted(value: object) -> str:
    return "blank" if value in (None, "") else f'"{one_line(value, 60)}"'


def why_mapped(mapping: Row) -> str:
    return _why_by(mapping["adoption_rule"])


def why_linked(link: Row) -> str:
    return _why_by(link["link_rule"])


def _why_by(rule: str) -> str:
    return _RULES.get(rule, f"a person accepted the {rule.removeprefix('accepted_')}")


def _parsed(time: str) -> datetime:
    """A lead's stamp can be infinite, BC or past the year 9999."""
    try:
        return datetime.fromisoformat(time)
    except ValueError:
        return datetime.min if time.endswith(("-infinity", "BC")) else datetime.max


def _moment(at: datetime | str) -> datetime:
    moment = _parsed(at) if isinstance(at, str) else at
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _differences(before: Mapping[str, Any], after: Mapping[str, Any], fields: Iterable[str]) -> str:
    parts = [
        f"{one_line(field, 40)} from {quoted(before.get(field))} to {quoted(after.get(field))}"
        if field in before or field in after
        else one_line(field, 40)
        for field in fields
    ]
    more = [f"{len(parts) - SHOWN_FIELDS} more"] if len(parts) > SHOWN_FIELDS else []
    return ", ".join(parts[:SHOWN_FIELDS] + more)


def _sightings(dossier: Row) -> Iterator[Event]:
    recorded = {(row["region_id"], object_name(row)): row for row in dossier["presence_by_region"]}
    for (region, name), grouped in itertools.groupby(
        dossier["sightings"], lambda span: (span["region_id"], object_name(span))
    ):
        first, *later = spans = list(grouped)
        presence = recorded.get((region, name), {})
        called = quoted(first["tags"].get("name") or first["tags"].get("brand"))
        if presence and presence["first_seen_at"] < first["first_seen_at"]:
            yield presence["first_seen_at"], f"{name} is first seen in {region}; its tags of then are pruned."
            yield first["first_seen_at"], f"{name} is in {region}, with the name {called}."
        else:
            yield first["first_seen_at"], f"{name} is first seen in {region}, with the name {called}."
        for before, after in zip(spans, later, strict=False):
            yield after["first_seen_at"], f"In {region}, {name} {_what_changed(before, after)}."
        yield spans[-1]["last_seen_at"], f"{name} is last seen in {region}."
        yield presence.get("first_missing_at"), f"{name} is missing from {region}'s extract."
    for late in dossier["late_sightings"]:
        yield late["seen_at"], f"{object_name(late)} is in {late['snapshot_id']}, a file that does not count."
    for deletion in dossier["osm_deletions"]:
        yield deletion["deleted_at"], f"A planet change file deletes {object_name(deletion)}."


def _what_changed(before: Row, after: Row) -> str:
    old, new = before["tags"], after["tags"]
    if keys := sorted(key for key in {*old, *new} if old.get(key) != new.get(key)):
        return f"changes {_differences(old, new, keys)}"
    return "is back" if (before["lat"], before["lon"]) == (after["lat"], after["lon"]) else "moves"


def _changes(dossier: Row) -> Iterator[Event]:
    for row in dossier["changes"]:
        if row["origin"] == "removed":
            yield row["recorded_at"], "The row is found deleted or trashed, and not by osmleads."
    writes: dict[tuple[Any, ...], list[Row]] = defaultdict(list)
    for row in dossier["writes"]:
        writes[row["witness"], row["entry"], row["written_at"], row["author"]].append(row)
    if not any(witness in ("created_by", "journal") for witness, *_ in writes) and dossier["lead"]:
        yield dossier["lead"]["record"].get("created_at"), "The row is added."
    audited = [row for row in dossier["writes"] if row["witness"] == "audit"]
    for (witness, *_), rows in writes.items():
        # The journal has its own lines, and a stamp shows again what the audit has told.
        is_told = witness == "row_meta" and any(
            _is_same_write(row, entry) for row in rows for entry in audited
        )
        if witness != "journal" and not is_told:
            yield rows[0]["written_at"] or rows[0]["seen_at"], _write(rows)


def _is_same_write(stamp: Row, entry: Row) -> bool:
    return all(stamp[key] == entry[key] for key in ("author", "field", "write_class")) and (
        abs(_moment(stamp["written_at"] or "-infinity") - _moment(entry["written_at"])) < timedelta(minutes=1)
    )


def _write(rows: list[Row]) -> str:
    first = rows[0]
    who = "Someone who left no stamp"
    if first["author"]:
        who = f"{one_line(first['author'])}, {_WRITERS.get(first['write_class'], 'a scraper')},"
    if first["witness"] == "created_by":
        return f"{who} adds the row."
    if any(row["field"] is None for row in rows):
        return f"{who} changes the row; which fields is not known."
    # A stamp from before the first snapshot does not tell what the field held until then.
    if changed := [row for row in rows if row["is_changed"] and row["seen_at"]]:
        before, after = (
            {row["field"]: row[side] for row in changed if row["new_value"] is not None}
            for side in ("old_value", "new_value")
        )
        return f"{who} changes {_differences(before, after, [row['field'] for row in changed])}."
    return f"{who} sends {_differences({}, {}, [row['field'] for row in rows])}."


def _mappings(dossier: Row) -> Iterator[Event]:
    for row in dossier["mappings"]:
        pair = f"{row['noco_record_id']} to {object_name(row)}"
        yield row["first_mapped_at"], f"osmleads maps lead {pair}: {why_mapped(row)}."
        by = f" by {one_line(row['ended_by'])}" if row["ended_reason"] in ("detached", "replaced") else ""
        yield row["ended_at"], f"The mapping of lead {pair} ends: {_ENDINGS.get(row['ended_reason'])}{by}."


def _duplicates(dossier: Row) -> Iterator[Event]:
    for row in dossier["duplicates"]:
        pair = f"lead {row['noco_record_id']} as a duplicate of lead {row['duplicate_of']}"
        yield row["linked_at"], f"{one_line(row['linked_by'] or 'osmleads')} links {pair}: {why_linked(row)}."
        by = f" by {one_line(row['ended_by'])}" if row["ended_by"] and row["ended_reason"] != "lapsed" else ""
        yield row["ended_at"], f"The link of {pair} ends: {_LINK_ENDINGS.get(row['ended_reason'])}{by}."


def _baselines(dossier: Row) -> Iterator[Event]:
    earlier: Row | None = None
    for row in dossier["baselines"]:
        values = row["values"] or {}
        if earlier is None:
            yield (
                row["valid_from"],
                f"The first baseline proves {counted(len(values), 'field')} to be the source's.",
            )
        else:
            fields = ", ".join(sorted(field for field in values if values[field] != earlier.get(field)))
            yield row["valid_from"], f"A new baseline takes up {fields or 'the same values'}."
        earlier = values


def _candidates(dossier: Row) -> Iterator[Event]:
    for row in dossier["candidates"]:
        reasons = one_line("; ".join(words("reason", code) for code in row["reasons"] or []), 300)
        if row["kind"] == "unmatched":
            yield row["created_at"], f"Lead {row['noco_record_id']} is left unmatched: {reasons}."
            continue
        pair = f"lead {row['noco_record_id']} and {object_name(row)}"
        score = "" if row["confidence"] is None else f", score {row['confidence']:.2f}"
        weights = "; ".join(one_line(text) for text in weights_in_words(row["weights"]))
        weighed = f" Its score weighs: {weights}." if weights else ""
        lapsed = "" if row["is_open"] or row["review_outcome"] else " It has lapsed since."
        yield (
            row["created_at"],
            f"Candidate {row['id']} ({row['kind']}{score}) pairs {pair}: {reasons}.{weighed}{lapsed}",
        )
        if row["review_outcome"]:
            verb = row["review_outcome"].removesuffix("ed") + "s"
            deed = f"{verb} candidate {row['id']}{_on_sample(dossier, 'candidate_id', row['id'])}"
            yield row["reviewed_at"], f"{one_line(row['reviewed_by'])} {deed}{_why(row['review_note'])}"
            yield row["reopened_at"], f"{one_line(row['reopened_by'])} reopens candidate {row['id']}."


def _on_sample(dossier: Row, column: str, number: int) -> str:
    return "".join(
        f" with its group of {row['members']:,}, on sample {row['sample_id']} ({row['wrong_answers']:,} of "
        f"{row['answers']:,} wrong; at most {row['bound']:.2%} of the group, with 95% confidence)"
        for row in dossier["samples"]
        if row[column] == number
    )


def _object_decisions(dossier: Row) -> Iterator[Event]:
    for row in dossier["assignments"]:
        deed = (
            f"assigns the object to {row['region_id']}" if row["region_id"] else "takes the assignment back"
        )
        yield row["decided_at"], f"{one_line(row['decided_by'])} {deed}{_why(row['reason'])}"
    for row in dossier["eligibility_decisions"]:
        deed = f"{'accepts' if row['decision'] == 'active' else 'rejects'} the object for {row['profile_id']}"
        yield row["decided_at"], f"{one_line(row['decided_by'])} {deed}{_why(row['reason'])}"


def _actions(dossier: Row) -> Iterator[Event]:
    named = {row["id"]: f"the {row['kind']} of plan {row['plan_id']}" for row in dossier["actions"]}
    for row in dossier["actions"]:
        lead = f"lead {row['noco_record_id']}" if row["noco_record_id"] else f"a lead for {object_name(row)}"
        why = one_line("; ".join(row["reasons"]), 300)
        if row["kind"] == "refresh" and row["changed_fields"]:
            why = _differences(row["values_before"], row["values_after"], sorted(row["changed_fields"]))
        yield (
            row["created_at"],
            f"Plan {row['plan_id']} proposes to {row['kind']} {lead} (action {row['id']}): {why}.",
        )
    for row in dossier["decisions"]:
        if row["restores_decision_id"] and row["decision"] != "withdrawn":
            at = max(earlier["decided_at"] for earlier in dossier["decisions"] if earlier["id"] <= row["id"])
            yield (
                at,
                f"The decision of {one_line(row['decided_by'])} on {named[row['action_id']]} stands again.",
            )
        elif row["carried_from_decision_id"] is None:
            deed = f"{_VERBS[row['decision']]} {named[row['action_id']]}"
            deed += _on_sample(dossier, "action_decision_id", row["id"])
            yield row["decided_at"], f"{one_line(row['decided_by'])} {deed}{_why(row['note'])}"
    for row in dossier["journal"]:
        action = named[row["action_id"]]
        told = {
            "intent": f"osmleads sends {action}.",
            "applied": f"osmleads reads {action} back as done, in lead {row['noco_record_id']}.",
            "skipped": f"osmleads skips {action}: {row['reason']}.",
            "failed": f"osmleads gives up {action}: {row['reason']}.",
        }
        yield row["recorded_at"], told[row["event"]]


def _tombstones(dossier: Row) -> Iterator[Event]:
    for row in dossier["tombstones"]:
        yield row["deleted_at"], f"Tombstone {row['id']} keeps the business from being created again."
        yield row["superseded_at"], f"Tombstone {row['id']} is lifted: {one_line(row['superseded_reason'])}."


def _why(note: str | None) -> str:
    return f": {quoted(note)}." if note else "."
