"""Creates and restores: writes that add a row, and so must never be sent twice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from osmleads_core.noco.shape import Shape
from osmleads_core.sidecar.connection import Row
from osmleads_core.statements import statement
from osmleads_writer.api import Rejected
from osmleads_writer.journal import Action, Finding, Plan
from osmleads_writer.late_leads import LateLeads
from osmleads_writer.ports import is_in_table
from osmleads_writer.stopping import Stopped
from osmleads_writer.writes import OUT_OF_STEP, ApplyContext, Writes


class Additions(Writes):
    is_repeatable = False
    _late_leads: LateLeads | None = None

    def check(self, actions: Sequence[Action]) -> list[Finding]:
        self._late_leads = self._late_leads or LateLeads(self.context, self.plan)
        self._late_leads.catch_up()
        found = self.context.connection.execute(
            statement(__file__, "check_additions"), {"ids": [action.id for action in actions]}
        )
        obstacles = {row["id"]: row for row in found}
        return [
            Finding(action, None, obstacle["reason"], {"why": obstacle["why"]})
            if (obstacle := obstacles.get(action.id))
            else Finding(action, detail={"highest_id": self._late_leads.highest_id})
            for action in actions
        ]

    def read_back(self, actions: Sequence[Action]) -> list[Finding]:
        copies = self.rows_made_by(actions)
        found = [Finding(action, copies[action.id][0]) for action in actions if copies[action.id]]
        compared = self.query(
            "compare_additions", found, unwritable=self.context.live.shape.unwritable_fields
        )
        if self._late_leads:
            self._late_leads.skip_own_rows(rows[0]["id"] for rows in copies.values() if rows)
        return [
            _landed(f.action, copies[f.action.id], compared[f.action.id]["foreign_fields"]) for f in found
        ]

    def rows_made_by(self, actions: Sequence[Action]) -> Mapping[int, list[Row]]:
        """Found by what they hold, since an answer can be lost or wrong."""
        identify = partial(_identifying_values, self.context.live.shape)
        wanted = {identify(action.values): action.id for action in actions}
        made = defaultdict(list)
        old_ids = {action.lead: action.id for action in actions if action.noco_record_id}
        for row in self.context.live.records(list(old_ids)).values():
            if is_in_table(row):
                made[old_ids[row["id"]]].append(row)
        for row in self.context.live.added_since(self.context.journal.highest_id_before(actions)):
            if (made_by := wanted.get(identify(row))) and row["id"] not in old_ids and self._may_be_ours(row):
                made[made_by].append(row)
        # A person may share our user. Of two rows for one object, ours holds what was sent.
        for action in actions:
            made[action.id].sort(key=partial(_values_lacking, action))
        return made

    def _may_be_ours(self, row: Row) -> bool:
        """Without a `job_id`, only its creator tells our row from someone else's for the same object."""
        has_job_id = "job_id" not in self.context.live.shape.unwritable_fields
        return has_job_id or row["created_by"] == self.context.api.user_id

    def require_same_table(self, actions: Sequence[Action]) -> None:
        listed = self.context.api.ids_after(self.context.journal.highest_id_before(actions))
        if set(listed) - set(self.context.live.records(listed)):
            raise Stopped(OUT_OF_STEP)
        self.context.require_same_table([action.lead for action in actions if action.noco_record_id])

    def _map(self, landed: Sequence[Finding], rule: str, baseline: str) -> None:
        mapped = self.query("map_additions", landed, rule=rule)
        self.query(baseline, [], mappings=[row["mapping_id"] for row in mapped.values()])
        self.keep_foreign_changes(landed)


class Creates(Additions):
    def __init__(self, context: ApplyContext, plan: Plan) -> None:
        super().__init__(context, plan)
        self.batch_size = context.pace.create_batch

    def send(self, cleared: Sequence[Finding]) -> None:
        self.context.api.create(self.request_rows(cleared))

    def record(self, landed: Sequence[Finding]) -> None:
        self._map(landed, "created", "add_first_baselines")


class Restores(Additions):
    def check(self, actions: Sequence[Action]) -> list[Finding]:
        findings = super().check(actions)
        rows = self.context.live.records([action.lead for action in actions])
        return [
            Finding(found.action, row, "already_back")
            if (row := rows.get(found.action.lead)) and is_in_table(row)
            else Finding(found.action, None, found.reason, {**found.detail, "id_is_free": row is None})
            for found in findings
        ]

    def send(self, cleared: Sequence[Finding]) -> None:
        [found] = cleared
        action, [row] = found.action, self.request_rows(cleared)
        if found.detail["id_is_free"]:
            try:
                self.context.api.restore(action.lead, row)
                return
            except Rejected:
                # It is the id that the server will not take, unless the lead has just come back under it.
                if self.context.live.records([action.lead]):
                    raise
        self.context.api.create([{title: value for title, value in row.items() if title != "nc_order"}])

    def record(self, landed: Sequence[Finding]) -> None:
        self._map(landed, "restored", "restore_baselines")
        self.query("supersede_tombstones", landed)


def _identifying_values(shape: Shape, values: Mapping[str, Any]) -> tuple[Any, ...]:
    """An adopted lead that is restored may have no `osm_url`."""
    written = {name: value for name, value in values.items() if name not in shape.unwritable_fields}
    names = (
        ("job_id", "osm_url") if written.get("osm_url") else ("job_id", "osm_id", "name", "phone", "address")
    )
    return tuple(written.get(name) for name in names)


def _values_lacking(action: Action, row: Row) -> int:
    return sum(row[name] != value for name, value in action.values.items())


def twin_of(action: Action, lead: int, copies: Sequence[Row]) -> Finding | None:
    if twins := [row["id"] for row in copies if row["id"] != lead and is_in_table(row)]:
        listed = ", ".join(map(str, twins))
        why = f"a request landed late, so lead {lead} is also row {listed}; the next plan proposes to delete that"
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
