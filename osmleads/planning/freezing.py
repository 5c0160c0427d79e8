"""Freezes actions as a plan under a hash, with the approvals that earlier plans and standing approvals give it."""

import uuid
from collections.abc import Mapping
from typing import Any

from psycopg.types.json import Jsonb

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.dbt.shared_build import newest_lead_snapshot
from osmleads.planning.approving import carry_approvals
from osmleads.planning.summary import empty_summary
from osmleads.standing.covering import cover_plan
from osmleads.version import CODE_VERSION
from osmleads_core.ownership import owned_by
from osmleads_core.sidecar.connection import ANALYZED_FROM, Connection, scalar
from osmleads_core.statements import statement

# They say which run and query wrote a lead, and when: alike for many actions of a plan, and new in the next.
_SHARED_FIELDS = list(owned_by("ride_along", "bookkeeping"))


def freeze_plan(
    connection: Connection,
    workspace: Workspace,
    *,
    region: str,
    kind: str,
    actions_query: str,
    params: Mapping[str, Any] | None = None,
    run_id: str | None = None,
    summary: Mapping[str, Any] | None = None,
    undoes_plan_id: int | None = None,
    puts_back: bool = False,
) -> dict[str, Any]:
    """Runs inside the caller's transaction, under the recording lock, and returns the plan's summary.

    The query gives `ledger.action`'s columns but `id` and `plan_id`, and may use named parameters.
    The shared dbt schema must be built. A plan that `puts_back` neither supersedes an undo nor gives way to one.
    """
    plan_id = scalar(connection, "select nextval('ledger.plan_id_seq')")
    run_id = run_id or str(uuid.uuid4())
    _store_actions(connection, plan_id, run_id, actions_query, params or {})
    carried = carry_approvals(
        connection, "select id from ledger.action where plan_id = %(id)s", {"id": plan_id}
    )
    actions_hash = scalar(connection, "select ledger.actions_hash(%s)", [plan_id])
    counts = connection.execute(
        "select kind, count(*) from ledger.action where plan_id = %s group by 1", [plan_id]
    )
    result = dict(summary or empty_summary(connection, region, kind) | {"report_hash": actions_hash})
    result["actions"] = result["actions"] | {row["kind"]: row["count"] for row in counts}
    result |= {"plan_id": plan_id, "approvals_carried": carried, "undoes_plan_id": undoes_plan_id}
    if puts_back:
        result["puts_back"] = True
    if kind == "sync":
        result["standing"] = cover_plan(connection, plan_id, region, result["snapshot_id"])
    row = {
        "id": plan_id,
        "region_id": region,
        "kind": kind,
        "noco_table_id": workspace.settings.noco.table_id,
        "run_id": run_id,
        "code_version": CODE_VERSION,
        "rules_hash": workspace.rules.hash,
        "actions_hash": actions_hash,
        "report_hash": result["report_hash"],
        "source_snapshot_id": result["snapshot_id"],
        "lead_snapshot_id": newest_lead_snapshot(connection),
        "mapped_leads": result["mapped_leads"],
        "summary_json": Jsonb(result),
        "undoes_plan_id": undoes_plan_id,
    }
    connection.execute(
        f"insert into ledger.plan ({', '.join(row)}) values ({', '.join(f'%({name})s' for name in row)})", row
    )
    connection.execute(
        """
        update ledger.plan set superseded_by_plan_id = %(id)s
        where id < %(id)s and region_id = %(region_id)s and kind = %(kind)s and superseded_by_plan_id is null
            and undoes_plan_id is not distinct from %(undoes_plan_id)s
            and not %(puts_back)s and not summary_json ? 'puts_back'
        """,
        row | {"puts_back": puts_back},
    )
    if result["suspicious"]:
        connection.execute(statement(__file__, "lapse_unsuspecting"), {})
    return result


def _store_actions(
    connection: Connection, plan_id: int, run_id: str, query: str, params: Mapping[str, Any]
) -> None:
    split = statement(__file__, "split_actions", shared=SHARED_SCHEMA)
    connection.execute(
        f"create temporary table parts as with planned as ({query})\n{split}",
        {**params, "frozen_run_id": run_id, "frozen_shared_fields": _SHARED_FIELDS},
    )
    inserted = connection.execute(statement(__file__, "insert_actions"), {"plan_id": plan_id}).rowcount
    connection.execute("drop table parts")
    if inserted > ANALYZED_FROM:
        connection.execute(
            "analyze ledger.plan_action, ledger.action_context, "
            "ledger.action_content (id, kind, noco_record_id, osm_type, osm_id, fingerprint)"
        )
