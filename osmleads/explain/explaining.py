"""How a lead or an object stands today, in plain words, above its history."""

from collections import defaultdict
from typing import Any

from osmleads.config.workspace import Workspace
from osmleads.explain.dossier import gather
from osmleads.explain.timeline import object_name, quoted, timeline, why_linked, why_mapped
from osmleads.terminal import counted, one_line
from osmleads_core.sidecar.connection import Row

_LEAD_STATES = {
    "present": "is in the table",
    "trashed": "is in the trash",
    "deleted": "was deleted by osmleads",
    "gone": "is no longer in the table",
}
_PRESENCE = {
    "present": "in OpenStreetMap",
    "missing": "absent, but not confirmed gone",
    "stale_confirmed": "confirmed gone",
    "remap_candidate": "absent, and may have been replaced by another object",
    "deleted_in_osm": "deleted in OpenStreetMap, but not confirmed gone",
}
_HOLDS = {
    "too_few_snapshots": "too few monthly snapshots lack it",
    "too_recent": "it was seen too recently",
    "present_in_other_region": "another region still holds it",
    "awaiting_region": "another region has yet to confirm its absence",
    "seen_in_uncounted_snapshot": "a file that does not count held it later",
    "not_looked_for": "no newer extract was searched for it",
    "outside_boundary": "its last position is outside today's boundary",
    "no_boundary": "the boundary is not known",
    "no_position": "its position is not known",
    "vanished_together": "most of its neighbours vanished with it",
}
_DECISIONS = {
    "safe_to_delete": "Safe to delete",
    "protected": "Protected from deletion",
    "unknown": "Not known to be safe, and so never deleted",
}
_CLASSES = {
    "unchanged_source_owned": "the source's",
    "proven_source_refresh": "the source's, refreshed",
    "manual_owned": "a person's",
    "enrichment_owned": "a workflow's",
    "unknown": "of unknown origin",
}


def explain(workspace: Workspace, subject: str) -> dict[str, Any]:
    dossier = gather(workspace, subject)
    return dossier | {"timeline": timeline(dossier)}


def sections(story: Row) -> dict[str, list[str]]:
    return {
        "Object": _presence(story),
        "Duplicate": [
            f"Lead {row['noco_record_id']} is a duplicate of lead {row['duplicate_of']}: {why_linked(row)}."
            for row in story["duplicates"]
            if row["is_in_force"]
        ],
        "Profiles": [_eligibility(row) for row in story["eligibility"]],
        "Fields": _provenance(story["provenance"]),
        "Withheld": [
            f"{row['field']} stays {quoted(row['lead_value'])}, although OSM has {quoted(row['osm_value'])}: "
            f"{one_line(row['explanation'])}."
            for row in story["withheld"]
        ],
        "Safety": _safety(story) if story["lead"] else [],
        "Held": [
            f"The {row['kind']} in {row['region']}: {one_line('; '.join(row['holds']), 300)}."
            for row in story["held"]
        ],
        "Waiting": _waiting(story),
        "Note": [one_line(note, 600) for note in story["notes"]],
    }


def describe_story(story: Row) -> str:
    lines = [headline(story), ""]
    for title, texts in sections(story).items():
        lines += [f"{'' if number else title:<9} {text}" for number, text in enumerate(texts)]
    lines += ["", "History (UTC; an extract counts at the time of its data)"] if story["timeline"] else []
    lines += [f"  {event['at']:%Y-%m-%d %H:%M}  {event['text']}" for event in story["timeline"]]
    return "\n".join(lines)


def headline(story: Row) -> str:
    lead, mapping = story["lead"], story["mapping"]
    if lead is None:
        return f"{object_name(story['object'])} has no lead."
    name = f", {quoted(lead['record']['name'])}," if lead["record"].get("name") else ""
    opening = f"Lead {lead['id']}{name} {_LEAD_STATES[lead['state']]}."
    if mapping:
        tense = "is" if mapping["active"] else "was"
        return f"{opening} It {tense} mapped to {object_name(mapping)}: {why_mapped(mapping)}."
    names = f" It names {object_name(story['object'])}." if story["object"] else ""
    return f"{opening}{names} It is mapped to no object, so osmleads leaves it alone."


def _presence(story: Row) -> list[str]:
    if story["object"] is None:
        return []
    name, lines = object_name(story["object"]), []
    for row in story["presence_by_region"]:
        state, metadata = row["source_presence_state"], row["extract_metadata_json"]
        absences = row["consecutive_missing_snapshots"]
        lacking = f", missing from {counted(absences, 'monthly snapshot')}" if absences else ""
        seen = f"last seen {row['last_seen_at']:%Y-%m-%d}{lacking}"
        lines.append(f"{name} in {row['region_id']} is {state}: {_PRESENCE[state]} ({seen}).")
        for hold in metadata.get("holds", []):
            regions = ", ".join(metadata.get("held_by", {}).get(hold, [row["region_id"]]))
            lines.append(f"  {hold} ({regions}): {_HOLDS.get(hold, 'a rule holds it')}")
    if story["presence"] and story["presence"]["is_seen_again"]:
        lines.append("An extract that was loaded since the last plan holds it again.")
    is_loaded = any(object_name(span) == name for span in story["sightings"])
    return lines or [
        f"{name} is loaded, but not planned yet." if is_loaded else f"No region has seen {name}."
    ]


def _eligibility(row: Row) -> str:
    evidence = row["rule_evidence_json"]
    keys = ("reason", "why_no_business", "rule", "tag")
    why = ", ".join(one_line(evidence[key]) for key in keys if evidence.get(key))
    text = f"{row['eligibility_state']} for {row['profile_id']} in {row['region_id']} ({why})."
    if evidence.get("reason") == "outside_area":
        text += " It has no position inside the region's area, so it gets no new lead there."
    return text


def _provenance(provenance: Row) -> list[str]:
    groups = defaultdict(list)
    for field, found in sorted(provenance.items()):
        owner = _CLASSES.get(found["class"], found["class"])
        is_ours = found["class"] in ("unchanged_source_owned", "proven_source_refresh")
        groups[
            f"{owner}, so kept up to date" if is_ours else f"{owner}, so left alone ({found['evidence']})"
        ].append(field)
    ordered = sorted(groups.items(), key=lambda group: len(group[1]))
    most = "All" if len(ordered) == 1 else "The others"
    return [
        f"{most if number == len(ordered) else ', '.join(fields)}: {verdict}."
        for number, (verdict, fields) in enumerate(ordered, 1)
    ]


def _safety(story: Row) -> list[str]:
    safety = story["safety"]
    basis = {
        "live": "as the row is now",
        "snapshot": "by the last snapshot",
        "deletion": "when it was deleted",
    }
    if story["evidence"] is None:
        return []
    return [
        f"{_DECISIONS[safety['decision']]}, {basis[story['evidence']]}:",
        *(f"  {one_line(reason, 300)}" for reason in safety["reasons"]),
    ]


def _waiting(story: Row) -> list[str]:
    lines = [
        f"Candidate {row['id']} ({row['kind']}): osmleads resolve --by NAME --accept {row['id']}, or --reject"
        for row in story["candidates"]
        if row["is_open"] and row["kind"] != "unmatched"
    ]
    for row in story["actions"]:
        plan, is_current = row["plan_id"], row["superseded_by_plan_id"] is None
        if row["outcome"] == "intent":
            lines.append(f"The {row['kind']} was sent, and its outcome is not known: osmleads apply {plan}")
        elif is_current and row["decision"] is None:
            lines.append(
                f"The {row['kind']} needs a decision: osmleads approve {plan} --by NAME --id {row['id']}"
            )
        elif is_current and row["decision"] == "approved" and row["outcome"] in (None, "failed"):
            lines.append(f"The {row['kind']} is approved: osmleads apply {plan}")
    return lines
