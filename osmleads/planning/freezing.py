"""Freezes actions as a plan under a hash, and carries earlier approvals of the same actions over."""

import uuid
from collections.abc import Mapping
from typing import Any

from psycopg.types.json import Jsonb

from osmleads.planning.summary import empty_summary
from osmleads.shared_build import newest_lead_snapshot
from osmleads.version import CODE_VERSION
from osmleads.workspace import Workspace
from sidecar.connection import Connection, scalar

_INSERT_ACTIONS = """
    insert into ledger.action (
        plan_id, kind, noco_record_id, osm_type, osm_id, values_before, values_after, reasons, evidence_json,
        fingerprint, undoes_action_id
    )
    select
        %(frozen_plan_id)s, kind, noco_record_id, osm_type, osm_id, values_before,
        case kind
            when 'create' then values_after || jsonb_build_object('job_id', %(frozen_run_id)s::text)
            else values_after
        end,
        reasons, evidence_json, fingerprint, undoes_action_id
    from ({query}) as planned
    order by array_position(array['delete', 'restore', 'refresh', 'create'], kind), noco_record_id, osm_type, osm_id
"""

# An approval is used up once its action is applied, and counts only for the action as the person saw it.
_CARRY_APPROVALS = """
    insert into ledger.action_decision (
        action_id, decision, decided_by, decided_at, action_hash, carried_from_decision_id
    )
    select action.id, 'approved', last.decided_by, last.decided_at, ledger.action_hash(action), last.id
    from ledger.action
    cross join lateral (
        select decision.*, earlier
        from ledger.action as earlier
        join ledger.action_decision as decision on decision.action_id = earlier.id
        where earlier.fingerprint = action.fingerprint
        order by decision.id desc limit 1
    ) as last
    where action.plan_id = %s and last.decision = 'approved' and last.action_hash = ledger.action_hash(last.earlier)
        and not exists (select from ledger.write_journal where action_id = last.action_id and event = 'applied')
"""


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
) -> dict[str, Any]:
    """Runs inside the caller's transaction, under the recording lock, and returns the plan's summary.

    The query gives `ledger.action`'s columns but `id` and `plan_id`, and may use named parameters.
    """
    plan_id = scalar(connection, "select nextval('ledger.plan_id_seq')")
    run_id = run_id or str(uuid.uuid4())
    inserted = connection.execute(
        _INSERT_ACTIONS.format(query=actions_query),
        {**(params or {}), "frozen_plan_id": plan_id, "frozen_run_id": run_id},
    ).rowcount
    if inserted > 10_000:
        connection.execute("analyze ledger.action")
    carried = connection.execute(_CARRY_APPROVALS, [plan_id]).rowcount
    actions_hash = scalar(connection, "select ledger.actions_hash(%s)", [plan_id])
    counts = connection.execute(
        "select kind, count(*) from ledger.action where plan_id = %s group by 1", [plan_id]
    )
    result = dict(summary or empty_summary(connection, region, kind) | {"report_hash": actions_hash})
    result["actions"] = result["actions"] | {row["kind"]: row["count"] for row in counts}
    result |= {"plan_id": plan_id, "approvals_carried": carried, "undoes_plan_id": undoes_plan_id}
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
        """,
        row,
    )
    return result
