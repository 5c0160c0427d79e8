"""A dossier's rows as dated sentences, oldest first."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from osmleads.explain.answers import change_name, writer
from osmleads.explain.phrases import (
    entry_name,
    field_name,
    listed,
    moment,
    quoted,
    reasons,
    sentence,
    telling,
    theirs,
)
from osmleads.scoring.wording import weights_in_words
from osmleads.words import label, wordings, words
from osmleads_core.sidecar.connection import Row

Event = tuple[datetime | str | None, str]


def timeline(dossier: Row, *, with_weights: bool = False) -> list[Row]:
    tellers: dict[str, Callable[[Row], Iterator[Event]]] = {
        "osm": _sightings,
        "lead": _changes,
        "mapping": _mappings,
        "duplicate": _duplicates,
        "baseline": _baselines,
        "candidate": partial(_candidates, with_weights=with_weights),
        "decision": _entry_decisions,
        "action": _actions,
        "tombstone": _tombstones,
    }
    events = [
        {"at": moment(at), "about": about, "text": text}
        for about, teller in tellers.items()
        for at, text in teller(dossier)
        if at is not None
    ]
    return sorted(events, key=lambda event: event["at"])


def why_paired(rule: str) -> str:
    return words("paired", rule if rule in wordings("paired") else "accepted")


def _differences(
    before: Mapping[str, Any],
    after: Mapping[str, Any],
    keys: Iterable[str],
    name: Callable[[str], str] = field_name,
) -> str:
    return listed(
        f"{name(key)} from {quoted(before.get(key))} to {quoted(after.get(key))}"
        if key in before or key in after
        else name(key)
        for key in keys
    )


def _tag_name(key: str) -> str:
    return (
        words("tag", key) if key in wordings("tag") else theirs(re.sub("^addr:|[:_]", " ", key).strip(), 40)
    )


def _sightings(dossier: Row) -> Iterator[Event]:
    recorded = {(row["region_id"], entry_name(row)): row for row in dossier["presence_by_region"]}
    for (region, name), grouped in itertools.groupby(
        dossier["sightings"], lambda span: (span["region_id"], entry_name(span))
    ):
        first, *later = spans = list(grouped)
        presence = recorded.get((region, name), {})
        the_map = f"the map of {theirs(region)}"
        title = first["tags"].get("name") or first["tags"].get("brand")
        called = f"as {quoted(title)} ({name})" if title else f"without a name ({name})"
        if presence and presence["first_seen_at"] < first["first_seen_at"]:
            yield (
                presence["first_seen_at"],
                f"It is first seen on {the_map} ({name}); those details are not kept.",
            )
            yield first["first_seen_at"], f"It is on {the_map}, {called}."
        else:
            yield first["first_seen_at"], f"It is first seen on {the_map}, {called}."
        for before, after in zip(spans, later, strict=False):
            yield after["first_seen_at"], f"On {the_map}, {_what_changed(before, after)} ({name})."
        yield spans[-1]["last_seen_at"], f"It is last seen on {the_map} ({name})."
        yield presence.get("first_missing_at"), f"It is missing from {the_map} ({name})."
    for late in dossier["late_sightings"]:
        source = theirs(late["snapshot_id"])
        yield (
            late["seen_at"],
            f"It is in map data that does not count as a month ({entry_name(late)}, {source}).",
        )
    for deletion in dossier["osm_deletions"]:
        yield deletion["deleted_at"], f"A mapper deletes it from the map ({entry_name(deletion)})."


def _what_changed(before: Row, after: Row) -> str:
    old, new = before["tags"], after["tags"]
    if keys := sorted(key for key in {*old, *new} if old.get(key) != new.get(key)):
        return f"someone changes {_differences(old, new, keys, _tag_name)}"
    return "it is back" if (before["lat"], before["lon"]) == (after["lat"], after["lon"]) else "it moves"


def _changes(dossier: Row) -> Iterator[Event]:
    for row in dossier["changes"]:
        if row["origin"] == "removed":
            yield row["recorded_at"], "We find that someone else has deleted or trashed the lead."
    writes: dict[tuple[Any, ...], list[Row]] = defaultdict(list)
    for row in dossier["writes"]:
        writes[row["witness"], row["entry"], row["written_at"], row["author"]].append(row)
    if not any(witness in ("created_by", "journal") for witness, *_ in writes) and dossier["lead"]:
        yield dossier["lead"]["record"].get("created_at"), "The lead is added."
    audited = [row for row in dossier["writes"] if row["witness"] == "audit"]
    for (witness, *_), rows in writes.items():
        # The journal has its own lines, and a stamp shows again what the audit has told.
        is_told = witness == "row_meta" and any(
            _is_same_write(row, entry) for row in rows for entry in audited
        )
        if witness != "journal" and not is_told:
            yield rows[0]["written_at"] or rows[0]["seen_at"], sentence(f"{writer(rows[0])} {_write(rows)}")


def _is_same_write(stamp: Row, entry: Row) -> bool:
    return all(stamp[key] == entry[key] for key in ("author", "field", "write_class")) and (
        abs(moment(stamp["written_at"] or "-infinity") - moment(entry["written_at"])) < timedelta(minutes=1)
    )


def _write(rows: list[Row]) -> str:
    if rows[0]["witness"] == "created_by":
        return "adds the lead"
    if any(row["field"] is None for row in rows):
        return "edits the lead; which fields is not known"
    # A stamp from before the first snapshot does not tell what the field held until then.
    changed = {row["field"]: row for row in rows if row["is_changed"] and row["seen_at"]}
    if fields := telling(changed):
        before, after = (
            {field: row[side] for field, row in changed.items() if row["new_value"] is not None}
            for side in ("old_value", "new_value")
        )
        return f"changes {_differences(before, after, fields)}"
    return f"saves {listed(map(field_name, telling(row['field'] for row in rows))) or 'the lead'}"


def _mappings(dossier: Row) -> Iterator[Event]:
    for row in dossier["mappings"]:
        lead, entry = f"Lead {row['noco_record_id']}", entry_name(row)
        yield row["first_mapped_at"], f"{lead} starts to follow {entry}: {why_paired(row['adoption_rule'])}."
        if row["ended_at"]:
            why = words("unfollowed", row["ended_reason"], theirs(row["ended_by"] or "a person"))
            yield row["ended_at"], f"{lead} stops following {entry}: {why}."


def _duplicates(dossier: Row) -> Iterator[Event]:
    for row in dossier["duplicates"]:
        lead, other = f"lead {row['noco_record_id']}", f"a duplicate of lead {row['duplicate_of']}"
        who = f"{theirs(row['linked_by'])} links" if row["linked_by"] else "We link"
        yield row["linked_at"], f"{who} {lead} as {other}: {why_paired(row['link_rule'])}."
        if row["ended_at"]:
            why = words("unlinked", row["ended_reason"], theirs(row["ended_by"] or "a person"))
            yield row["ended_at"], sentence(f"{lead} no longer counts as {other}: {why}")


def _baselines(dossier: Row) -> Iterator[Event]:
    """The later ones only repeat the writes that they follow."""
    for row in dossier["baselines"][:1]:
        filled = sorted(field for field, value in (row["values"] or {}).items() if value)
        fields = listed(field_name(field) for field in telling(filled) if not field.startswith("osm_"))
        yield (
            row["valid_from"],
            f"We confirm which of the lead's values came from the map: {fields or 'none'}.",
        )


def _candidates(dossier: Row, *, with_weights: bool) -> Iterator[Event]:
    for row in dossier["candidates"]:
        why = reasons(row["reasons"])
        if row["kind"] == "unmatched":
            yield row["created_at"], f"We find no map entry for lead {row['noco_record_id']}: {why}."
            continue
        question = f"question {row['id']}"
        told = [
            f"We ask about lead {row['noco_record_id']} and {entry_name(row)} ({question}):",
            label("question", row["kind"]),
            why and sentence(why),
            row["kind"] == "match" and f"How likely: {min(99, int(100 * row['confidence'])) or 'under 1'}%.",
            with_weights
            and row["weights"]
            and f"For and against: {'; '.join(weights_in_words(row['weights']))}.",
            "" if row["is_open"] or row["review_outcome"] else "The question has lapsed since.",
        ]
        yield row["created_at"], " ".join(part for part in told if part)
        if row["review_outcome"]:
            answer = "replaced" if row["is_replaced"] else row["review_outcome"].removesuffix("ed")
            said = label("answer", f"{row['kind']}.{answer}")
            deed = words("deed", "answered", f'{question} with "{said}"')
            deed += _on_sample(dossier, "candidate_id", row["id"])
            yield row["reviewed_at"], f"{theirs(row['reviewed_by'])} {deed}{_why(row['review_note'])}"
            yield row["reopened_at"], f"{theirs(row['reopened_by'])} takes back the answer to {question}."


def _on_sample(dossier: Row, column: str, number: int) -> str:
    return "".join(
        f" with its group of {row['members']:,}, on sample {row['sample_id']} ({row['wrong_answers']:,} of "
        f"{row['answers']:,} wrong; at most {row['bound']:.2%} of the group, with 95% confidence)"
        for row in dossier["samples"]
        if row[column] == number
    )


def _entry_decisions(dossier: Row) -> Iterator[Event]:
    for row in dossier["assignments"]:
        deed = words("deed", "assigned" if row["region_id"] else "unassigned", theirs(row["region_id"]))
        yield row["decided_at"], f"{theirs(row['decided_by'])} {deed}{_why(row['reason'])}"
    for row in dossier["eligibility_decisions"]:
        deed = words("deed", row["decision"], theirs(row["profile_id"]))
        yield row["decided_at"], f"{theirs(row['decided_by'])} {deed}{_why(row['reason'])}"


def _actions(dossier: Row) -> Iterator[Event]:
    named = {row["id"]: f"{change_name(dossier, row)} (plan {row['plan_id']})" for row in dossier["actions"]}
    for row in dossier["actions"]:
        why = reasons(row["reasons"])
        if row["kind"] == "refresh" and (fields := telling(sorted(row["changed_fields"] or []))):
            why = _differences(row["values_before"], row["values_after"], fields)
        yield row["created_at"], f"We propose {named[row['id']]}: {why}."
    for row in dossier["decisions"]:
        who, change = theirs(row["decided_by"]), named[row["action_id"]]
        if row["restores_decision_id"] and row["decision"] != "withdrawn":
            at = max(earlier["decided_at"] for earlier in dossier["decisions"] if earlier["id"] <= row["id"])
            yield at, f"The decision of {who} on {change} stands again."
        elif row["carried_from_decision_id"] is None:
            deed = words("deed", row["decision"], change) + _on_sample(
                dossier, "action_decision_id", row["id"]
            )
            yield row["decided_at"], f"{who} {deed}{_why(row['note'])}"
    last = {row["action_id"]: row["id"] for row in dossier["journal"]}
    for row in dossier["journal"]:
        # That a change was sent matters only until its outcome is known.
        if row["event"] != "intent" or last[row["action_id"]] == row["id"]:
            told = sentence(words("written", row["event"], named[row["action_id"]]))
            if row["event"] in ("skipped", "failed") and row["reason"]:
                told += f" {sentence(words('setback', row['reason']))}"
            yield row["recorded_at"], told


def _tombstones(dossier: Row) -> Iterator[Event]:
    for row in dossier["tombstones"]:
        yield row["deleted_at"], "We note the deletion, so that the business gets no new lead by mistake."
        why = theirs(row["superseded_reason"], 300)
        yield row["superseded_at"], f"The business may have a lead again: {why}."


def _why(note: str | None) -> str:
    return f": {quoted(note)}." if note else "."
