"""The write journal: what is still to do, what is about to be sent, and what became of it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from psycopg.types.json import Jsonb

from sidecar.connection import Connection, Row, scalar
from sidecar.errors import WrongCall
from writer.ports import Pace

# An attempt that was given up after doubt. It may yet land, so it is looked for before every other one.
NOT_WRITTEN = "not_written"


@dataclass(frozen=True)
class Plan:
    id: int
    kind: str
    region_id: str
    noco_table_id: str
    run_id: str
    created_at: datetime
    rules_hash: str
    lead_snapshot_id: int | None
    undoes_plan_id: int | None


@dataclass(frozen=True)
class Action:
    id: int
    plan_id: int
    kind: str
    noco_record_id: int | None
    values: dict[str, Any]
    was_in_doubt: bool

    @property
    def lead(self) -> int:
        if self.noco_record_id is None:
            raise ValueError("A create has no lead yet")
        return self.noco_record_id


@dataclass(frozen=True)
class Finding:
    """An action with its live row and, if something stands in its way, the reason."""

    action: Action
    row: Row | None = None
    reason: str | None = None
    detail: Mapping[str, Any] = field(default_factory=dict)


# Opens a query on `as_batch(findings)`: each action's columns, its live `record` and its `detail`.
BATCH = """
with batch as materialized (
    select action.*, given.detail, (given.row ->> 'id')::bigint as row_id,
        given.row as record
    from jsonb_to_recordset(%(batch)s::jsonb) as given (action_id bigint, row jsonb, detail jsonb)
    join ledger.action on action.id = given.action_id
)
"""

_ACTIONS = f"""
select action.id, action.plan_id, action.kind, action.noco_record_id, action.values_after as values,
    exists (
        select from ledger.write_journal where action_id = action.id and reason = '{NOT_WRITTEN}'
    ) as was_in_doubt
from ledger.action
"""
_LAST_INTENT = """
cross join lateral (
    select * from ledger.write_journal where action_id = batch.id and event = 'intent'
    order by id desc limit 1
) as intent
"""
# As BATCH, with the row and the detail that were journalled before the write.
SENT_BATCH = f"""{BATCH}, sent as materialized (
    select batch.*, intent.record_json as checked, intent.detail_json as intent from batch {_LAST_INTENT}
)
"""


def as_batch(findings: Sequence[Finding]) -> str:
    return json.dumps([{"action_id": f.action.id, "row": f.row, "detail": f.detail} for f in findings])


class Journal:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def plan(self, plan_id: int) -> Plan:
        query = f"select {', '.join(Plan.__annotations__)} from ledger.plan where id = %s"
        if row := self.connection.execute(query, [plan_id]).fetchone():
            return Plan(**row)
        raise WrongCall(f"There is no plan {plan_id}; `osmleads status` shows each region's newest.")

    def plans_with_work(self) -> list[Plan]:
        """A plan with nothing left but skipped actions waits for its successor."""
        rows = self.connection.execute("""
            select id from ledger.plan
            where superseded_by_plan_id is null and exists (
                select from ledger.action_state
                where plan_id = plan.id and decision = 'approved'
                    and coalesce(outcome, 'failed') in ('failed', 'intent')
            )
            order by id
        """)
        return [self.plan(row["id"]) for row in rows.fetchall()]

    def progress(self, plan: Plan) -> Row:
        [counts] = self.connection.execute(
            """
            select
                count(*) filter (where outcome = 'applied') as applied,
                count(*) filter (where decision = 'approved' and outcome is distinct from 'applied') as to_do,
                count(*) filter (where decision is null) as undecided
            from ledger.action_state where plan_id = %s
            """,
            [plan.id],
        )
        return counts

    def to_do(self, plan: Plan, kind: str) -> list[int]:
        ids: list[int] | None = scalar(
            self.connection,
            """
            select array_agg(action_id order by action_id) from ledger.action_state
            where plan_id = %s and kind = %s and decision = 'approved' and outcome is distinct from 'applied'
            """,
            [plan.id, kind],
        )
        return ids or []

    def approved(self, ids: Sequence[int]) -> list[Action]:
        """Asked for each attempt, since a person can take an approval back while a plan is applied."""
        rows = self.connection.execute(
            f"""{_ACTIONS}
            where id = any(%s) and (
                select decision = 'approved' and action_hash = ledger.action_hash(action)
                from ledger.action_decision where action_id = action.id order by id desc limit 1
            ) and not exists (
                select from ledger.write_journal where action_id = action.id and event = 'applied'
            )
            order by id
            """,
            [list(ids)],
        )
        return [Action(**row) for row in rows]

    def open_intents(self) -> Iterator[list[Action]]:
        """By plan and kind."""
        groups = self.connection.execute("""
            select array_agg(action.id) as ids
            from (
                select max(id) as id from ledger.write_journal group by action_id
                having max(id) = max(id) filter (where event = 'intent')
            ) as last_rows
            join ledger.write_journal using (id)
            join ledger.action on action.id = write_journal.action_id
            group by action.plan_id, action.kind order by action.plan_id, action.kind
        """).fetchall()
        for group in groups:
            rows = self.connection.execute(f"{_ACTIONS} where id = any(%s) order by id", [group["ids"]])
            yield [Action(**row) for row in rows]

    def add(self, event: str, findings: Sequence[Finding]) -> None:
        """A skip that is already the action's state is not said again."""
        reasons = {str(found.action.id): found.reason for found in findings}
        self.connection.execute(
            f"""{BATCH}
            insert into ledger.write_journal
                (action_id, event, noco_record_id, reason, record_json, detail_json)
            select id, %(event)s, coalesce(row_id, noco_record_id), %(reasons)s ->> id::text, record, detail
            from batch
            where %(event)s <> 'skipped' or not exists (
                select from ledger.action_state
                where action_id = batch.id and outcome = 'skipped'
                    and outcome_reason = %(reasons)s ->> batch.id::text
            )
            order by id
            """,
            {"batch": as_batch(findings), "event": event, "reasons": Jsonb(reasons)},
        )

    def seconds_to_settle(self, actions: Sequence[Action], pace: Pace) -> float:
        """The answer was lost by now, and no later than one time-out after the intent."""
        age = scalar(
            self.connection,
            """
            select extract(epoch from clock_timestamp() - max(recorded_at))::float8
            from ledger.write_journal where action_id = any(%s) and event = 'intent'
            """,
            [[action.id for action in actions]],
        )
        return max(0.0, pace.settle_seconds - max(0.0, float(age) - pace.timeout_seconds))

    def highest_id_before(self, actions: Sequence[Action]) -> int:
        """Any row that these actions added has a higher id, unless it took its old one back."""
        record_id: int = scalar(
            self.connection,
            """
            select min((detail_json ->> 'highest_id')::bigint)
            from ledger.write_journal where action_id = any(%s) and event = 'intent'
            """,
            [[action.id for action in actions]],
        )
        return record_id

    def sent_twice(self, plan: Plan) -> list[tuple[Action, int]]:
        """Rows that were added after an attempt had been given up, each with the lead that it became."""
        rows = self.connection.execute(
            f"""
            select actions.*, applied.noco_record_id as lead from ({_ACTIONS}) as actions
            join ledger.write_journal as applied
                on applied.action_id = actions.id and applied.event = 'applied'
            where plan_id = %s and kind in ('create', 'restore') and was_in_doubt
            """,
            [plan.id],
        )
        leads = [(row.pop("lead"), row) for row in rows]
        return [(Action(**row), lead) for lead, row in leads]
