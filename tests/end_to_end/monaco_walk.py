"""The twin of docs/reference/coverage.md on Monaco's five extracts, with a note of all that each plan decided."""

import hashlib
import json
from types import SimpleNamespace

from benchmarks.twin.operating import Operator
from benchmarks.twin.walk import SCRAPED, Walk
from osmleads.config.workspace import Workspace
from osmleads.demo.old_scraper import scraped_record

DECIDED = {
    "mapping": """
        select
            noco_record_id as lead, left(osm_type::text, 1) || osm_id as object, adoption_rule as kind,
            adoption_outcome::text as outcome, confidence::float8 as score, not active as has_ended
        from ledger.noco_lead_mapping
    """,
    "candidate": """
        select
            noco_record_id as lead, left(candidate_osm_type::text, 1) || candidate_osm_id as object, kind,
            match_rank as rank, confidence::float8 as score, result_status::text as status,
            proposed_outcome::text as proposes, is_question, is_suggested, holds_lead,
            evidence_json -> 'reasons' as reasons, left(fingerprint, 12) as fingerprint
        from ledger.adoption_candidate inner join ledger.open_candidate on candidate_id = id
    """,
    "action": """
        select
            noco_record_id as lead, left(osm_type::text, 1) || osm_id as object, kind, reasons,
            values_after as values, left(fingerprint, 12) as fingerprint
        from ledger.action where plan_id = %(plan_id)s
    """,
}
CLOCKS = ("job_id", "scraped_at", "lead_created_at", "lead_updated_at")
NO_ID = ("osm_type", "osm_id", "osm_url")
# What a row lacks, so that it reaches rank 3, 4, 5, 6 or 2 at best.
LACKS = (NO_ID, (*NO_ID, "phone"), (*NO_ID, "website"), (*NO_ID, "phone", "website"), NO_ID[:2])


class NotingOperator(Operator):
    """Plans once more after each apply."""

    def __init__(self, sandbox, folder):
        super().__init__(sandbox, folder)
        self.plans, self.plans_after_apply = [], []

    def plan(self):
        summary = super().plan()
        with Workspace(self.config).connect() as connection:
            rows = {part: connection.execute(query, summary).fetchall() for part, query in DECIDED.items()}
        self.plans.append(SimpleNamespace(date=summary["data_time"][:10], **rows))
        return summary

    def apply(self, plan):
        super().apply(plan)
        self.plan()
        self.plans_after_apply.append(self.plans[-1])


class WalkOfAllRanks(Walk):
    def _make_table(self):
        """The twin's scrapers merge most rows by id. So five businesses that are new to OSM get rows without."""
        super()._make_table()
        *earlier, now = (extract.objects for extract in self._history.extracts[: SCRAPED + 1])
        new = [item for name, item in now.items() if not any(name in objects for objects in earlier)]
        records = [
            scraped_record(item, "Monaco", "Monaco") for item in new if "addr:housenumber" in item.tags
        ]
        records.sort(key=lambda record: not (record["website"] and record["phone"]))
        self._table.client.create_many(
            record | dict.fromkeys(lacks, "") for record, lacks in zip(records, LACKS, strict=False)
        )


def transcript(plans):
    """For each plan, the lines that came or changed since the plan before it, and the subjects of those that went."""
    lines, before = [], {}
    for number, plan in enumerate(plans, 1):
        now = sorted(_line(part, dict(row)) for part in DECIDED for row in getattr(plan, part))
        subjects, known = {subject for subject, _ in now}, set(before)
        lines.append(f"# Plan {number}, of {plan.date}: {len(now)} lines")
        lines += [f"gone {subject}" for subject, _ in before if subject not in subjects]
        lines += [f"{subject}: {details}" for subject, details in now if (subject, details) not in known]
        before = now
    return lines


def _line(part, row):
    subject = " ".join(str(word) for word in (part, *map(row.pop, ("kind", "lead", "object"))) if word)
    for column, value in row.pop("values", {}).items():
        if column in CLOCKS:
            value = "*"
        elif column.endswith("_json"):
            value = hashlib.sha256(value.encode()).hexdigest()[:8]
        row[column] = value
    words = (
        name if value is True else f"{name}={json.dumps(value, ensure_ascii=False)}"
        for name, value in row.items()
        if value is not None and value is not False
    )
    return subject, " ".join(words)
