"""Creates and restores: writes that add a row, and so must never be sent twice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sidecar.connection import Row
from writer.api import Rejected
from writer.fields import request_row
from writer.journal import BATCH, Action, Finding, Plan
from writer.newcomers import Newcomers
from writer.ports import is_in_table
from writer.stopping import Stopped
from writer.writes import OUT_OF_STEP, Desk, Writes

_CHECK = """
with wanted as materialized (
    select id, noco_record_id, osm_type, osm_id, keys, lookup_keys(keys) as blocks,
        evidence_json -> 'is_chain' = 'true' as is_chain
    from ledger.action,
        jsonb_set(evidence_json -> 'keys', '{osm_ref}', to_jsonb(osm_type || '/' || osm_id)) as keys
    where id = any(%s)
),
compared as materialized (
    select wanted.id, newcomer.noco_record_id, newcomer.reason,
        rival_reason(wanted.keys, newcomer.keys, is_chain) as likeness
    from wanted join newcomer on newcomer.blocks && wanted.blocks
    where newcomer.noco_record_id is distinct from wanted.noco_record_id
)
select distinct on (id) id, reason, 'lead ' || noco_record_id || ': ' || likeness as why
from (
    select wanted.id, mapping.noco_record_id, 'already_mapped' as reason, 'same_osm_object' as likeness
    from wanted join ledger.noco_lead_mapping as mapping using (osm_type, osm_id) where active
    union all
    select * from compared where likeness is not null
) as obstacles
order by id, reason, noco_record_id
"""
# Beside the fields that were sent, a new row has only nulls and unticked boxes.
_COMPARE = f"""{BATCH}
select id, differing_fields(
    (select jsonb_object_agg(key, case when value = 'true' then 'false' else 'null' end::jsonb)
        from jsonb_each(record) where value not in ('null', 'false') and key not in ('id', '__nc_deleted'))
    || values_after,
    record
) as foreign_fields
from batch
"""
_MAP = f"""{BATCH}, mapped as (
    insert into ledger.noco_lead_mapping (
        noco_table_id, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule, confidence,
        evidence_json, first_mapped_at, last_confirmed_at
    )
    select %(table)s, row_id, osm_type, osm_id,
        coalesce(evidence_json ->> 'adoption_outcome', 'exact'), %(rule)s, 1,
        jsonb_strip_nulls(
            jsonb_build_object('action_id', id, 'previous_mapping_id', evidence_json -> 'mapping_id')
        ),
        now(), now()
    from batch order by id
    on conflict do nothing
    returning id, noco_record_id
)
select batch.id, mapped.id as mapping_id from batch join mapped on mapped.noco_record_id = row_id
"""
_MAPPED = """
with mapped as (
    select action.*, mapping.id as mapping_id
    from ledger.noco_lead_mapping as mapping
    join ledger.action on action.id = (mapping.evidence_json ->> 'action_id')::bigint
    where mapping.id = any(%(mappings)s)
)
"""
_FIRST_BASELINE = f"""{_MAPPED}
select id, ledger.append_baseline(
    mapping_id, evidence_json ->> 'snapshot_id', evidence_json -> 'payload',
    baseline -> 'values', baseline -> 'evidence', %(code_version)s, %(rules_hash)s
)
from mapped, baseline_after_write(null, null, values_after, evidence_json -> 'payload', 'created') as baseline
"""
_EARLIER_BASELINE = f"""{_MAPPED}
select mapped.id, ledger.append_baseline(
    mapped.mapping_id, source_snapshot_id, source_payload_json, source_owned_field_values,
    provenance_evidence_json, %(code_version)s, %(rules_hash)s
)
from mapped
join ledger.noco_source_baseline as earlier on earlier.id = (evidence_json ->> 'baseline_id')::bigint
"""
_LIFT_TOMBSTONE = f"""{BATCH}
update ledger.osm_lead_tombstone
set superseded_at = now(), superseded_reason = 'restored as lead ' || row_id, superseded_by = %(run_id)s
from batch
where noco_table_id = %(table)s and previous_noco_record_id = batch.noco_record_id and superseded_at is null
"""


class Additions(Writes):
    is_repeatable = False
    _newcomers: Newcomers | None = None

    def check(self, actions: Sequence[Action]) -> list[Finding]:
        self._newcomers = self._newcomers or Newcomers(self.desk, self.plan)
        self._newcomers.catch_up()
        obstacles = {
            row["id"]: row for row in self.desk.connection.execute(_CHECK, [[a.id for a in actions]])
        }
        return [
            Finding(action, None, obstacle["reason"], {"why": obstacle["why"]})
            if (obstacle := obstacles.get(action.id))
            else Finding(action, detail={"highest_id": self._newcomers.highest_id})
            for action in actions
        ]

    def read_back(self, actions: Sequence[Action]) -> list[Finding]:
        copies = self.rows_made_by(actions)
        found = [Finding(action, copies[action.id][0]) for action in actions if copies[action.id]]
        compared = self.query(_COMPARE, found)
        if self._newcomers:
            self._newcomers.pass_over(rows[0]["id"] for rows in copies.values() if rows)
        return [
            _landed(f.action, copies[f.action.id], compared[f.action.id]["foreign_fields"]) for f in found
        ]

    def rows_made_by(self, actions: Sequence[Action]) -> Mapping[int, list[Row]]:
        """Found by what they hold, since an answer can be lost or wrong."""
        wanted = {_mark(action.values): action.id for action in actions}
        made = defaultdict(list)
        old_ids = {action.lead: action.id for action in actions if action.noco_record_id}
        for row in self.desk.live.records(list(old_ids)).values():
            if is_in_table(row):
                made[old_ids[row["id"]]].append(row)
        for row in self.desk.live.added_since(self.desk.journal.highest_id_before(actions)):
            if (made_by := wanted.get(_mark(row))) and row["id"] not in old_ids:
                made[made_by].append(row)
        return made

    def require_same_table(self, actions: Sequence[Action]) -> None:
        listed = self.desk.api.ids_after(self.desk.journal.highest_id_before(actions))
        if set(listed) - set(self.desk.live.records(listed)):
            raise Stopped(OUT_OF_STEP)
        self.desk.require_same_table([action.lead for action in actions if action.noco_record_id])

    def _map(self, landed: Sequence[Finding], rule: str, baseline: str) -> None:
        mapped = self.query(_MAP, landed, rule=rule)
        self.query(baseline, [], mappings=[row["mapping_id"] for row in mapped.values()])
        self.keep_foreign_changes(landed)


class Creates(Additions):
    def __init__(self, desk: Desk, plan: Plan) -> None:
        super().__init__(desk, plan)
        self.batch_size = desk.pace.create_batch

    def send(self, cleared: Sequence[Finding]) -> None:
        self.desk.api.create([request_row("create", found.action.values) for found in cleared])

    def record(self, landed: Sequence[Finding]) -> None:
        self._map(landed, "created", _FIRST_BASELINE)


class Restores(Additions):
    def check(self, actions: Sequence[Action]) -> list[Finding]:
        findings = super().check(actions)
        rows = self.desk.live.records([action.lead for action in actions])
        return [
            Finding(found.action, row, "already_back")
            if (row := rows.get(found.action.lead)) and is_in_table(row)
            else Finding(found.action, None, found.reason, {**found.detail, "id_is_free": row is None})
            for found in findings
        ]

    def send(self, cleared: Sequence[Finding]) -> None:
        [found] = cleared
        action, row = found.action, request_row("restore", found.action.values)
        if found.detail["id_is_free"]:
            try:
                self.desk.api.restore(action.lead, row)
                return
            except Rejected:
                # It is the id that the server will not take, unless the lead has just come back under it.
                if self.desk.live.records([action.lead]):
                    raise
        self.desk.api.create([{title: value for title, value in row.items() if title != "nc_order"}])

    def record(self, landed: Sequence[Finding]) -> None:
        self._map(landed, "restored", _EARLIER_BASELINE)
        self.query(_LIFT_TOMBSTONE, landed)


def _mark(values: Mapping[str, Any]) -> tuple[Any, ...]:
    """An adopted lead that is restored may have no `osm_url`."""
    names = (
        ("job_id", "osm_url") if values.get("osm_url") else ("job_id", "osm_id", "name", "phone", "address")
    )
    return tuple(values.get(name) for name in names)


def twin_of(action: Action, lead: int, copies: Sequence[Row]) -> Finding | None:
    if twins := [row["id"] for row in copies if row["id"] != lead and is_in_table(row)]:
        listed = ", ".join(map(str, twins))
        why = f"a request landed late, so lead {lead} is also row {listed}; delete that in NocoDB"
        return Finding(action, next((r for r in copies if r["id"] == lead), None), "late_twin", {"why": why})
    return None


def _landed(action: Action, copies: Sequence[Row], foreign: list[str]) -> Finding:
    row, detail = copies[0], {"foreign_fields": foreign} if foreign else {}
    if twin := twin_of(action, row["id"], copies):
        return Finding(action, row, twin.reason, {**twin.detail, **detail})
    if action.noco_record_id not in (None, row["id"]):
        return Finding(action, row, "new_id", {"why": f"lead {action.lead} is back as {row['id']}", **detail})
    if foreign:
        return Finding(
            action, row, "edited_meanwhile", {"why": f"the edit of {', '.join(foreign)} stands", **detail}
        )
    return Finding(action, row)
