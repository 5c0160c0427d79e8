"""The rejections that stand, each with the command that takes it back."""

from osmleads.deciders import who_and_when
from osmleads.terminal import counted, one_line
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.statements import statement


def standing_rejections(
    connection: Connection, limit: int, lead: int | None = None, osm_object: tuple[str, int] | None = None
) -> Row:
    """The newest first; all of them, or those of one lead or object."""
    osm_type, osm_id = osm_object or (None, None)
    wanted = {"limit": limit, "lead": lead, "osm_type": osm_type, "osm_id": osm_id}
    rows = connection.execute(statement(__file__, "standing_rejections"), wanted).fetchall()
    total = max((row.pop("total") for row in rows), default=0)
    return {"count": total, "rejections": [row | {"way_back": _way_back(row)} for row in rows]}


def _way_back(rejection: Row) -> str:
    if rejection["is_undone"] and rejection["kind"] == "create":
        return f"osmleads plan {rejection['region']}, then accept its tombstone candidate"
    return f"osmleads approve {rejection['plan_id']} --by NAME --id {rejection['action_id']}"


def describe_rejections(found: Row) -> str:
    if not found["count"]:
        return "No rejection stands."
    lines = []
    for each in found["rejections"]:
        lead = f"lead {each['noco_record_id']}, " if each["noco_record_id"] else ""
        lines += [
            f"The {each['kind']} of {one_line(each['name'])} ({lead}{each['osm_type']}/{each['osm_id']}) was "
            f"{'undone' if each['is_undone'] else 'rejected'} "
            f"{who_and_when(each['decided_by'], each['decided_at'])}.",
            f"  To ask for it after all: {each['way_back']}",
        ]
    if more := found["count"] - len(found["rejections"]):
        lines.append(
            f"{counted(more, 'older rejection')} not shown; name a lead or object, or raise --limit."
        )
    return "\n".join(lines)
