"""An operator who follows docs/guide/production.md at the command line, and answers questions by a rule."""

import contextlib
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psycopg
import tomlkit

from osmleads.cli import main
from osmleads.config.workspace import Workspace
from osmleads.sandbox import Sandbox
from osmleads.sandbox.settings_file import READ_DSN_FILE, TOKEN_FILE
from osmleads.sandbox.state import DOWNSTREAM_TABLE
from osmleads_core.sidecar.connection import Row
from osmleads_core.sidecar.errors import Failed

REGION, BY = "twin", "benchmark"
SHIPPED_PROFILE, DRAFTED_PROFILE = "luxeillum", "existing"

_QUESTIONS = """
    select
        candidate.id, kind, is_suggested, candidate.noco_record_id as lead, proposed_outcome is not null as maps,
        candidate_osm_type || '/' || candidate_osm_id as object, mapping.noco_record_id as lead_of_object,
        candidate.evidence_json #>> '{lead,name}' as lead_name, candidate.evidence_json #>> '{lead,source}' as source,
        candidate.evidence_json #>> '{object,name}' as object_name, candidate.evidence_json -> 'reasons' as reasons
    from ledger.adoption_candidate as candidate
    join ledger.open_candidate on candidate_id = candidate.id
    left join ledger.noco_lead_mapping as mapping
        on active and (osm_type, osm_id) = (candidate_osm_type, candidate_osm_id)
    where is_question and review_outcome is null and candidate_osm_id is not null
    order by is_suggested desc, candidate.noco_record_id, candidate.id
"""
_SUSPICIOUS = """
    select id, kind, evidence_json ->> 'name' as name, reasons from ledger.action
    where plan_id = %s and evidence_json ? 'suspicion' order by id
"""


class Operator:
    def __init__(self, sandbox: Sandbox, folder: Path) -> None:
        self.sandbox, self.config = sandbox, folder / "osmleads.toml"
        self.answers: Counter[str] = Counter()

    def run(self, *arguments: object, may_fail: bool = False) -> dict[str, Any]:
        command = ["--config", str(self.config), *map(str, arguments), "--json"]
        with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()):
            exit_code = main(command)
        if exit_code and not may_fail:
            raise Failed(f"osmleads {' '.join(command[2:])} exited with {exit_code}: {out.getvalue():.2000}")
        return {"exit_code": exit_code, **json.loads(out.getvalue())}

    def set_up(self, countries: Sequence[str], oldest: datetime) -> None:
        sandbox = self.sandbox
        started = self.run(
            *("init", "--url", sandbox.noco_url, "--table-id", sandbox.noco_table_id),
            *("--read-dsn-file", sandbox.dir / READ_DSN_FILE, "--token-file", sandbox.dir / TOKEN_FILE),
            *("--region", REGION, "--country", *countries, "--profile", SHIPPED_PROFILE),
        )
        with psycopg.connect(sandbox.noco_admin_dsn) as connection:
            for grant in re.findall(r"^grant .*", started["role_sql"], re.MULTILINE):
                connection.execute(grant)
        settings = tomlkit.loads(self.config.read_text()).unwrap()
        columns = {f"{name}_column": name for name in ("source_id", "domain", "email", "website")}
        settings |= {
            "users": {"shared": [sandbox.person_email]},
            "downstream": [
                {
                    "name": DOWNSTREAM_TABLE,
                    "table": DOWNSTREAM_TABLE,
                    "campaign_column": "imported",
                    **columns,
                }
            ],
            # The extracts are years old, and apply refuses deletes from an old one.
            "safety": {"max_snapshot_age_days": (datetime.now(UTC) - oldest).days + 1},
        }
        self.config.write_text(tomlkit.dumps(settings))

    def draft_profile(self) -> None:
        self.run("load", "noco")
        self.run("profile", "draft", DRAFTED_PROFILE)
        settings = tomlkit.loads(self.config.read_text()).unwrap()
        settings["regions"][REGION]["profiles"] = [DRAFTED_PROFILE, SHIPPED_PROFILE]
        self.config.write_text(tomlkit.dumps(settings))
        self.run("profile", "approve", DRAFTED_PROFILE, "--by", BY)

    def load(self, *extracts: Path) -> None:
        self.run("load", "noco")
        for extract in extracts:
            self.run("load", "osm", REGION, "--file", extract)

    def plan(self) -> dict[str, Any]:
        return self.run("plan", REGION)

    def questions(self) -> list[Row]:
        with Workspace(self.config).connect() as connection:
            return connection.execute(_QUESTIONS).fetchall()

    def answer(self, is_one_business: Callable[[int, str], bool]) -> int:
        """Accepts a pair that is one business, but one row an object. Gives the number of answers.

        Suggested duplicates are accepted unseen.
        """
        in_bulk: int = self.run("resolve", "--by", BY, "--suggested", "duplicate")["accepted"]
        self.answers += Counter({"accept in bulk": in_bulk})
        answers: dict[str, list[int]] = {"accept": [], "reject": [], "replaced": []}
        taken: set[object] = set()
        for question in self.questions():
            lead, target = question["lead"], question["object"]
            is_free = not question["maps"] or not (question["lead_of_object"] or {lead, target} & taken)
            if not is_free and question["kind"] == "collision" and is_one_business(lead, target):
                continue  # The winner settles it.
            if is_free and is_one_business(lead, target):
                answers["accept"].append(question["id"])
                taken |= {lead, target} if question["maps"] else set()
            else:
                answers["replaced" if question["kind"] == "reused_id" else "reject"].append(question["id"])
        for answer, ids in answers.items():
            if ids:
                self.run("resolve", "--by", BY, f"--{answer}", *ids)
                self.answers[answer] += len(ids)
        return in_bulk + sum(map(len, answers.values()))

    def suspicious(self, plan: dict[str, Any]) -> list[Row]:
        with Workspace(self.config).connect() as connection:
            return connection.execute(_SUSPICIOUS, [plan["plan_id"]]).fetchall()

    def apply(self, plan: dict[str, Any]) -> None:
        """Approves every action unseen, so that only the product's own rules protect anyone's work."""
        if kinds := [kind for kind, count in plan["actions"].items() if count]:
            self.run("approve", plan["plan_id"], "--by", BY, "--kind", *kinds)
            if suspicious := [action["id"] for action in self.suspicious(plan)]:
                self.run("approve", plan["plan_id"], "--by", BY, "--id", *suspicious)
            deletes = plan["actions"]["delete"]
            self.run("apply", plan["plan_id"], *(["--allow-deletes", deletes] if deletes else []))

    def reason(self, lead: int, field: str) -> str:
        """Why the product left a field as it is, by `explain`."""
        told = self.run("explain", lead)
        if told["mapping"] is None:
            kinds = sorted({row["kind"] for row in told["candidates"] if row["noco_record_id"] == lead})
            return f"not mapped (candidates: {', '.join(kinds) or 'none'})"
        provenance = told["provenance"].get(field, {})
        holds = [hold for held in told["held"] for hold in held["holds"]]
        return f"{provenance.get('class')}: {provenance.get('evidence')}" + (
            f"; held: {holds}" if holds else ""
        )

    def stop(self) -> None:
        if self.config.exists():
            self.run("sidecar", "stop", may_fail=True)
