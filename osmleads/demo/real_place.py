"""Any place, from the user's extracts. The lead table starts as the old scraper made it from the oldest."""

import hashlib
import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

import osmium

from loader.osm.files import OsmFile, damage_reported, digest_of, history_file, inspect_file
from osmleads.demo.old_scraper import scrape, scraped_record
from osmleads.profiles import read_seed
from osmleads.rules import shipped_project
from osmleads.sandbox import Sandbox
from sidecar.errors import WrongCall

Rows = Mapping[int, Mapping[str, str]]

# A country with fewer of the tags than this lies across the border.
LEAST_SHARE = 0.2
# So that a plan in this sandbox can still delete a year from now.
SPARE_DAYS = 365
FOLLOWED_NODES = 50

log = logging.getLogger("osmleads")


class RealPlace:
    def __init__(self, paths: Iterable[Path]) -> None:
        self._files = _in_order([_checked(path) for path in paths])
        self.region = _region_name(self._files[max(self._files)])
        self.title = self.region.replace("-", " ").title()
        digests = " ".join(f"{time:%F %T}" for time in self._files) + digest_of(self._paths[0], "sha256")
        self.fingerprint = hashlib.sha256(digests.encode()).hexdigest()[:16]
        self._names = {row["iso2"]: row["english_name"] for row in read_seed(shipped_project(), "countries")}
        self.countries = _countries(self._files[min(self._files)], self._names)

    @property
    def _paths(self) -> list[Path]:
        return [file.path for file in self._files.values()]

    def settings(self) -> dict[str, dict[str, object]]:
        age = max((datetime.now(UTC) - min(self._files)).days, 0)
        return {
            "safety": {"max_snapshot_age_days": age + SPARE_DAYS},
            "regions": {self.region: {"countries": self.countries, "profiles": ["luxeillum"]}},
        }

    def extracts(self, folder: Path) -> Sequence[Path]:
        return self._paths

    def play_others(self, sandbox: Sandbox, month: int) -> None:
        if month > 0:
            return
        scraper, person = sandbox.client(sandbox.scraper_token), sandbox.client(sandbox.person_token)
        first, last = self._scraped(min(self._files)), self._scraped(max(self._files))
        log.info("Filling the lead table as the old scraper did: %s leads", f"{len(first):,}")
        rows = dict(zip(scraper.create_many(first.values()), first.values(), strict=True))
        leaving = {lead: row for lead, row in rows.items() if row["osm_url"] not in last}
        # A deletion needs two extracts without the object.
        last_but_one = list(self._files.values())[-2:][0]
        enrichments, edits = _work_on(rows, last, _gone_from(last_but_one, leaving))
        scraper.update_many(enrichments)
        person.update_many(edits)

    def _scraped(self, time: datetime) -> dict[str, dict[str, str]]:
        """Rows by their object's URL."""
        country = self.countries[0] if self.countries else ""
        file = self._files[time]
        with damage_reported(file.path):
            rows = [
                scraped_record(item, country, self._names.get(country, ""))
                for item in scrape(file.for_osmium())
            ]
        return {row["osm_url"]: row for row in rows}


def _work_on(
    rows: Rows, last: Mapping[str, Mapping[str, str]], gone: list[int]
) -> tuple[dict[int, dict[str, object]], dict[int, dict[str, object]]]:
    """Enrichments and a person's edits, some of them on the leads that OSM would delete or refresh."""
    redialled = [
        lead for lead, row in rows.items() if last.get(row["osm_url"], row)["phone"] not in ("", row["phone"])
    ]
    others = sorted(rows.keys() - {*gone, *redialled})
    enriched, edited = gone[1::2] + others[::10], redialled[::4] + others[5::20]
    return (
        {lead: {"email": f"lead{lead}@example.org", "Email_Found": True} for lead in enriched},
        {lead: {"phone": f"+44 7700 900{lead % 1000:03}"} for lead in edited},
    )


def _gone_from(file: OsmFile, rows: Rows) -> list[int]:
    """The leads whose node the file lacks. It asks for few, as the filter takes megabytes an id."""
    nodes = [(int(row["osm_id"]), lead) for lead, row in rows.items() if row["osm_type"] == "node"]
    leads = dict(nodes[:FOLLOWED_NODES])
    wanted = osmium.filter.IdFilter(list(leads))
    with damage_reported(file.path):
        found = {
            item.id for item in osmium.FileProcessor(file.for_osmium(), osmium.osm.NODE).with_filter(wanted)
        }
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
