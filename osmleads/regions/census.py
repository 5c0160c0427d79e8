"""How many leads the last snapshot has in each country, and which extracts those countries are."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from osmleads.config.settings import country_codes
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads_core.sidecar.connection import Connection
from osmleads_core.statements import statement
from osmleads_loader.osm.index import Index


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

    def of(self, countries: Collection[str], placed: Collection[str] | None = None) -> Leads:
        """`placed` are the countries whose extracts are known. Any other lead may lie in any region."""
        own = [leads for country, leads in self.by_country.items() if country in countries]
        possible = [
            leads
            for code, leads in self.by_country.items()
            if code is None
            or not countries
            or code in countries
            or (placed is not None and code not in placed)
        ]
        return Leads(
            sum(each.leads for each in own),
            sum(each.osm_leads for each in own),
            min(filter(None, (each.oldest_year for each in possible)), default=None),
        )


def likely_countries(index: Index) -> dict[str, set[str]]:
    """By path. The index lists `malaysia-singapore-brunei` as MY alone, so ids speak for countries that it omits."""
    listed = {code for entry in index.entries.values() for code in entry.codes}
    omitted = {
        _words(name): code for name, code in country_codes().items() if len(name) > 3 and code not in listed
    }
    continents = {entry.id for entry in index.entries.values() if entry.is_continent}
    likely = {}
    for entry in index.entries.values():
        # England's Norfolk is not Norfolk Island, and New Jersey is not Jersey.
        id_ = _words(entry.id) if entry.parent in continents and "/" not in entry.id else ""
        named = {code for name, code in omitted.items() if name in id_}
        likely[entry.path] = {*entry.codes, *named} if named else set(index.countries_of(entry))
    return likely


def _words(name: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.lower()))
    return re.sub(r"\W+", "-", f"-{plain}-")
