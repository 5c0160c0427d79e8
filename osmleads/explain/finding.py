"""Finds leads, and objects without one, by a part of a name, phone or site, or by an id. It only reads."""

import re
from typing import NamedTuple

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.dbt.shared_build import ensure_shared
from osmleads.regions.decisions import ObjectId, parse_objects
from osmleads.terminal import one_line, printable
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Failed, Refused, WrongCall
from osmleads_core.statements import statement

MAX_QUERY = 500
# A business has a line as a lead, and one in each region that holds its object.
LINES_PER_HIT = 5

_ID = re.compile("[0-9]{1,18}")
_PHONE = re.compile(r"(?:tel:)?[-+()./\s]*(?:\d[-+()./\s]*){5,}")


class Found(NamedTuple):
    """A hit has `subject` (what `explain` takes), `noco_record_id`, `osm_type`, `osm_id`, `name`, `address`,
    `city`, `phone`, `website`, `source`, `regions`, `is_exact` and `state`.

    The state is `mapped`, `unmapped`, `trashed`, `gone` or `no_lead`. Exact hits come first.
    """

    hits: list[Row]
    has_more: bool


def find(connection: Connection, query: str, *, limit: int = 20) -> Found:
    wanted = _wanted(connection, query.strip()) | {"lines": limit * LINES_PER_HIT}
    lines = _lines(connection, wanted, edge="")
    is_cut_short = len(lines) == wanted["lines"]
    if is_cut_short:
        lines += _lines(connection, wanted, edge=" ")
    columns = {name: [line[name] for line in lines] for name in ("osm_type", "id", "is_exact")}
    hits = connection.execute(
        statement(__file__, "hits", shared=SHARED_SCHEMA), wanted | columns | {"limit": limit + 1}
    ).fetchall()
    return Found(hits[:limit], is_cut_short or len(hits) > limit)


def search_unless_id(workspace: Workspace, subject: str) -> Found | None:
    """None for what `explain` takes as it is. Digits are a lead's Id, unless only a phone ends in them."""
    if _object_in(subject):
        return None
    with workspace.connect() as connection:
        ensure_shared(workspace, connection)
        if not _ID.fullmatch(subject.strip()):
            found = find(connection, subject)
        elif _PHONE.fullmatch(subject) and not _is_known_lead(connection, int(subject)):
            found = find(connection, subject)
            return found if any(hit["is_exact"] for hit in found.hits) else None
        else:
            return None
    if not found.hits:
        raise Failed(
            f"No lead or object matches {one_line(subject)!r}; try a shorter part of the name. "
            "Leads are searched as of the last `load noco`, and objects as of their region's last plan."
        )
    return found


def describe_found(query: str, found: Found) -> str:
    many = f"Many businesses match {one_line(query)!r}; give more of it to narrow them down."
    lines = [many if found.has_more else f"{len(found.hits)} businesses match {one_line(query)!r}."]
    for hit in found.hits:
        details = [hit["address"], hit["city"], *hit["regions"], hit["state"].replace("_", " ")]
        described = ", ".join(one_line(detail, 40) for detail in details if detail)
        lines.append(f"  osmleads explain {hit['subject']:<18} # {one_line(hit['name'], 60)} ({described})")
    return "\n".join(lines)


def _is_known_lead(connection: Connection, number: int) -> bool:
    """A higher Id than the snapshot's could be a phone. One that was ever given out stays an Id."""
    return bool(scalar(connection, "select %s <= max(max_record_id) from raw.lead_snapshot", [number]))


def _object_in(text: str) -> ObjectId | None:
    try:
        return parse_objects([text])[0]
    except WrongCall:
        return None


def _wanted(connection: Connection, query: str) -> Row:
    if len(query) > MAX_QUERY:
        raise WrongCall(f"The search has {len(query):,} characters; give at most {MAX_QUERY}.")
    if re.fullmatch("[0-9]{19,}", query):
        raise WrongCall(f"{one_line(query)!r} is neither a lead nor an object nor a phone; check the digits.")
    if re.search("[\0\ud800-\udfff]", query):
        raise WrongCall(f"{printable(one_line(query))} holds a NUL or is not UTF-8; type it again.")
    if scalar(connection, "select to_regclass(%s)", [f"{SHARED_SCHEMA}.normalized_leads"]) is None:
        raise Refused("The rules are not built, so nothing can be found yet; run `osmleads load noco`.")
    number = int(query) if _ID.fullmatch(query) else None
    named_type, named_id = _object_in(query) or (None, number)
    wanted: Row = {"number": number, "named_type": named_type, "named_id": named_id}
    [keys] = connection.execute(
        statement(__file__, "query_keys", shared=SHARED_SCHEMA),
        {"query": query, "is_phone": bool(_PHONE.fullmatch(query))},
    )
    if all(value is None for value in (wanted | keys).values()):
        raise WrongCall(
            f"{one_line(query)!r} has nothing to search for; give a part of a name, a phone, a site, "
            "a lead's Id or an object such as node/123."
        )
    return wanted | keys


def _lines(connection: Connection, wanted: Row, edge: str) -> list[Row]:
    """Each key stands between spaces, so a space as `edge` finds only whole ones."""
    query = statement(__file__, "matching_lines")
    return connection.execute(query, wanted | {"edge": edge}, prepare=False).fetchall()
