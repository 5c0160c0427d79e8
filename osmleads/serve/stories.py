"""A business's story as `explain` tells it, and the rows that are about it."""

from osmleads.config.workspace import Workspace
from osmleads.explain import dossier, explaining
from osmleads.explain.timeline import timeline
from osmleads.serve import rows
from osmleads_core.sidecar.connection import Connection, Row


def story(connection: Connection, workspace: Workspace, subject: str) -> Row:
    found = dossier.gather_as_built(workspace, connection, subject)
    record = (found["lead"] or {}).get("record", {})
    names = [record.get("name"), *(span["tags"].get("name") for span in reversed(found["sightings"]))]
    # A rejection can be taken back in a superseded plan too.
    actions = [
        row["id"]
        for row in found["actions"]
        if not row["superseded_by_plan_id"] or row["decision"] == "rejected"
    ]
    candidates = [
        row["id"]
        for row in found["candidates"]
        if row["kind"] != "unmatched" and (row["is_open"] or row["review_outcome"])
    ]
    return {
        "name": next(filter(None, names), None),
        "lead": record and found["lead"]["id"],
        "object": found["object"] and "{osm_type}/{osm_id}".format_map(found["object"]),
        "headline": explaining.headline(found),
        "sections": [[title, lines] for title, lines in explaining.sections(found).items() if lines],
        "timeline": [[f"{event['at']:%Y-%m-%d %H:%M}", event["text"]] for event in timeline(found)],
        **rows.packed(connection, actions[-rows.PAGE_ROWS :], candidates[-rows.PAGE_ROWS :]),
    }
