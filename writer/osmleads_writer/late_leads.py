"""Leads that a plan could not know: added, changed or deleted by us since its snapshot.

They are kept in a temporary table with their keys, so no batch has to search the lead table.
"""

import itertools
import time
from collections.abc import Iterable

from psycopg.types.json import Jsonb

from osmleads_core.sidecar.connection import Row
from osmleads_core.sidecar.errors import Refused
from osmleads_core.statements import statement
from osmleads_writer.journal import Plan
from osmleads_writer.writes import ApplyContext

RESCAN_SECONDS = 60
# An id is drawn before its row is committed, so a row can appear behind a higher one.
_WATCHED_GAPS = 1000

_TABLE = """
drop table if exists pg_temp.late_lead;
create temporary table late_lead (noco_record_id bigint, reason text, keys jsonb, blocks text[],
    primary key (noco_record_id, reason));
create index on late_lead using gin (blocks) with (fastupdate = off)
"""


class LateLeads:
    def __init__(self, context: ApplyContext, plan: Plan) -> None:
        self.context = context
        # A lead may return only if nothing has taken its place since it was last known to be alone.
        origin = context.journal.plan(plan.undoes_plan_id) if plan.undoes_plan_id else plan
        snapshot = context.connection.execute(
            "select max_record_id from raw.lead_snapshot where id = %s", [origin.lead_snapshot_id]
        ).fetchone()
        if snapshot is None:
            raise Refused(
                f"The lead snapshot of plan {origin.id} is gone, so no lead can be added; plan again."
            )
        self.highest_id: int = snapshot["max_record_id"]
        self._snapshot_id = origin.lead_snapshot_id
        self._next_scan = 0.0
        self._gaps: list[int] = []
        self._own_ids: set[int] = set()
        self._own_plans = [plan.id, origin.id]
        context.live.forget_changes()
        context.connection.execute(_TABLE)
        context.connection.execute(
            statement(__file__, "add_late_tombstones"), {"since": origin.created_at, "run_id": origin.run_id}
        )

    def catch_up(self) -> None:
        live = self.context.live
        if time.monotonic() >= self._next_scan:
            self._add(live.changed_since_snapshot(self._snapshot_id))
            self._next_scan = time.monotonic() + RESCAN_SECONDS
        if self._gaps:
            late = live.records(self._gaps)
            self._gaps = [record_id for record_id in self._gaps if record_id not in late]
            self._add(late.values())
        self._add(self._follow(live.added_since(self.highest_id)))

    def skip_own_rows(self, own_ids: Iterable[int]) -> None:
        """Spares the next batch from reading this one's rows again."""
        for record_id in sorted(own_ids):
            self._own_ids.add(record_id)
            if record_id == self.highest_id + 1:
                self.highest_id = record_id

    def _follow(self, rows: Iterable[Row]) -> Iterable[Row]:
        for row in rows:
            self._gaps += range(max(self.highest_id + 1, row["id"] - _WATCHED_GAPS), row["id"])
            del self._gaps[:-_WATCHED_GAPS]
            self.highest_id = max(self.highest_id, row["id"])
            yield row

    def _add(self, rows: Iterable[Row]) -> None:
        others = (row for row in rows if row["id"] not in self._own_ids)
        while page := list(itertools.islice(others, 1000)):
            known = {"snapshot": self._snapshot_id, "own_plans": self._own_plans}
            self.context.connection.execute(
                statement(__file__, "add_late_leads"), {"rows": Jsonb(page), **known}
            )
