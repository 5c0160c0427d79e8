"""A person's decisions about regions: retiring one, and choosing the one that answers for an object."""

import re
from collections.abc import Iterable

from osmleads.terminal import one_line
from osmleads.workspace import Workspace
from sidecar.connection import Connection, scalar
from sidecar.errors import Refused, WrongCall
from sidecar.locks import recording_lock, region_lock

ObjectId = tuple[str, int]

_TYPES = {"n": "node", "w": "way", "r": "relation"}
_OBJECT = re.compile(
    r"(?:https?://(?:www\.)?(?:openstreetmap|osm)\.org/)?(node|way|relation|n|w|r)/?([0-9]{1,18})/?(?:[#?].*)?"
)


def parse_objects(texts: Iterable[str]) -> list[ObjectId]:
    """Objects as people write them (node/123, n123 or the URL), each once."""
    objects = []
    for text in texts:
        if not (match := _OBJECT.fullmatch(text.strip().lower())):
            raise WrongCall(
                f"{one_line(text)!r} is no object; write it as node/123, way/123 or relation/123."
            )
        objects.append((_TYPES[match[1][0]], int(match[2])))
    return list(dict.fromkeys(objects))


def person(by: str) -> str:
    if not by.strip():
        raise WrongCall("--by is blank; give the name of the person who decides.")
    return by.strip()


def is_retired(connection: Connection, region: str) -> bool:
    query = "select decision from ledger.region_decision where region_id = %s order by id desc limit 1"
    return bool(scalar(connection, query, [region]) == "retired")


def set_retired(
    workspace: Workspace, region: str, *, retired: bool, by: str, reason: str | None = None
) -> bool:
    """Returns whether that changed anything."""
    by = person(by)
    with workspace.connect() as connection:
        # A region that has left the settings is still asked, and so must be able to retire.
        if not _was_loaded(connection, region):
            workspace.region(region)
        with region_lock(connection, region), recording_lock(connection):
            if is_retired(connection, region) == retired:
                return False
            connection.execute(
                "insert into ledger.region_decision (region_id, decision, decided_by, reason) "
                "values (%s, %s, %s, %s)",
                [region, "retired" if retired else "reinstated", by, reason],
            )
    return True


def assign_objects(
    workspace: Workspace, objects: list[ObjectId], region: str | None, *, by: str, reason: str | None = None
) -> int:
    """Makes `region` canonical for all the objects or none; None clears. Returns how many changed."""
    by = person(by)
    with workspace.connect() as connection, recording_lock(connection), connection.transaction():
        if region is not None:
            _check_can_answer(workspace, connection, region)
        return sum(_assign(connection, osm_object, region, by, reason) for osm_object in objects)


def _check_can_answer(workspace: Workspace, connection: Connection, region: str) -> None:
    workspace.region(region)
    if is_retired(connection, region):
        raise Refused(f"{region} is retired. Nothing was assigned; choose another region, or reinstate it.")
    if not _was_loaded(connection, region):
        raise Refused(
            f"{region} has no complete snapshot. Nothing was assigned; run `osmleads load osm {region}`."
        )


def _assign(
    connection: Connection, osm_object: ObjectId, region: str | None, by: str, reason: str | None
) -> bool:
    this_object = "where (osm_type, osm_id) = (%s, %s)"
    if not scalar(connection, f"select exists (select from raw.osm_object {this_object})", osm_object):
        raise WrongCall(
            f"No region has seen {osm_object[0]}/{osm_object[1]}. Nothing was changed; check the id."
        )
    standing = f"select region_id from ledger.canonical_region {this_object} order by id desc limit 1"
    if scalar(connection, standing, osm_object) == region:
        return False
    connection.execute(
        "insert into ledger.canonical_region (osm_type, osm_id, region_id, decided_by, reason) "
        "values (%s, %s, %s, %s, %s)",
        [*osm_object, region, by, reason],
    )
    return True


def _was_loaded(connection: Connection, region: str) -> bool:
    query = "select exists (select from ledger.source_snapshot where region_id = %s and is_in_sequence)"
    return bool(scalar(connection, query, [region]))
