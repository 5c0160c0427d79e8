"""Finds leads, and objects without one, by a name and address, a contact, an id or a link. It only reads."""

import re
from typing import NamedTuple

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.dbt.search_index import LINES, has_search_index
from osmleads.dbt.shared_build import ensure_shared
from osmleads.explain.search_patterns import Level, levels_of
from osmleads.regions.decisions import ObjectId, parse_objects
from osmleads.terminal import one_line, printable
from osmleads.words import words
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Failed, Refused, WrongCall
from osmleads_core.statements import statement

MAX_QUERY = 500
# A business has a line as a lead, and one in each region that holds its object.
LINES_PER_HIT = 5

_ID = re.compile("[0-9]{1,18}")
_PHONE = re.compile(r"(?:tel:)?[-+()./\s]*(?:\d[-+()./\s]*){5,}")
_NAMED_LEAD = re.compile(r"(?:(?:lead|row|id)[-:#\s]*|#\s*)([0-9]{1,18})", re.IGNORECASE)
_SPACED_OBJECT = re.compile(r"(node|way|relation)[:#\s]+([0-9]{1,18})", re.IGNORECASE)
_ROW_LINK = re.compile(r"\S*/(m[a-z0-9]{14})(?![a-z0-9])\S*[?&]rowId=([0-9]{1,18})(?:&\S*)?")


class Found(NamedTuple):
    """A hit has `subject` (what `explain` takes), `noco_record_id`, `osm_type`, `osm_id`, `name`, `address`,
    `city`, `phone`, `website`, `email`, `source`, `regions`, `is_exact`, `is_on_map`, `state` and `standing`.

    The state is `mapped`, `unmapped`, `trashed`, `gone` or `no_lead`, and `standing` says it in words. The best
    hit comes first.
    """

    hits: list[Row]
    has_more: bool


class _Search(NamedTuple):
    lead: int | None = None
    object: ObjectId | tuple[None, int | None] = (None, None)
    levels: tuple[Level, ...] = ()
    words: tuple[str, ...] = ()


def find(connection: Connection, query: str, *, limit: int = 20) -> Found:
    return _find(connection, _understand(connection, query.strip()), limit)


def subject_or_hits(workspace: Workspace, text: str) -> str | Found:
    """What `explain` takes, unless several match. Digits are a lead's Id, unless only a phone ends in them."""
    if _object_in(text):
        return text
    with workspace.connect() as connection:
        ensure_shared(workspace, connection)
        is_number = _ID.fullmatch(text.strip())
        if is_number and (not _PHONE.fullmatch(text) or _is_known_lead(connection, int(text))):
            return text
        search = _understand(connection, text.strip())
        found = _find(connection, search, limit=20)
    if is_number and not any(hit["is_exact"] for hit in found.hits):
        return text
    if len(found.hits) > 1 or found.has_more:
        return found
    if found.hits:
        return str(found.hits[0]["subject"])
    # The lead may be newer than the last load.
    if search.lead is not None:
        return str(search.lead)
    raise Failed(
        f"No business matches {one_line(text)!r}; try fewer words, or a shorter part of the name. "
        "Leads are searched as of the last `load noco`, and the map as of each region's last plan."
    )


def describe_found(query: str, found: Found) -> str:
    many = f"Many businesses match {one_line(query)!r}; add a street or a town to narrow them down."
    lines = [many if found.has_more else f"{len(found.hits)} businesses match {one_line(query)!r}."]
    for hit in found.hits:
        details = [hit["address"], hit["city"], *hit["regions"], hit["standing"]]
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


def _understand(connection: Connection, query: str) -> _Search:
    _check(connection, query)
    if link := _ROW_LINK.fullmatch(query):
        if scalar(connection, "select bool_and(noco_table_id <> %s) from raw.lead_snapshot", [link[1]]):
            raise WrongCall("That link opens a row of another table than the leads'; search for its name.")
        return _Search(lead=int(link[2]))
    [keys] = connection.execute(
        statement(__file__, "query_keys", shared=SHARED_SCHEMA),
        {"query": query, "is_phone": bool(_PHONE.fullmatch(query))},
    )
    if linked := _object_in(keys["linked_object"] or ""):
        return _Search(object=linked)
    named_lead, spaced = _NAMED_LEAD.fullmatch(query), _SPACED_OBJECT.fullmatch(query)
    named_object = _object_in(f"{spaced[1]}/{spaced[2]}" if spaced else query)
    if named_lead and query.startswith("#"):
        return _Search(lead=int(named_lead[1]))
    # "Way 2" is an id, and may be the start of a name too.
    levels = tuple(levels_of(keys, by_word=not (named_lead or named_object)))
    if not any(levels):
        raise WrongCall(
            f"{one_line(query)!r} has nothing to search for; give a part of a name, a phone, a site, "
            "an email or a lead's number."
        )
    number = int(query) if _ID.fullmatch(query) else None
    lead = int(named_lead[1]) if named_lead else number
    return _Search(lead, named_object or (None, number), levels, tuple(keys["words"]))


def _check(connection: Connection, query: str) -> None:
    if len(query) > MAX_QUERY:
        raise WrongCall(f"The search has {len(query):,} characters; give at most {MAX_QUERY}.")
    if re.fullmatch("[0-9]{19,}", query):
        raise WrongCall(
            f"{one_line(query)!r} is neither a lead nor a map entry nor a phone; check the digits."
        )
    if re.search("[\0\ud800-\udfff]", query):
        raise WrongCall(f"{printable(one_line(query))} holds a NUL or is not UTF-8; type it again.")
    leads = scalar(connection, "select to_regclass(%s)", [f"{SHARED_SCHEMA}.normalized_leads"])
    if leads is None or not has_search_index(connection):
        raise Refused("Search is not ready, so nothing can be found yet; run `osmleads load noco`.")


def _find(connection: Connection, search: _Search, limit: int) -> Found:
    lines, is_cut_short = _closest_lines(connection, search, limit * LINES_PER_HIT)
    distances = [(line["level"], line["lacking"], line["name_length"]) for line in lines]
    in_order = sorted(distances)
    values = {
        "osm_type": [line["osm_type"] for line in lines],
        "id": [line["id"] for line in lines],
        "is_exact": [line["level"] == 1 for line in lines],
        "place": [in_order.index(distance) for distance in distances],
        "number": search.lead,
        "named_type": search.object[0],
        "named_id": search.object[1],
        "limit": limit + 1,
    }
    hits = connection.execute(statement(__file__, "hits", shared=SHARED_SCHEMA), values).fetchall()
    for hit in hits:
        is_off_map = hit["is_on_map"] is False and hit["state"] in ("mapped", "no_lead")
        hit["standing"] = words("hit", hit["state"] + "_off_map" * is_off_map)
    return Found(hits[:limit], is_cut_short or len(hits) > limit)


def _closest_lines(connection: Connection, search: _Search, most: int) -> tuple[list[Row], bool]:
    """Ranking every café would take too long. If the loosest level has too many lines, each gives its first."""
    patterns = sorted({pattern for level in search.levels for way in level for pattern in way})
    levels = [[[patterns.index(pattern) + 1 for pattern in way] for way in level] for level in search.levels]
    values = {"patterns": patterns, "words": list(search.words), "lines": most}
    lines: list[Row] = []
    for widest in range(len(levels), 0, -1):
        query = statement(__file__, "matching_lines", lines=LINES, levels=levels, widest=widest)
        lines += connection.execute(query, values, prepare=False).fetchall()
        if len(lines) < most:
            break
    return lines, len(lines) >= most
