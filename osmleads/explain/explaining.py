"""A business's story: the answers first, then the details behind them, then its history."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from osmleads.config.workspace import Workspace
from osmleads.explain.answers import (
    SOURCE_CLASSES,
    answers,
    objections,
    open_questions,
    unwritten_changes,
    why_eligible,
)
from osmleads.explain.dossier import gather
from osmleads.explain.phrases import (
    day,
    entry_name,
    field_name,
    listed,
    plain,
    quoted,
    sentence,
    telling,
    theirs,
    worded,
)
from osmleads.explain.timeline import timeline, why_paired
from osmleads.terminal import counted, one_line, printable
from osmleads.words import label, words
from osmleads_core.sidecar.connection import Row


def explain(workspace: Workspace, subject: str) -> tuple[dict[str, Any], str]:
    """As data, and as text for a terminal."""
    story = gather(workspace, subject)
    answer = {topic: list(map(plain, texts)) for topic, texts in answers(story).items()}
    events = [event | {"text": plain(event["text"])} for event in timeline(story, with_weights=True)]
    lines = [*(text for texts in answer.values() for text in texts), ""]
    for title, texts in [*details(story), ("To do", list(_commands(story)))]:
        lines += [f"{'' if number else title:<10} {plain(text)}" for number, text in enumerate(texts)]
    lines += ["", "History (UTC; a monthly map counts at the time of its data)"] if events else []
    lines += [f"  {event['at']:%Y-%m-%d %H:%M}  {event['text']}" for event in events]
    return story | {"answer": answer, "timeline": events}, "\n".join(lines)


def details(story: Row) -> list[tuple[str, list[str]]]:
    sections = {
        "lead": _lead(story),
        "map": _presence(story),
        "profiles": _profiles(story),
        "fields": _fields(story["provenance"]),
        "withheld": (
            f"Its {field_name(row['field'])} stays {quoted(row['lead_value'])}, although the map has "
            f"{quoted(row['osm_value'])}: {worded(row['reason'], row['explanation'])}."
            for row in story["withheld"]
        ),
        "deleting": _deleting(story),
        "notes": (printable(one_line(note, 600)) for note in story["notes"]),
    }
    return [(label("story", name), texts) for name, told in sections.items() if (texts := list(told))]


def _lead(story: Row) -> Iterator[str]:
    lead, mapping = story["lead"], story["mapping"]
    if mapping:
        follows = "follows" if mapping["active"] else "followed"
        yield f"Lead {lead['id']} {follows} {entry_name(mapping)}: {why_paired(mapping['adoption_rule'])}."
    elif lead:
        names = f" names {entry_name(story['object'])}, but" if story["object"] else ""
        yield f"Lead {lead['id']}{names} follows no map entry."
    for row in story["duplicates"]:
        if row["is_in_force"]:
            pair = f"Lead {row['noco_record_id']} is a duplicate of lead {row['duplicate_of']}"
            yield f"{pair}: {why_paired(row['link_rule'])}."


def _presence(story: Row) -> Iterator[str]:
    if story["object"] is None:
        return
    name = entry_name(story["object"])
    for row in story["presence_by_region"]:
        metadata, absences = row["extract_metadata_json"], row["consecutive_missing_snapshots"]
        lacking = f", and is missing from {counted(absences, 'monthly map')} since" if absences else ""
        yield f"In {theirs(row['region_id'])}, {name} was last seen on {day(row['last_seen_at'])}{lacking}."
        for hold in metadata.get("holds", []):
            regions = metadata.get("held_by", {}).get(hold, [row["region_id"]])
            where = "" if regions == [row["region_id"]] else f" ({listed(map(theirs, regions))})"
            yield f"Not gone yet: {words('reason', f'hold_{hold}')}{where}."
    if not story["presence_by_region"]:
        is_loaded = any(entry_name(span) == name for span in story["sightings"])
        yield f"No plan has looked at {name} yet." if is_loaded else f"No map that was loaded has {name}."


def _profiles(story: Row) -> Iterator[str]:
    for row in story["eligibility"]:
        evidence = row["rule_evidence_json"]
        rule = ", ".join(theirs(evidence[key]) for key in ("rule", "tag") if evidence.get(key))
        yield f"In {theirs(row['region_id'])}, {why_eligible(row)}{rule and f' (rule {rule})'}."


def _fields(provenance: Row) -> Iterator[str]:
    groups = defaultdict(list)
    for field in sorted(telling(provenance)):
        found = provenance[field]
        verdict = "from the map"
        if found["class"] not in SOURCE_CLASSES:
            verdict = f"{words('owner', found['class'])}, so left alone ({worded(found['reason'], found['evidence'])})"
        groups[verdict].append(field_name(field))
    ordered = sorted(groups.items(), key=lambda group: len(group[1]))
    most = "all" if len(ordered) == 1 else "the others"
    for number, (verdict, fields) in enumerate(ordered, 1):
        yield sentence(f"{most if number == len(ordered) else ', '.join(fields)}: {verdict}")


def _deleting(story: Row) -> Iterator[str]:
    if story["evidence"] == "deletion":
        yield "All checks allowed it when the lead was deleted."
    elif found := objections(story):
        yield "As things stand we would not delete this lead, whatever the map says:"
        yield from (f"– {text}" for _, text in found)
    elif story["evidence"] and not any(row["kind"] == "delete" for row in unwritten_changes(story)):
        yield words("deleting", "gone" if story["safety"]["decision"] == "safe_to_delete" else "not_gone")
    elif story["evidence"]:
        yield words("deleting", "planned")


def _commands(story: Row) -> Iterator[str]:
    for row in open_questions(story):
        pair = f"lead {row['noco_record_id']} and {entry_name(row)}"
        yield f"osmleads resolve --by NAME --accept {row['id']}, or --reject ({pair})"
    for row in unwritten_changes(story):
        plan = row["plan_id"]
        if row["outcome"] == "intent":
            yield f"osmleads apply {plan}"
        elif row["is_too_old"] or row["outcome"] not in (None, "failed") or row["decision"] == "rejected":
            continue
        elif row["decision"] == "approved":
            yield f"osmleads apply {plan}"
        else:
            yield f"osmleads approve {plan} --by NAME --id {row['id']}"
