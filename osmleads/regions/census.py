"""How many leads the last snapshot has in each country, and which extracts those countries are."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from osmleads.config.settings import country_codes
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads_core.sidecar.connection import Connection
from osmleads_core.statements import statement
from osmleads_loader.osm.index import Entry, Index


@dataclass(frozen=True)
class Leads:
    leads: int = 0
    osm_leads: int = 0
    oldest_year: int | None = None
    """Of the OSM leads."""


class Census:
    def __init__(self, connection: Connection | None) -> None:
        """Without a connection it counts none."""
        query = statement(__file__, "leads_by_country", shared=SHARED_SCHEMA)
        rows = connection.execute(query, {}).fetchall() if connection else []
        self.by_country: dict[str | None, Leads] = {row.pop("country"): Leads(**row) for row in rows}

    def of(self, countries: Collection[str]) -> Leads:
        """A lead without a country may lie anywhere, and an extract without one may hold any lead."""
        own = [leads for country, leads in self.by_country.items() if country in countries]
        possible = (
            leads for code, leads in self.by_country.items() if not (code and countries) or code in countries
        )
        return Leads(
            sum(each.leads for each in own),
            sum(each.osm_leads for each in own),
            min(filter(None, (each.oldest_year for each in possible)), default=None),
        )


def likely_countries(index: Index, entry: Entry) -> set[str]:
    """The index lists `malaysia-singapore-brunei` as MY alone, so the id speaks for countries that it omits."""
    listed = {code for each in index.entries.values() for code in each.codes}
    words = f"-{_as_id(entry.id)}-"
    named = {code for name, code in country_codes().items() if len(name) > 3 and f"-{_as_id(name)}-" in words}
    # New Jersey is not Jersey.
    named = set() if "/" in entry.id else named - listed
    return {*entry.codes, *named} if named else set(index.countries_of(entry))


def _as_id(name: str) -> str:
    return re.sub(r"\W+", "-", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.lower())))
