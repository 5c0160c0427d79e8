"""Regions that are out of use, and the leads that they leave without a region."""

from osmleads.config.workspace import Workspace
from osmleads.terminal import counted
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.statements import statement


def is_retired(connection: Connection, region: str) -> bool:
    query = "select exists (select from ledger.retired_region where region_id = %s)"
    return bool(scalar(connection, query, [region]))


def leads_left_behind(workspace: Workspace, connection: Connection, region: str) -> list[Row]:
    """For each former region that this one may continue: its mapped leads that no region in use has seen."""
    loaded = connection.execute("select distinct region_id from ledger.source_snapshot where is_in_sequence")
    former = [
        name
        for name in [row["region_id"] for row in loaded]
        if name not in workspace.settings.regions or is_retired(connection, name)
    ]
    rows = (
        connection.execute(statement(__file__, "leads_left_behind"), {"former": former}).fetchall()
        if former
        else []
    )
    return [
        row | {"message": _message(row, region)}
        for row in rows
        if share_objects(connection, row["region"], region)
    ]


def share_objects(connection: Connection, one: str, other: str) -> bool:
    query = """
        select exists (
            select from raw.osm_object as one inner join raw.osm_object as other using (osm_type, osm_id)
            where one.region_id = %s and other.region_id = %s
        )
    """
    return bool(scalar(connection, query, [one, other]))


def _message(row: Row, region: str) -> str:
    return (
        f"No plan covers {counted(row['leads'], 'lead')} of {row['region']}, which is retired or not in the "
        f"settings. If {region} is its new name, run `osmleads region rename {row['region']} {region} --by NAME`."
    )
