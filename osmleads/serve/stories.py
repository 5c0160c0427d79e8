"""A business's story as `explain` tells it, and the rows that are about it."""

from osmleads.config.workspace import Workspace
from osmleads.explain import dossier
from osmleads.explain.answers import answers, business_name, own_changes
from osmleads.explain.explaining import details
from osmleads.explain.phrases import day, entry_name
from osmleads.explain.timeline import timeline
from osmleads.serve import rows
from osmleads.words import label
from osmleads_core.sidecar.connection import Connection, Row


def story(connection: Connection, workspace: Workspace, subject: str) -> Row:
    found = dossier.gather_as_built(workspace, connection, subject)
    # A rejection can be taken back in a superseded plan too.
    actions = [
        row["id"]
        for row in own_changes(found)
        if not row["superseded_by_plan_id"] or row["decision"] == "rejected"
    ]
    candidates = [
        row["id"]
        for row in found["candidates"]
        if row["kind"] != "unmatched" and (row["is_open"] or row["review_outcome"])
    ]
    told, lead, entry = answers(found), found["lead"], found["mapping"] or found["object"]
    return {
        "name": business_name(found),
        "lead": lead and lead["id"],
        "is_in_table": bool(lead) and lead["state"] == "present",
        "object": entry and entry_name(entry),
        "follows": found["mapping"] is not None,
        "headline": told.pop("open")[0],
        "answers": [[label("story", topic), texts] for topic, texts in told.items() if texts],
        "details": details(found),
        "timeline": [[day(event["at"]), [event["text"]]] for event in timeline(found)],
        **rows.packed(connection, actions[-rows.PAGE_ROWS :], candidates[-rows.PAGE_ROWS :]),
    }
