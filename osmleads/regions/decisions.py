"""A person's decisions about regions: retiring or renaming one, and choosing the one that answers for an object."""

import re
from collections.abc import Iterable

from osmleads.config.workspace import Workspace
from osmleads.deciders import named_person
from osmleads.regions.renaming import is_retired as is_retired
from osmleads.regions.renaming import share_objects
from osmleads.terminal import one_line
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock, region_lock
from osmleads_loader.osm import snapshots, spans

ObjectId = tuple[str, int]

_TYPES = {"n": "node", "w": "way", "r": "relation"}
_OBJECT = re.compile(
    r"(?:https?://(?:www\.)?(?:openstreetmap|osm)\.org/)?(node|way|relation|n|w|r)/?([0-9]{1,18})/?(?:[#?].*)?"
)
_MOVE_ASSIGNMENTS = """
    insert into ledger.canonical_region (osm_type, osm_id, region_id, decided_by, reason)
    select osm_type, osm_id, %s, %s, %s
    from (
        select distinct on (osm_id, osm_type) * from ledger.canonical_region order by osm_id, osm_type, id desc
    ) as standing
    where region_id = %s
"""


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


def set_retired(
    workspace: Workspace, region: str, *, retired: bool, by: str, reason: str | None = None
) -> bool:
    """Returns whether that changed anything."""
    by = named_person(by)
    with workspace.connect() as connection:
        # A region that has left the settings is still asked, and so must be able to retire.
        if not _was_loaded(connection, region):
            workspace.region(region)
        with region_lock(connection, region), recording_lock(connection):
            return _set_retired(connection, region, retired, by, reason)


def rename_region(workspace: Workspace, old: str, new: str, *, by: str, reason: str | None = None) -> int:
    """Retires `old`, and lets `new` answer for all that only `old` saw. Returns how many objects that is."""
    by, reason = named_person(by), "; ".join(filter(None, [f"Renamed to {new}", reason]))
    if old == new:
        raise WrongCall("The old and the new name are the same; give the old name first, then the new one.")
    with workspace.connect() as connection, region_lock(connection, old), region_lock(connection, new):
        if (last := snapshots.newest(connection, old)) is None:
            raise WrongCall(
                f"{old} has no complete snapshot, so there is nothing to carry on; check the name."
            )
        _check_can_answer(workspace, connection, new)
        if old in workspace.settings.regions and not is_retired(connection, old):
            raise Refused(
                f"{old} is still in use. Nothing was changed; take [regions.{old}] out of the settings first."
            )
        if (newest := snapshots.newest(connection, new)) and newest.data_time < last.data_time:
            raise Refused(
                f"{new} has older data than {old}. Nothing was changed; run `osmleads load osm {new}`."
            )
        if not share_objects(connection, old, new):
            raise Refused(f"{old} and {new} have no object in common. Nothing was changed; check the names.")
        with recording_lock(connection), spans.merging(connection):
            _set_retired(connection, old, True, by, reason)
            connection.execute(_MOVE_ASSIGNMENTS, [new, by, reason, old])
            return spans.carry_on(connection, last, new)


def assign_objects(
    workspace: Workspace, objects: list[ObjectId], region: str | None, *, by: str, reason: str | None = None
) -> int:
    """Makes `region` canonical for all the objects or none; None clears. Returns how many changed."""
    by = named_person(by)
    with workspace.connect() as connection, recording_lock(connection), connection.transaction():
        if region is not None:
            _check_can_answer(workspace, connection, region)
        return sum(_assign(connection, osm_object, region, by, reason) for osm_object in objects)


def _set_retired(connection: Connection, region: str, retired: bool, by: str, reason: str | None) -> bool:
    if is_retired(connection, region) == retired:
        return False
    connection.execute(
        "insert into ledger.region_decision (region_id, decision, decided_by, reason) values (%s, %s, %s, %s)",
        [region, "retired" if retired else "reinstated", by, reason],
    )
    return True


def _check_can_answer(workspace: Workspace, connection: Connection, region: str) -> None:
    workspace.region(region)
    if is_retired(connection, region):
        raise Refused(f"{region} is retired. Nothing was changed; choose another region, or reinstate it.")
    if not _was_loaded(connection, region):
        raise Refused(
            f"{region} has no complete snapshot. Nothing was changed; run `osmleads load osm {region}`."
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
