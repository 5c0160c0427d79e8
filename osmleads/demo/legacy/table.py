"""The lead table as one shared user writes it through NocoDB's API, with a record of who really wrote what."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import psycopg

from osmleads.demo.businesses import plain
from osmleads.demo.legacy.merging import Record, lookup_keys, merged_changes
from osmleads.sandbox import Sandbox

PERSON, WORKFLOW, OTHER_SCRAPER = "a person", "a workflow", "another scraper"
# The columns that OSM can fill.
OSM_FIELDS = (
    *("name", "category", "subcategory", "website", "phone", "email", "business_status", "address"),
    *("city", "area", "state_region", "postcode", "lead_country"),
)


@dataclass(frozen=True)
class Origin:
    """The business that a record describes: an object such as node/1, as it was at a time."""

    object: str
    time: datetime


@dataclass(frozen=True)
class Visit:
    record: Record
    # None for a business that the extracts do not hold.
    origin: Origin | None
    # The first versions of the scrapers only inserted.
    looks_up: bool = True


@dataclass(frozen=True)
class Owned:
    owner: str
    value: Any


@dataclass(frozen=True)
class _Landing:
    visit: Visit
    # Of the row, among the stored ones and then the new ones.
    place: int
    # None if the record becomes a row.
    before: Record | None
    sent: Record


class LegacyTable:
    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.client = sandbox.client(sandbox.person_token)
        self.origins: dict[int, Origin | None] = {}
        # By lead and column: the values that are not OSM's, as they were last written.
        self.owned: dict[int, dict[str, Owned]] = defaultdict(dict)
        # Columns that a workflow relies on, though it did not write them.
        self.claimed: dict[int, set[str]] = defaultdict(set)
        # Leads that a person or a workflow has touched in any way.
        self.worked_on: set[int] = set()
        # What is untidy about each lead, in words.
        self.quirks: dict[int, set[str]] = defaultdict(set)

    def rows(self) -> dict[int, dict[str, Any]]:
        return {row["id"]: row for row in self.client.rows()}

    def sync(self, visits: Sequence[Visit]) -> list[int]:
        """One job of a scraper. Gives the lead on which each record landed."""
        stored = self.rows()
        landings = _look_up(list(stored.values()), visits)
        new = [landing.visit.record for landing in landings if landing.before is None]
        leads = [*stored, *self.client.create_many(new)]
        updates: dict[int, dict[str, Any]] = defaultdict(dict)
        for landing in landings:
            self._note(leads[landing.place], landing)
            if landing.before and landing.sent:
                updates[leads[landing.place]] |= landing.sent
        self.client.update_many(updates)
        return [leads[landing.place] for landing in landings]

    def write(self, owner: str, changes: Mapping[int, Record], claims: Iterable[str] = ()) -> None:
        """A person's or a workflow's update."""
        self.client.update_many(changes)
        for lead, fields in changes.items():
            self.owned[lead] |= {column: Owned(owner, value) for column, value in fields.items()}
            self.claimed[lead].update(claims)
        self.worked_on.update(changes)

    def comment(self, lead: int, text: str) -> None:
        self.client.comment(lead, text)
        self.worked_on.add(lead)

    def send_downstream(self, row: Record, in_campaign: bool) -> None:
        domain = row["email"].partition("@")[2]
        with psycopg.connect(self.sandbox.noco_admin_dsn) as connection:
            connection.execute(
                f"insert into {self.sandbox.downstream_relation} (source_id, domain, email, website, imported) "
                "values (%s, %s, %s, %s, %s)",
                [row["id"], domain, row["email"], row["website"], in_campaign],
            )
        self.claimed[row["id"]].update(set(OSM_FIELDS) - {"business_status"})
        self.worked_on.add(row["id"])

    def _note(self, lead: int, landing: _Landing) -> None:
        record, before = landing.visit.record, landing.before or {}
        if not before:
            self.origins[lead] = landing.visit.origin
        elif record["source"] != before["source"]:
            self.quirks[lead].add("merged across sources")
        elif record.get("osm_url") != (before.get("osm_url") or None):
            self.quirks[lead].add("merged with another object")
        elif record["source"] == "OSM":
            self.quirks[lead].add("revisited")
            if "name" in landing.sent:
                self.origins[lead] = landing.visit.origin
        for column in landing.sent.keys() & set(OSM_FIELDS):
            value, earlier = landing.sent[column], self.owned[lead].pop(column, None)
            # A scraper's better value replaces anyone's work. The same value in another format keeps its owner.
            if plain(column, value) == plain(column, before.get(column)):
                owner = earlier.owner if earlier else None
            else:
                owner = OTHER_SCRAPER if record["source"] != "OSM" else None
            if owner:
                self.owned[lead][column] = Owned(owner, value)


def _look_up(rows: list[Record], visits: Sequence[Visit]) -> list[_Landing]:
    """The oldest row with a key wins. A record can land on one that came before it in the same job."""
    places = {key: place for place, row in reversed(list(enumerate(rows))) for key in lookup_keys(row)}
    landings = []
    for visit in visits:
        place = next((places[key] for key in lookup_keys(visit.record) if key in places), None)
        if place is None or not visit.looks_up:
            landing = _Landing(visit, len(rows), None, visit.record)
            rows.append(visit.record)
        else:
            landing = _Landing(visit, place, rows[place], merged_changes(rows[place], visit.record))
            rows[place] = {**rows[place], **landing.sent}
        landings.append(landing)
        for key in lookup_keys(rows[landing.place]):
            places.setdefault(key, landing.place)
    return landings
