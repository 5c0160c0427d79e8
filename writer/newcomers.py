"""Leads that a plan could not know: added, changed or deleted by us since its snapshot.

They are kept in a temporary table with their keys, so no batch has to search the lead table.
"""

import itertools
import time
from collections.abc import Iterable

from psycopg.types.json import Jsonb

from sidecar.connection import Row
from sidecar.errors import Refused
from writer.journal import Plan
from writer.writes import Desk

RESCAN_SECONDS = 60
# An id is drawn before its row is committed, so a row can appear behind a higher one.
_WATCHED_GAPS = 1000

_TABLE = """
drop table if exists pg_temp.newcomer;
create temporary table newcomer (noco_record_id bigint, reason text, keys jsonb, blocks text[],
    primary key (noco_record_id, reason));
create index on newcomer using gin (blocks) with (fastupdate = off)
"""
_ADD_TOMBSTONES = """
insert into newcomer
select distinct on (previous_noco_record_id) previous_noco_record_id, 'tombstoned', keys, lookup_keys(keys)
from ledger.osm_lead_tombstone as tombstone
join ledger.noco_lead_mapping as mapping
    on mapping.noco_record_id = previous_noco_record_id and ended_reason = 'deleted'
cross join lateral (
    select normalized_business_identity || jsonb_build_object('osm_ref', osm_type || '/' || osm_id) as keys
) as identity
where superseded_at is null and deleted_at > %(since)s and deleted_by_service_run_id <> %(run_id)s
order by previous_noco_record_id, mapping.id desc
"""
_COMPARED = "name, website, phone, address, city, postcode, osm_type, osm_id, osm_url"
_ADD_ROWS = f"""
with keyed as materialized (
    select live.id, lead_keys(to_jsonb(live)) || coalesce((
        -- Another region's plan knows where its lead lies, which the row does not say.
        select jsonb_build_object(
            'lat', evidence_json #> '{{keys,lat}}', 'lon', evidence_json #> '{{keys,lon}}'
        )
        from ledger.write_journal join ledger.action on action.id = action_id
        where write_journal.noco_record_id = live.id and event = 'applied' and kind = 'create' limit 1
    ), '{{}}') as keys
    from jsonb_populate_recordset(null::raw.lead, %(rows)s) as live
    where not exists (
        select from raw.lead
        where id = live.id and loaded_in <= %(snapshot)s
            and ({_COMPARED}) is not distinct from (live.{_COMPARED.replace(", ", ", live.")})
    ) and not exists (
        select from ledger.write_journal join ledger.action on action.id = action_id
        where write_journal.noco_record_id = live.id and event = 'applied' and plan_id = any(%(own_plans)s)
    )
)
insert into newcomer select id, 'duplicate', keys, lookup_keys(keys) from keyed
on conflict (noco_record_id, reason) do update set keys = excluded.keys, blocks = excluded.blocks
"""


class Newcomers:
    def __init__(self, desk: Desk, plan: Plan) -> None:
        self.desk = desk
        # A lead may return only if nothing has taken its place since it was last known to be alone.
        origin = desk.journal.plan(plan.undoes_plan_id) if plan.undoes_plan_id else plan
        snapshot = desk.connection.execute(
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
        desk.live.forget_changes()
        desk.connection.execute(_TABLE)
        desk.connection.execute(_ADD_TOMBSTONES, {"since": origin.created_at, "run_id": origin.run_id})

    def catch_up(self) -> None:
        live = self.desk.live
        if time.monotonic() >= self._next_scan:
            self._add(live.changed_since_snapshot(self._snapshot_id))
            self._next_scan = time.monotonic() + RESCAN_SECONDS
        if self._gaps:
            late = live.records(self._gaps)
            self._gaps = [record_id for record_id in self._gaps if record_id not in late]
            self._add(late.values())
        self._add(self._follow(live.added_since(self.highest_id)))

    def pass_over(self, own_ids: Iterable[int]) -> None:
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
            self.desk.connection.execute(_ADD_ROWS, {"rows": Jsonb(page), **known})
