"""The write journal: what is still to do, what is about to be sent, and what became of it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from psycopg.types.json import Jsonb

from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import WrongCall
from osmleads_core.sidecar.locks import recording_lock
from osmleads_core.statements import statement
from osmleads_writer.ports import Pace

# An attempt that was given up after doubt. It may yet land, so it is looked for before every other one.
NOT_WRITTEN = "not_written"
# Where regions overlap, an approval is carried to the other plan. The first of them to be applied uses it up.
WRITTEN_BY_OTHER_PLAN = "written_by_other_plan"
MAX_PLAN_AGE = timedelta(days=14)


class ApprovalWithdrawn(Exception):
    """An action lost its approval or its grounds between check and intent. Nothing of its batch was sent."""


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


_IS_TO_DO = f"""
decision = 'approved' and coalesce(outcome, '') not in ('applied', 'outdated')
    and outcome_reason is distinct from '{WRITTEN_BY_OTHER_PLAN}'
"""
_ANY_WITHDRAWN = """
select bool_or(
    decision is distinct from 'approved'
    or exists (select from ledger.outdated_action where action_id = state.action_id)
) from ledger.action_state as state where action_id = any(%s)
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
        """A plan with nothing left but skipped actions waits for its successor.

        A retired region's plan has none, so it is left out once it is too old to be applied anyway.
        Plans that a person decided come before those that only inherited approvals.
        """
        rows = self._run("plans_with_work", max_age=MAX_PLAN_AGE)
        return [self.plan(row["id"]) for row in rows]

    def skip_written_by_other_plan(self, plan: Plan) -> None:
        """Closes the actions whose carried approval another plan has used up."""
        self._run("skip_written_by_other_plan", plan=plan.id, reason=WRITTEN_BY_OTHER_PLAN)

    def progress(self, plan: Plan) -> Row:
        [counts] = self.connection.execute(
            f"""
            select
                count(*) filter (where outcome = 'applied') as applied,
                count(*) filter (where {_IS_TO_DO}) as to_do,
                count(*) filter (where decision is null and outcome is distinct from 'outdated') as undecided,
                count(*) filter (where decision = 'approved' and outcome = 'outdated') as outdated
            from ledger.action_state where plan_id = %s
            """,
            [plan.id],
        )
        return counts

    def to_do(self, plan: Plan, kind: str) -> list[int]:
        ids: list[int] | None = scalar(
            self.connection,
            f"""
            select array_agg(action_id order by action_id) from ledger.action_state
            where plan_id = %s and kind = %s and {_IS_TO_DO}
            """,
            [plan.id, kind],
        )
        return ids or []

    def approved(self, ids: Sequence[int]) -> list[Action]:
        """Asked for each attempt, since a person can take an approval back while a plan is applied."""
        rows = self._run("approved_actions", ids=list(ids), not_written=NOT_WRITTEN)
        return [Action(**row) for row in rows]

    def open_intents(self) -> Iterator[list[Action]]:
        """By plan and kind."""
        for group in self._run("open_intents"):
            rows = self._run("actions_by_id", ids=group["ids"], not_written=NOT_WRITTEN)
            yield [Action(**row) for row in rows]

    def add(self, event: str, findings: Sequence[Finding]) -> None:
        """An intent and a rejection take turns, so either the write is not sent or the person is told."""
        if event != "intent":
            self._insert(event, findings)
            return
        with recording_lock(self.connection):
            if scalar(self.connection, _ANY_WITHDRAWN, [[found.action.id for found in findings]]):
                raise ApprovalWithdrawn
            self._insert(event, findings)

    def _insert(self, event: str, findings: Sequence[Finding]) -> None:
        reasons = {str(found.action.id): found.reason for found in findings}
        self._run("add_to_journal", batch=as_batch(findings), event=event, reasons=Jsonb(reasons))

    def _run(self, name: str, **parameters: object) -> list[Row]:
        cursor = self.connection.execute(statement(__file__, name), parameters)
        return cursor.fetchall() if cursor.description else []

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
        rows = self._run("sent_twice", plan=plan.id, not_written=NOT_WRITTEN)
        leads = [(row.pop("lead"), row) for row in rows]
        return [(Action(**row), lead) for lead, row in leads]
