"""An operator's month, with the functions that the commands call."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from osmleads.config.workspace import Workspace
from osmleads.demo.businesses import names_alike
from osmleads.jobs.applying import apply_plan
from osmleads.jobs.loading_leads import load_noco
from osmleads.jobs.loading_osm import load_osm
from osmleads.planning import plan
from osmleads.planning.approving import approve
from osmleads.planning.resolving import accept_in_bulk, connect_for_deciding, replace, select_candidates
from osmleads_core.sidecar.errors import Failed
from osmleads_writer.guards import delete_limit

# The name under which the demo decides what a person would.
DECIDER = "demo"


@dataclass(frozen=True)
class Month:
    date: str
    # None when the extract was partial, and so counted for nothing.
    summary: dict[str, Any] | None = None
    deletes_over_limit: int = 0


def run_month(workspace: Workspace, region: str, extract: Path) -> Month:
    """Loads, plans, approves and applies. Deletes beyond the limit stay undecided."""
    load_noco(workspace)
    loaded = load_osm(workspace, region, file=extract)
    date = f"{loaded.data_time:%Y-%m-%d}"
    if loaded.completeness_status != "complete":
        return Month(date)
    summary = plan(workspace, region)
    deletes = summary["actions"]["delete"]
    over_limit = deletes if deletes > delete_limit(summary["mapped_leads"]) else 0
    kinds = ["create", "refresh"] if over_limit else ["create", "refresh", "delete"]
    with workspace.connect() as connection:
        approved = approve(connection, summary["plan_id"], DECIDER, kinds=kinds)["approved"]
    if approved:
        _apply(workspace, summary["plan_id"])
    return Month(date, summary, over_limit)


def accept_suggested_remaps(workspace: Workspace, region: str) -> None:
    with connect_for_deciding(workspace) as connection:
        accept_in_bulk(
            connection, DECIDER, select_candidates(connection, "remap", suggested=True, region=region)
        )


def replace_old_tenants(workspace: Workspace) -> None:
    """Answers "a new tenant" where an object has a name that is unlike its lead's."""
    with connect_for_deciding(workspace) as connection:
        renamed = connection.execute(
            """
            select id, evidence_json #>> '{lead,name}' as old_name, evidence_json #>> '{object,name}' as new_name
            from ledger.adoption_candidate join ledger.open_candidate on candidate_id = id
            where kind = 'reused_id' and review_outcome is null
            """
        ).fetchall()
        if ids := [
            row["id"] for row in renamed if not names_alike(row["old_name"] or "", row["new_name"] or "")
        ]:
            replace(connection, DECIDER, ids)


def _apply(workspace: Workspace, plan_id: int) -> None:
    """A skipped action is the writer's caution, and the next plan has it again. Worse ends the demo."""
    result = apply_plan(workspace, plan_id)
    troubles = [*result.refused.values(), result.stopped, *(note.reason for note in result.failures.values())]
    if trouble := next(filter(None, troubles), None):
        raise Failed(f"The demo could not apply plan {plan_id} ({trouble.rstrip('.')}); run the demo again.")
