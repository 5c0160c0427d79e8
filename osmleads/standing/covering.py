"""Gives a plan's actions the standing approvals that cover them."""

from collections.abc import Mapping
from typing import Any

from osmleads.terminal import counted
from osmleads_core.sidecar.connection import ANALYZED_FROM, Connection, Row, scalar
from osmleads_core.statements import statement
from osmleads_writer.journal import MAX_PLAN_AGE


def no_cover() -> Row:
    return {"approved": 0, "beyond_cap": [], "in_new_region": 0, "suspended": 0}


def cover_plan(connection: Connection, plan_id: int, region: str, snapshot_id: str | None) -> Row:
    """Runs under the recording lock. Returns how many it `approved`, and why others wait."""
    if not scalar(connection, "select exists (select from ledger.standing_approval_in_force)"):
        return no_cover()
    values = {"plan_id": plan_id, "region": region, "snapshot_id": snapshot_id}
    [cover] = connection.execute(statement(__file__, "cover_plan"), values, prepare=False)
    if cover["approved"] > ANALYZED_FROM:
        connection.execute("analyze ledger.action_decision")
    return cover


def cover_again(connection: Connection, patterns: list[str], *, lapsed_too: bool = False) -> None:
    """After a rejection of these patterns has come; or, with `lapsed_too`, after a decision has gone."""
    values = {"patterns": patterns, "lapsed_too": lapsed_too, "max_age": MAX_PLAN_AGE}
    plans = (
        connection.execute(statement(__file__, "plans_under_approval"), values).fetchall() if patterns else []
    )
    for plan in plans:
        cover_plan(connection, plan["id"], plan["region_id"], plan["source_snapshot_id"])


def describe_cover(cover: Mapping[str, Any]) -> list[str]:
    remarks = {
        "approved": "approved in advance",
        "suspended": "left to a person, since one like them was rejected and no new data has come",
        "in_new_region": "left to a person, since nobody has approved anything in this new region yet",
    }
    return [
        f"{counted(cover[name], 'action')} {text}" for name, text in remarks.items() if cover.get(name)
    ] + [
        f"{each['actions']:,} actions pass the cap of {each['cap']:,} of standing approval {each['approval_id']}, "
        "so the plan waits for a person"
        for each in cover["beyond_cap"]
    ]
