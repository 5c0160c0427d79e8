"""A person's word that objects are gone, where the extracts alone leave it uncertain."""

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.dbt.shared_build import ensure_shared
from osmleads.deciders import named_person
from osmleads.regions.decisions import ObjectId
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Refused
from osmleads_core.sidecar.locks import recording_lock, region_lock
from osmleads_core.statements import statement

_IN_THE_CROWD = f"""
    select osm_type, osm_id
    from unnest(%s::text[], %s::bigint[], %s::float8[], %s::float8[]) as others (osm_type, osm_id, lat, lon)
    where {SHARED_SCHEMA}.distance_m(lat, lon, %s, %s) <= %s
"""
_RECORD = """
    insert into ledger.absence_confirmation (region_id, osm_type, osm_id, decision, last_seen_at, decided_by, reason)
    values (%(region)s, %(osm_type)s, %(osm_id)s, %(decision)s, %(last_seen_at)s, %(by)s, %(reason)s)
"""
# The writer asks the recorded presence, so a delete that is approved already stops at once.
_DOUBT_AGAIN = """
    update ledger.osm_source_presence set source_presence_state = 'missing', completeness_status = 'unknown'
    where (osm_type, osm_id) = (%(osm_type)s, %(osm_id)s)
        and source_presence_state = 'stale_confirmed' and extract_metadata_json ? 'confirmed_by'
"""


def uncertain_absences(workspace: Workspace, region: str) -> list[Row]:
    """The objects that wait for a confirmation or have one, as of the region's last plan."""
    workspace.region(region)
    with workspace.connect() as connection:
        return list(_uncertain(connection, region).values())


def confirm_gone(
    workspace: Workspace,
    region: str,
    objects: list[ObjectId] | None,
    *,
    by: str,
    reason: str | None = None,
    crowd_metres: int | None = None,
    clear: bool = False,
) -> tuple[list[ObjectId], int]:
    """Decides all the objects or none; None means all that are listed. Returns them, and how many changed."""
    by = named_person(by)
    workspace.region(region)
    with workspace.connect() as connection:
        if crowd_metres:
            ensure_shared(workspace, connection)
        with region_lock(connection, region), recording_lock(connection), connection.transaction():
            listed = _uncertain(connection, region)
            chosen = _choose(connection, region, listed, objects, crowd_metres)
            decision = {"decision": "withdrawn" if clear else "confirmed", "by": by, "reason": reason}
            changes = [
                listed[key] | decision | {"region": region}
                for key in chosen
                if bool(listed[key]["confirmed_by"]) == clear
            ]
            with connection.cursor() as cursor:
                cursor.executemany(_RECORD, changes)
                if clear:
                    cursor.executemany(_DOUBT_AGAIN, changes)
    return chosen, len(changes)


def _uncertain(connection: Connection, region: str) -> dict[ObjectId, Row]:
    if not scalar(
        connection, "select exists (select from ledger.osm_source_presence where region_id = %s)", [region]
    ):
        raise Refused(
            f"No plan has recorded what is missing in {region}; run `osmleads plan {region}` first."
        )
    rows = connection.execute(statement(__file__, "uncertain_absences"), {"region": region})
    return {(row["osm_type"], row["osm_id"]): row for row in rows}


def _choose(
    connection: Connection,
    region: str,
    listed: dict[ObjectId, Row],
    objects: list[ObjectId] | None,
    crowd_metres: int | None,
) -> list[ObjectId]:
    if objects is None:
        return list(listed)
    chosen = list(objects)
    for key in objects:
        if key not in listed:
            raise Refused(
                f"The last plan of {region} holds {key[0]}/{key[1]} neither for vanished_together nor for "
                f"no_position. Nothing was changed; `osmleads region uncertain {region}` lists what it holds."
            )
        if crowd_metres:
            chosen += _crowd(connection, listed[key], list(listed.values()), crowd_metres)
    return list(dict.fromkeys(chosen))


def _crowd(connection: Connection, centre: Row, listed: list[Row], metres: int) -> list[ObjectId]:
    wave = [row for row in listed if row["first_missing_snapshot_id"] == centre["first_missing_snapshot_id"]]
    columns = [[row[name] for row in wave] for name in ("osm_type", "osm_id", "lat", "lon")]
    rows = connection.execute(_IN_THE_CROWD, [*columns, centre["lat"], centre["lon"], metres])
    return [(row["osm_type"], row["osm_id"]) for row in rows]
