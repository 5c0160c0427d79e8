"""Gives a plan's actions the standing approvals that cover them."""

from collections.abc import Mapping
from typing import Any

from osmleads.terminal import counted
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.statements import statement


def cover_plan(connection: Connection, plan_id: int, region: str) -> Row:
    """Runs under the recording lock. Returns how many it `approved`, and the approvals that are `beyond_cap`."""
    if not scalar(connection, "select exists (select from ledger.standing_approval_in_force)"):
        return {"approved": 0, "beyond_cap": []}
    values = {"plan_id": plan_id, "region": region}
    [cover] = connection.execute(statement(__file__, "cover_plan"), values, prepare=False)
    return cover


def describe_cover(cover: Mapping[str, Any]) -> list[str]:
    if cover["approved"]:
        return [f"{counted(cover['approved'], 'action')} approved in advance"]
    return [
        f"{each['actions']:,} actions pass the cap of {each['cap']:,} of standing approval {each['approval_id']}, "
        "so the plan waits for a person"
        for each in cover["beyond_cap"]
    ]
