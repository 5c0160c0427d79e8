"""The rows under review, in one shape whether they come from the ledger or from a region's models."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from osmleads.dbt.runner import SHARED_SCHEMA, region_schema
from osmleads.review.fields import COMPARED_FIELDS, MAX_VALUE, RIDING_FIELDS, SHOWN_FIELDS
from osmleads_core.ownership import owned_by
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.statements import statement


def _query(name: str, **names: object) -> str:
    return statement(
        __file__,
        name,
        shared=SHARED_SCHEMA,
        max_value=MAX_VALUE,
        riding_fields=RIDING_FIELDS,
        shown_fields=SHOWN_FIELDS,
        compared_fields=COMPARED_FIELDS,
        workflow_fields=owned_by("workflow"),
        **names,
    )


ACTIONS_BY_ID = _query("actions", source="ledger_actions", by_id=True)
CANDIDATES_BY_ID = _query("ledger_candidates", by_id=True)


@dataclass(frozen=True)
class Subject:
    """A plan, or a report-only build, for which `plan` is None."""

    summary: Mapping[str, Any]
    plan: Row | None
    actions_query: str
    candidates_query: str

    @property
    def parameters(self) -> dict[str, Any]:
        return {key: self.summary[key] for key in ("plan_id", "region", "kind")}


def plan_subject(plan: Row) -> Subject:
    return Subject(
        {**plan["summary_json"], "plan_id": plan["id"], "region": plan["region_id"], "kind": plan["kind"]},
        plan,
        _query("actions", source="ledger_actions", by_id=False),
        _query("ledger_candidates", by_id=False),
    )


def report_subject(summary: Mapping[str, Any]) -> Subject:
    schema = region_schema(summary["region"])
    actions = _query("actions", source="built_actions", schema=schema)
    return Subject(summary, None, actions, _query("built_candidates", schema=schema))


def protections_query(region: str) -> str:
    return _query("protections", schema=region_schema(region))


def held_query(region: str) -> str:
    return _query("held", schema=region_schema(region))


def stream(connection: Connection, query: str, parameters: Mapping[str, Any]) -> Iterator[Row]:
    """Runs inside the caller's transaction, and holds few rows at a time."""
    with connection.cursor("review") as cursor:
        cursor.itersize = 2000
        yield from cursor.execute(query, parameters)
