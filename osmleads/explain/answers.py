"""What a reader asks first: is it open, is it kept current, what happens next, and who else has worked on it.

The models have decided all of it. This only chooses the words.
"""

from collections import defaultdict
from collections.abc import Iterator

from osmleads.explain.phrases import (
    day,
    entry_name,
    field_name,
    listed,
    quoted,
    reasons,
    sentence,
    telling,
    theirs,
    worded,
)
from osmleads.terminal import counted
from osmleads.words import label, wordings, words
from osmleads_core.ownership import owned_by
from osmleads_core.sidecar.connection import Row

SOURCE_CLASSES = ("unchanged_source_owned", "proven_source_refresh")
_VALUES = owned_by("source_value")
_SENT = ("intent", "applied")
_WAITS = ("too_few_snapshots", "too_recent")
# Signs of someone's work that no write, comment or downstream row tells.
_TRACES = ("others_values", "added_column", "foreign_row_meta", "unexplained_value", "changed_since_snapshot")
_BLIND_SPOTS = ("comments_unreadable", "downstream_not_configured", "downstream_unreadable")


def answers(story: Row) -> dict[str, list[str]]:
    told = {
        "open": [_is_open(story)],
        "same": _same_business(story),
        "current": _is_current(story),
        "next": [*_questions(story), *_changes(story), *_outlook(story)] or [_nothing_waits(story)],
        "work": _work(story),
    }
    # Regions that overlap may each plan the same.
    return {topic: list(dict.fromkeys(texts)) for topic, texts in told.items()}


def business_name(story: Row) -> str | None:
    record = story["lead"]["record"] if story["lead"] else {}
    tags = [span["tags"] for span in reversed(story["sightings"])]
    return next(filter(None, (each.get(key) for each in [record, *tags] for key in ("name", "brand"))), None)


def objections(story: Row, *, with_staleness: bool = False) -> list[tuple[str, str]]:
    """What the twelve checks hold against a deletion: each code, and its words."""
    return list(
        dict.fromkeys(
            (code, words("objection", code) if code in wordings("objection") else worded(code, text))
            for check in (story["safety"]["checks"] if story["relationships"] else [])
            if with_staleness or check["check"] != "source_staleness"
            for code, text in zip(check["codes"], check["reasons"], strict=True)
            # Until the table is copied anew, our own last write looks like someone's.
            if not (story["is_written_since_copy"] and code in ("changed_since_snapshot", "not_in_snapshot"))
        )
    )


def open_questions(story: Row) -> list[Row]:
    return [row for row in story["candidates"] if row["is_open"] and row["kind"] != "unmatched"]


def unwritten_changes(story: Row) -> list[Row]:
    return [
        row
        for row in own_changes(story)
        if row["outcome"] == "intent"
        or (row["superseded_by_plan_id"] is None and row["outcome"] != "applied")
    ]


def own_changes(story: Row) -> list[Row]:
    """Without those of another lead of the same map entry, or of one that is yet to be added beside this one."""
    lead = story["lead"] or {"id": None, "state": None}
    return [
        row
        for row in story["actions"]
        if row["noco_record_id"] == lead["id"]
        or (row["noco_record_id"] is None and (lead["state"] != "present" or row["outcome"] in _SENT))
    ]


def change_name(story: Row, action: Row) -> str:
    is_own = story["lead"] and action["noco_record_id"] == story["lead"]["id"]
    return words("change_kind", action["kind"], "the lead" if is_own else f"lead {action['noco_record_id']}")


def _named(story: Row, reference: str) -> str:
    name = story["names"].get(reference)
    return f"{theirs(name)} ({reference})" if name else reference


def _own_references(story: Row) -> set[str]:
    if story["lead"] is None:
        return {entry_name(story["object"])}
    return {f"lead {story['lead']['id']}", *([entry_name(story["mapping"])] if story["mapping"] else [])}


def _is_open(story: Row) -> str:
    name = theirs(business_name(story)) if business_name(story) else "This business"
    status, on_map = story["status"] or {}, story["on_map"]
    if on_map is None:
        if status.get("gone_reason"):
            return f"{name} has closed: another business has taken its place."
        if status.get("is_closed"):
            return f"{name} is marked as closed in the lead table."
        return f"We do not know whether {name} is open, since the lead follows no map entry."
    presence = on_map["presence"]
    if presence is None:
        return f"We do not know yet whether {name} is open: no plan has looked at its map entry."
    if presence["is_seen_again"]:
        return f"{name} is back on the map, after it had counted as gone."
    if "present_in_other_region" in presence["holds"]:
        return (
            f"{name} has left the map of {theirs(presence['region_id'])}, but is still on another region's."
        )
    if presence["state"] == "present":
        return f"{name} {_as_the_map_shows(story, status, on_map)}."
    since = (
        f"since {day(presence['first_missing_at'])}" if presence["first_missing_at"] else "for a short while"
    )
    verdict = words("absence", presence["state"])
    if presence["state"] == "stale_confirmed" and status and not status["gone_reason"]:
        verdict = "but the business lives on in another map entry or lead"
    return f"{name} has been off the map {since}, {verdict}."


def _as_the_map_shows(story: Row, status: Row, on_map: Row) -> str:
    signs = on_map["lifecycle"] or {}
    sign = f" ({theirs(signs['tag'])})" if signs.get("tag") else ""
    own = [row for row in story["candidates"] if row["noco_record_id"] == status.get("noco_record_id")]
    asked = {row["kind"] for row in own if row["is_open"]}
    answered = {row["kind"]: row["review_outcome"] for row in own if not row["reopened_at"]}
    if status.get("gone_reason") and answered.get("ended") == "accepted":
        return "has closed: a person said so"
    # A lead's own history can outweigh the tags, so only its standing says that it has closed.
    if status.get("gone_reason") or (signs.get("state") == "ended" and not (status and story["mapping"])):
        return f"has closed: the map {f'says so{sign}' if sign else 'no longer shows it as a business'}"
    if "reused_id" in asked or (answered.get("reused_id") == "rejected" and not status["is_kept_current"]):
        return "may have closed: the map shows another name or trade in its place"
    if "remap" in asked:
        return "may have moved: its map entry no longer shows it, but another one may"
    if status.get("is_closed"):
        return "is marked as closed in the lead table, but is still on the map"
    if answered.get("ended") == "rejected":
        return "is open: a person said so, although the map left doubt"
    if "ended" in asked or signs.get("state") == "unclear":
        return f"may have closed: the map speaks both ways{sign}"
    if signs.get("state") == "paused":
        return f"is not trading at the moment: the map says that it is {words('pause', signs['pause'])}"
    if not on_map["has_trade"]:
        return "may have closed: the map shows the place, but no business in it"
    return f"is open, going by the map of {day(on_map['presence']['last_seen_at'])}"


def _same_business(story: Row) -> Iterator[str]:
    doubles = []
    for row in story["duplicates"]:
        double, original = (f"lead {row[side]}" for side in ("noco_record_id", "duplicate_of"))
        if row["is_in_force"] and double in _own_references(story):
            yield f"This lead is a duplicate of {_named(story, original)}."
        elif row["is_in_force"]:
            doubles.append(_named(story, double))
    if doubles:
        yield f"It has {counted(len(doubles), 'duplicate')} in the table: {listed(doubles)}."
    for row in story["mappings"]:
        if (
            row["active"]
            and story["mapping"] is None
            and not any(link["is_in_force"] for link in story["duplicates"])
        ):
            yield f"Another lead follows its map entry: {_named(story, 'lead ' + str(row['noco_record_id']))}."
    for row in story["candidates"]:
        if (row["kind"], row["review_outcome"], row["reopened_at"]) == ("duplicate", "accepted", None):
            lead = f"lead {row['noco_record_id']}"
            if lead in _own_references(story) and not _is_on_map(story):
                yield f"It lives on as {_named(story, entry_name(row))}."
            elif lead in _own_references(story):
                yield f"It is on the map twice: also as {_named(story, entry_name(row))}."
            elif story["lead"] is None:
                yield f"It is on the map twice, and has a lead already: {_named(story, lead)}."
    if twins := [_named(story, row["twin"]) for row in story["twins"]]:
        yield f"It is on the map twice: also as {listed(twins)}."


def _is_on_map(story: Row) -> bool:
    return bool(story["mapping"] and (story["on_map"]["presence"] or {}).get("state") == "present")


def _is_untold(story: Row) -> bool:
    """Whether the last word on a new name or trade is "Cannot tell"."""
    own = [
        row
        for row in story["candidates"]
        if (row["kind"], row["noco_record_id"]) == ("reused_id", story["lead"]["id"])
    ]
    return bool(own) and own[-1]["review_outcome"] == "rejected" and not own[-1]["is_replaced"]


def _is_current(story: Row) -> Iterator[str]:
    lead, status = story["lead"], story["status"]
    if lead is None:
        yield "It has no lead."
    elif lead["state"] == "deleted":
        yield f"We deleted its lead on {day(story['tombstones'][-1]['deleted_at'])}."
    elif lead["state"] != "present":
        yield words("lead_state", lead["state"])
    elif status is None:
        yield words("lead_state", "new" if story["mapping"] else "not_inspected")
    elif status["gone_reason"] and not status["limited_by"]:
        said = lead["record"].get("business_status")
        marked = f"'s status is {quoted(said)}" if said else " is not marked as closed"
        marked = " is marked as closed" if said == "CLOSED" else marked
        yield f"The lead{marked}{'. We keep watching the map for it' if story['mapping'] else ''}."
    elif status["is_kept_current"] and story["mapping"]:
        taken = [
            field for field, found in story["provenance"].items() if found["class"] not in SOURCE_CLASSES
        ]
        but = listed(map(field_name, sorted(telling(taken))))
        yield f"We keep the lead current from the map{but and f', except for its {but}'}."
    elif status["limited_by"] == "open_question" and _is_untold(story):
        yield words("lead_state", "untold")
    elif status["limited_by"] == "open_question" and not open_questions(story):
        yield "A question kept the lead from being updated. It has been answered, so the next plan looks again."
    else:
        limit = "duplicate" if status["duplicate_of"] else status["limited_by"] or "no_object"
        source = theirs(lead["record"].get("source") or "not named")
        yield f"We do not keep the lead current: {words('not_current', limit, source)}."


def _questions(story: Row) -> Iterator[str]:
    by_kind: dict[tuple[bool, str], list[str]] = defaultdict(list)
    for row in open_questions(story):
        leads = (f"lead {lead}" for lead in [row["noco_record_id"], *row["rivals"]])
        by_kind[row["is_question"], row["kind"]] += [*leads, entry_name(row)]
    for (is_question, kind), references in sorted(by_kind.items(), reverse=True):
        others = listed(_named(story, each) for each in references if each not in _own_references(story))
        opening = (
            "A question waits for a person" if is_question else "A question is open, but holds nothing up"
        )
        yield f"{opening}: {label('question', kind)}{others and f' See {others}.'}"


def _changes(story: Row) -> Iterator[str]:
    for row in unwritten_changes(story):
        state = row["decision"] if row["decision"] in ("approved", "rejected") else "undecided"
        if row["outcome"] in ("intent", "skipped", "outdated"):
            state = row["outcome"]
        elif row["is_too_old"] and state != "rejected":
            state = "too_old"
        told = sentence(words("change_state", state, _change(story, row)))
        if state == "skipped":
            told += f" {sentence(words('setback', row['outcome_reason']))}"
        if row["kind"] == "delete" and state in ("approved", "undecided") and story["evidence"] == "live":
            against = objections(story, with_staleness=not row["waives_staleness"])
            if against:
                told = f"{sentence(_change(story, row) + ' is planned')} As things stand it will be skipped: "
                told += f"{'; '.join(text for _, text in against)}."
        yield told


def _change(story: Row, row: Row) -> str:
    purpose = "" if row["plan_kind"] == "sync" else f", as part of {words('plan_kind', row['plan_kind'])},"
    if row["kind"] == "refresh" and (fields := telling(sorted(row["changed_fields"] or []))):
        if fields == ["business_status"] and row["values_after"].get("business_status"):
            return f"marking the lead as closed{purpose}"
        return f"an update of its {listed(map(field_name, fields))}{purpose}"
    copy = f", a copy of lead {row['twin_of']}," if row["twin_of"] else ""
    return f"{change_name(story, row)}{purpose or copy}"


def _outlook(story: Row) -> Iterator[str]:
    """What follows if nobody does anything."""
    if any(row["kind"] != "refresh" for row in unwritten_changes(story)):
        return
    lead, on_map = story["lead"], story["on_map"]
    if lead is None or lead["state"] != "present":
        yield from _why_no_lead(story)
        return
    presence = (story["mapping"] and on_map["presence"]) or {"state": None, "holds": []}
    is_kept = bool(objections(story))
    if presence["state"] in ("missing", "deleted_in_osm"):
        if on_map["gone_from"]:
            lack = "lacks" if on_map["maps_to_go"] == 1 else "lack"
            maps = counted(on_map["maps_to_go"], "more monthly map")
            yield f"It can count as gone from {day(on_map['gone_from'])}, if {maps} {lack} it."
        if holds := [f"hold_{hold}" for hold in presence["holds"] if hold not in _WAITS]:
            yield f"It cannot count as gone for now: {reasons(holds)}."
        yield "Even then we keep the lead." if is_kept else "Then we propose to delete the lead."
    elif presence["state"] == "stale_confirmed" and not presence["is_seen_again"]:
        deletes = [row["decision"] for row in own_changes(story) if row["kind"] == "delete"]
        if is_kept:
            yield f"We keep the lead because {_why_kept(story)}."
        elif deletes[-1:] == ["rejected"]:
            yield "We keep the lead because a person rejected its deletion."
        elif holds := [hold for row in story["held"] if row["kind"] == "delete" for hold in row["holds"]]:
            yield f"The last plan kept the lead: {reasons(holds)}."
        else:
            yield "The last plan did not propose to delete the lead. The next one looks again."
    elif story["status"] and story["status"]["gone_reason"]:
        yield "We keep the lead: closing alone is no reason to delete it."


def _why_kept(story: Row) -> str:
    if list(_signs_of_work(story)):
        return "others have worked on it"
    return listed(text for _, text in objections(story))


def _why_no_lead(story: Row) -> Iterator[str]:
    if open_questions(story):
        return
    states = {row["eligibility_state"] for row in story["eligibility"]}
    if holds := [hold for row in story["held"] if row["kind"] == "create" for hold in row["holds"]]:
        yield f"The last plan gave it no new lead: {reasons(dict.fromkeys(holds))}."
    elif story["lead"] is None and states and "active" not in states:
        yield f"It gets no lead: {listed(map(why_eligible, story['eligibility']))}."


def why_eligible(row: Row) -> str:
    evidence = row["rule_evidence_json"]
    why = words("eligibility", evidence.get("reason", row["eligibility_state"]), theirs(row["profile_id"]))
    return why + (f" ({reasons([evidence['why_no_business']])})" if evidence.get("why_no_business") else "")


def _nothing_waits(story: Row) -> str:
    is_followed = story["mapping"] and story["lead"]["state"] == "present"
    return "Nothing is waiting." + (" We look again with the next monthly map." if is_followed else "")


def _work(story: Row) -> list[str]:
    if story["lead"] is None:
        return []
    if signs := list(_signs_of_work(story)):
        return signs
    if story["evidence"] == "deletion":
        return ["Nobody else had worked on it."]
    unseen = [text for code, text in objections(story) if code in _BLIND_SPOTS]
    if unseen or story["evidence"] != "live" or story["is_written_since_copy"]:
        return [f"We know of nobody else who has worked on it{f', but {listed(unseen)}' if unseen else ''}."]
    return ["Nobody else has worked on it."]


def _signs_of_work(story: Row) -> Iterator[str]:
    by_writer = defaultdict(list)
    signed = {row["field"] for row in story["writes"] if row["author"] and row["write_class"] != "scraper"}
    for row in story["writes"]:
        # A change without an author or a time is most likely the signed one, seen from another side.
        if not row["author"] and not row["written_at"] and row["field"] in signed - {None}:
            continue
        # Another scraper's adding its own row is where the lead comes from, and no work on it.
        if row["write_class"] not in ("osmleads", "scraper") and (row["write_class"], row["witness"]) != (
            "other_scraper",
            "created_by",
        ):
            by_writer[writer(row)].append(row)
    for who, rows in by_writer.items():
        # A workflow's own columns say nothing to a reader; the details name them.
        shown = (row["field"] for row in rows if row["field"] in _VALUES or row["write_class"] == "person")
        fields = listed(map(field_name, telling(sorted(filter(None, shown)))))
        deeds = ["added the lead"] if any(row["witness"] == "created_by" for row in rows) else []
        deeds += [f"changed its {fields}"] if fields else []
        yield sentence(f"{who} {' and '.join(deeds) or 'has worked on it'}")
    evidence = story["relationships"]
    if evidence is None:
        return
    if evidence["comments"]:
        yield f"It has {counted(evidence['comments'], 'comment')} in NocoDB."
    if hits := evidence["downstream"]["hits"]:
        campaign = ", and is in a campaign" if any(hit["is_in_campaign"] for hit in hits) else ""
        yield f"It is used in {listed(theirs(hit['table_name']) for hit in hits)}{campaign}."
    found = objections(story)
    codes = {code for code, _ in found}
    if "marker_set" in codes and all(row["write_class"] != "workflow" for row in story["writes"]):
        yield f"It bears a workflow's mark: {listed(text for code, text in found if code == 'marker_set')}."
    # Another source's lead has that source's columns filled.
    traces = [text for code, text in found if code in _TRACES]
    if traces and not by_writer and "other_source" not in codes:
        yield f"Someone has left traces: {'; '.join(traces)}."


def writer(write: Row) -> str:
    who = words("writer", write["write_class"])
    return f"{who} ({theirs(write['author'])})" if write["author"] else who
