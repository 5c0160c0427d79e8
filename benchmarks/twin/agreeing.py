"""Hand edits that OSM agrees with, agreed with or will agree with: those most easily taken for a scraper's."""

from collections.abc import Mapping
from typing import Any

from benchmarks.twin.history import History
from osmleads.demo.legacy.rates import Rates
from osmleads.demo.legacy.table import OSM_FIELDS, PERSON, LegacyTable

# Of the leads for which OSM has another value at some time, in a whole round of work.
RATE = 0.3
_SECOND_CHOICES = {"website": "contact:website", "phone": "contact:phone", "email": "contact:email"}


def edit_like_osm(
    table: LegacyTable, history: History, rates: Rates, label: object, share: float
) -> set[tuple[int, str, str]]:
    """Returns the lead, field and value of each edit."""
    edits = {}
    for lead, row in table.rows().items():
        dice = rates.dice("agree", label, row["osm_url"])
        if row["source"] == "OSM" and (origin := table.origins.get(lead)) and dice.random() < RATE * share:
            course = zip(history.extracts, history.course(origin), strict=True)
            seen = [(extract.values[name], extract.objects[name].tags) for extract, name in course if name]
            if options := sorted({option for values, tags in seen for option in _options(row, values, tags)}):
                edits[lead] = dict([dice.choice(options)])
    table.write(PERSON, edits)
    return {(lead, field, value) for lead, edit in edits.items() for field, value in edit.items()}


def _options(
    row: Mapping[str, Any], values: Mapping[str, str], tags: Mapping[str, str]
) -> list[tuple[str, str]]:
    offered = [(field, values[field]) for field in OSM_FIELDS]
    offered += [(field, tags.get(tag, "")) for field, tag in _SECOND_CHOICES.items()]
    return [(field, value) for field, value in offered if value and value != row[field]]
