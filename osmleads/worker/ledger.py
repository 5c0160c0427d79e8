"""What the worker needs to know of the ledger. It only reads, so an empty sidecar stays empty for a restore."""

from dataclasses import dataclass
from datetime import timedelta

from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.locks import anything_is_locked

# An approval that a new plan carries over has a new id and its old time.
_LATEST = """
select
    (select coalesce(max(id), 0) from ledger.plan) as last_plan,
    (select coalesce(max(id), 0) from ledger.action_decision) as last_decision,
    (select now() - max(decided_at) from ledger.action_decision where id > %s) as quiet_for,
    exists (select from ledger.action_decision where decision = 'approved') as has_approvals
"""


@dataclass(frozen=True)
class Ledger:
    is_busy: bool
    last_plan: int = 0
    last_decision: int = 0
    quiet_for: timedelta | None = None
    """Since the newest of the decisions that no apply has seen."""
    has_approvals: bool = False


def read_ledger(connection: Connection, applied_until: int) -> Ledger:
    is_migrated = scalar(connection, "select to_regclass('ledger.action_decision')")
    latest = connection.execute(_LATEST, [applied_until]).fetchall()[0] if is_migrated else {}
    return Ledger(anything_is_locked(connection), **latest)
