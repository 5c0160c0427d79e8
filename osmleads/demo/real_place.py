"""Any place, from the user's extracts. The lead table starts as production's writers would leave it."""

import hashlib
import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

import osmium

from osmleads.dbt.rules import shipped_project
from osmleads.demo.businesses import read_extract
from osmleads.demo.legacy.rates import Rates
from osmleads.demo.legacy.scraping import Scrapers
from osmleads.demo.legacy.table import WORKFLOW, LegacyTable
from osmleads.demo.legacy.work import Work
from osmleads.demo.old_scraper import HOSPITALITY
from osmleads.profiles.catalog import read_seed
from osmleads_core.sidecar.errors import WrongCall
from osmleads_loader.osm.files import OsmFile, damage_reported, digest_of, history_file, inspect_file

# A country with fewer of the tags than this lies across the border.
LEAST_SHARE = 0.2
# So that a plan in this sandbox can still delete a year from now.
SPARE_DAYS = 365
FOLLOWED_NODES = 50
# Of a whole round of work, before each month but the first.
MONTHLY_WORK = 0.25

log = logging.getLogger("osmleads")


class RealPlace:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.files = _in_order([_checked(path) for path in paths])
        self.region = _region_name(self.files[max(self.files)])
        self.title = self.region.replace("-", " ").title()
        digests = " ".join(f"{time:%F %T}" for time in self.files) + digest_of(self._paths[0], "sha256")
        self.fingerprint = hashlib.sha256(digests.encode()).hexdigest()[:16]
        names = {row["iso2"]: row["english_name"] for row in read_seed(shipped_project(), "countries")}
        self.countries = _countries(self.files[min(self.files)], names)
        self.country_name = names[self.countries[0]] if self.countries else ""

    @property
    def _paths(self) -> list[Path]:
        return [file.path for file in self.files.values()]

    def settings(self) -> dict[str, dict[str, object]]:
        age = max((datetime.now(UTC) - min(self.files)).days, 0)
        return {
            "safety": {"max_snapshot_age_days": age + SPARE_DAYS},
            "regions": {self.region: {"countries": self.countries, "profiles": ["luxeillum"]}},
        }

    def extracts(self, folder: Path) -> Sequence[Path]:
        return self._paths

    def play_others(self, table: LegacyTable, month: int) -> None:
        files, rates = list(self.files.values()), Rates()
        scrapers = Scrapers(table, rates, HOSPITALITY, self.country_name)
        if month == 0:
            log.info("Filling the lead table as its scrapers, workflows and owner would")
            scrapers.first_visit(read_extract(files[0], HOSPITALITY))
            # So that there is a protected lead to show, every second one that can be deleted is enriched.
            enriched = self.leads_to_go(table.rows())[1::2]
            emails = {lead: {"email": f"lead{lead}@example.org", "Email_Found": True} for lead in enriched}
            table.write(WORKFLOW, emails, claims=["email", "phone"])
        elif month == 1:
            scrapers.revisit(read_extract(files[1], HOSPITALITY))
        Work(table, rates, month, MONTHLY_WORK if month else 1).do()

    def leads_to_go(self, rows: Mapping[int, Mapping[str, str]]) -> list[int]:
        """Those whose node the last extract but one lacks. It asks for few, as the filter takes megabytes an id."""
        file = list(self.files.values())[-2:][0]
        remaining = read_extract(file, HOSPITALITY).objects
        nodes = [
            (int(row["osm_id"]), lead)
            for lead, row in rows.items()
            if row["osm_type"] == "node" and f"node/{row['osm_id']}" not in remaining
        ]
        leads = dict(nodes[:FOLLOWED_NODES])
        reader = osmium.FileProcessor(file.for_osmium(), osmium.osm.NODE)
        with damage_reported(file.path):
            found = {item.id for item in reader.with_filter(osmium.filter.IdFilter(list(leads)))}
        return [lead for node, lead in leads.items() if node not in found]


def _checked(path: Path) -> tuple[datetime, OsmFile]:
    if not path.is_file() or not os.access(path, os.R_OK):
        raise WrongCall(f"{path} is no file that you can read; check the path after --extract.")
    file = inspect_file(path.absolute())
    if file.has_history:
        raise history_file(path)
    if file.is_change_file:
        raise WrongCall(f"{path.name} is a change file; give whole extracts.")
    if file.data_time is None:
        raise WrongCall(
            f"{path.name} does not say when its data was taken, so the demo cannot place it in time; "
            "give an extract whose header does, as Geofabrik's do."
        )
    return file.data_time, file


def _in_order(timed: list[tuple[datetime, OsmFile]]) -> dict[datetime, OsmFile]:
    files: dict[datetime, OsmFile] = {}
    timed.sort(key=lambda pair: (pair[0], len(pair[1].path.name), pair[1].path))
    first = timed[0][1]
    for time, file in timed:
        if not _overlap(first, file):
            raise WrongCall(f"{first.path.name} and {file.path.name} show different places; give one place.")
        if files.setdefault(time, file) is not file:
            log.info("Leaving out %s: %s has the same date", file.path.name, files[time].path.name)
    return files


def _overlap(one: OsmFile, other: OsmFile) -> bool:
    a, b = one.box, other.box
    return (
        not a
        or not b
        or (a.west <= b.east and b.west <= a.east and a.south <= b.north and b.south <= a.north)
    )


def _region_name(file: OsmFile) -> str:
    named = re.search(r"/([^/]+)-updates/?$", file.replication_url)
    words = re.match(r"[a-z]+(?:[-_](?!latest)[a-z]+)*", (named[1] if named else file.path.name).lower())
    return words[0][:30] if words else "place"


def _countries(file: OsmFile, known: Mapping[str, str]) -> list[str]:
    """The most frequent first. Boundaries are the last resort, as the neighbours' are in the file too."""
    keys = ("addr:country", "ISO3166-1:alpha2", "ISO3166-1", "ISO3166-2")
    inside: Counter[str] = Counter()
    boundaries: Counter[str] = Counter()
    with damage_reported(file.path):
        for item in osmium.FileProcessor(file.for_osmium()).with_filter(osmium.filter.KeyFilter(*keys)):
            code = next(item.tags[key] for key in keys if key in item.tags).partition("-")[0].upper()
            if code in known:
                (inside if item.type_str() == "n" or keys[0] in item.tags else boundaries)[code] += 1
    votes = inside or boundaries
    return [code for code, count in votes.most_common() if count >= LEAST_SHARE * votes.total()]
