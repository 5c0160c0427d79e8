"""The table held against the extracts and against the record of who wrote what. It reads no model."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from benchmarks.twin.history import Course, History
from osmleads.demo.businesses import plain
from osmleads.demo.legacy.table import OSM_FIELDS, LegacyTable

Rows = Mapping[int, Mapping[str, Any]]


@dataclass(frozen=True)
class Business:
    leads: tuple[int, ...]
    course: Course


@dataclass(frozen=True)
class Change:
    """A value that OSM has changed, and that no row of the business holds or had written by someone else."""

    business: Business
    field: str
    value: str
    # A workflow relies on the field, so it is the workflow's though OSM wrote it.
    is_claimed: bool

    def is_in(self, rows: Rows) -> bool:
        return any(
            lead in rows and _holds(self.field, rows[lead][self.field], self.value)
            for lead in self.business.leads
        )


def businesses_of(table: LegacyTable, rows: Rows, history: History) -> list[Business]:
    """Those with a row whose source is OSM. Rows whose courses end on one object are one business."""
    courses: dict[tuple[int, str | None], dict[int, Course]] = defaultdict(dict)
    for lead, origin in table.origins.items():
        if origin and rows[lead]["source"] == "OSM":
            course = history.course(origin)
            last = history.last_seen(course, len(course) - 1)
            courses[last, course[last]][lead] = course
    return [Business(tuple(by_lead), by_lead[min(by_lead)]) for by_lead in courses.values()]


def changes_due(
    business: Business, history: History, now: int, table: LegacyTable, rows: Rows
) -> Iterator[Change]:
    if business.course[now] is None:
        return
    steps = zip(history.extracts, business.course[: now + 1], strict=False)
    *earlier, values = (extract.values[name] for extract, name in steps if name)
    for field in OSM_FIELDS:
        # The status is judged with the businesses that ended. A tag that was only removed changes no field.
        if field == "business_status" or not plain(field, values[field]):
            continue
        if all(_holds(field, before[field], values[field]) for before in earlier):
            continue
        if any(field in table.owned[lead] for lead in business.leads):
            continue
        change = Change(
            business, field, values[field], any(field in table.claimed[lead] for lead in business.leads)
        )
        if not change.is_in(rows):
            yield change


def is_retired(lead: int, rows: Rows) -> bool:
    return lead not in rows or rows[lead]["business_status"] == "CLOSED"


def losses(table: LegacyTable, rows: Rows) -> Iterator[tuple[int, str]]:
    """Leads and columns whose value is no longer its owner's; the column is "row" for a deleted lead."""
    for lead in sorted(table.worked_on | {lead for lead, owned in table.owned.items() if owned}):
        if lead not in rows:
            yield lead, "row"
            continue
        for column, owned in table.owned[lead].items():
            if (rows[lead][column] or "") != owned.value:
                yield lead, column


def _holds(field: str, held: str | None, value: str) -> bool:
    return plain(field, value) <= plain(field, held)
