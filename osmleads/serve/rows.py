"""The rows that a list shows, and what surrounds one of them."""

import json
from collections.abc import Sequence

from osmleads.planning.answering import current_ids
from osmleads.review import queries
from osmleads.review.page_frame import plan_facts
from osmleads.review.page_rows import SharedValues, pack_action, pack_candidate
from osmleads.sampling.groups import Group, row_ids
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.statements import statement

PAGE_ROWS = 100
MOST_RIVALS = 9
MOST_NEIGHBOURS = 60


def actions(connection: Connection, ids: Sequence[int]) -> list[Row]:
    return connection.execute(queries.ACTIONS_BY_ID, {"ids": list(ids)}).fetchall() if ids else []


def candidates(connection: Connection, ids: Sequence[int]) -> list[Row]:
    found = connection.execute(queries.CANDIDATES_BY_ID, {"ids": list(ids)}).fetchall() if ids else []
    return sorted(found, key=lambda candidate: candidate["id"])


def packed(connection: Connection, action_ids: Sequence[int] = (), candidate_ids: Sequence[int] = ()) -> Row:
    """The rows as they stand, each under a key that outlasts taking it back, and their plans."""
    shared = SharedValues()
    current = set(current_ids(connection, candidate_ids).values()) if candidate_ids else set()
    found = actions(connection, action_ids)
    rows = [
        {"key": f"a{row['id']}", "plan": row["plan_id"], "values": pack_action(row, shared)} for row in found
    ] + [
        {"key": f"c{row['fingerprint']}", "region": row["region"], "values": pack_candidate(row, shared)}
        for row in candidates(connection, sorted(current))
    ]
    return {"rows": rows, "shared": json.loads(shared.as_data()), "plans": _plans_of(connection, found)}


def _plans_of(connection: Connection, found: list[Row]) -> dict[int, Row]:
    deletes = accepted_deletes(connection, list({row["plan_id"] for row in found if row["kind"] == "delete"}))
    plans = connection.execute(
        "select id, summary_json - 'mappings_in_doubt' as summary from ledger.plan where id = any(%s::bigint[])",
        [list({row["plan_id"] for row in found})],
    ).fetchall()
    return {
        plan["id"]: plan_facts(connection, plan["summary"]) | {"acceptedDeletes": deletes.get(plan["id"], 0)}
        for plan in plans
    }


def accepted_deletes(connection: Connection, plan_ids: list[int]) -> dict[int, int]:
    counts = connection.execute(statement(__file__, "accepted_deletes"), {"ids": plan_ids})
    return {row["plan_id"]: row["deletes"] for row in counts}


def of_group(connection: Connection, group: Group, ids: Sequence[int]) -> Row:
    return packed(connection, ids) if group.is_of_actions else packed(connection, candidate_ids=ids)


def page(connection: Connection, group: Group, after: int) -> Row:
    ids = row_ids(connection, group, after=after, limit=PAGE_ROWS)
    return of_group(connection, group, ids) | {"after": ids[-1] if len(ids) == PAGE_ROWS else None}


def unwritten(connection: Connection, state: str, region: str | None, after: int) -> Row:
    values = {"is_skipped": state == "skipped", "region": region, "after": after, "limit": PAGE_ROWS}
    ids = [row["id"] for row in connection.execute(statement(__file__, "unwritten"), values)]
    return packed(connection, ids) | {"after": ids[-1] if len(ids) == PAGE_ROWS else None}


def latest(connection: Connection) -> Row:
    """Everyone's newest decisions by hand, the newest first."""
    decided = connection.execute(statement(__file__, "latest_decisions"), {"limit": PAGE_ROWS}).fetchall()
    result = packed(
        connection, *([row["id"] for row in decided if row["is_action"] == kind] for kind in (True, False))
    )
    order = {row["key"]: place for place, row in reversed(list(enumerate(decided)))}
    result["rows"].sort(key=lambda row: order[row["key"]])
    return result


def surroundings(connection: Connection, row: Row) -> Row:
    """`row` is an action or a candidate. Its rivals are the other candidates for its lead or object."""
    values = {name: row[name] for name in ("id", "noco_record_id", "osm_type", "osm_id")}
    is_candidate = "evidence" in row
    rivals = is_candidate and [
        rival["id"]
        for rival in connection.execute(statement(__file__, "rivals"), values | {"limit": MOST_RIVALS})
    ]
    place = (row["evidence"].get("normalized") or {}).get("object", {}) if is_candidate else row
    neighbours = connection.execute(
        statement(__file__, "neighbours"),
        values | {"lat": place.get("lat"), "lon": place.get("lon"), "limit": MOST_NEIGHBOURS},
    ).fetchall()
    return packed(connection, candidate_ids=rivals or ()) | {"neighbours": neighbours}
