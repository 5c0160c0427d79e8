"""Each closure and each `ended` question in real extracts: `python -m benchmarks.closures COUNTRY EXTRACT...`.

Every named business that the old scraper would have taken for open becomes a lead, when an extract first shows it.
Each has a comment, so that none is deleted. Two quiet months follow the last extract, to let every wait end.
"""

# The lead table and the town are the tests' own helpers, which have no types.
# mypy: allow-untyped-calls

import csv
import json
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import click
import osmium

from benchmarks.cases import new_town
from osmleads.demo.businesses import read_extract
from osmleads.jobs.loading_osm import load_osm
from osmleads_loader.osm.files import inspect_file
from tests.support.town import Plan, Town

LABELS = Path(__file__).with_name("closure_labels.csv")
_TAGS = """
    select tags from raw.osm_object where (osm_type, osm_id) = (%(osm_type)s, %(osm_id)s)
    order by first_seen_at desc limit 1
"""


def plans_of(town: Town, extracts: list[Path]) -> Iterator[Plan]:
    scraped: set[str] = set()
    files = sorted(map(inspect_file, extracts), key=lambda file: file.data_time or datetime.min)
    for file in files:
        extract = read_extract(file)
        new = {
            name: record
            for name, record in extract.values.items()
            if name not in scraped and record["name"] and record["category"] and not record["business_status"]
        }
        scraped |= new.keys()
        for lead in town.table.insert_many(list(new.values())):
            town.table.comment(lead)
        town.snapshot()
        load_osm(town.workspace, "town", file=file.path)
        yield town.plan()
    for months in (1, 2):
        later = extract.time + timedelta(days=31 * months)
        load_osm(town.workspace, "town", file=_dated(file.path, later, town.folder))
    yield town.plan()


def told_in(plan: Plan) -> Iterator[tuple[dict[str, Any], str, str]]:
    """Each row with the lead's name, and what is said of it."""
    for action in plan.actions:
        if action["values_after"].get("business_status") == "CLOSED":
            yield action, action["evidence_json"]["name"], action["evidence_json"]["closure"]
    for row in plan.candidates:
        if row["kind"] == "ended":
            yield row, row["evidence_json"]["lead"]["name"], "question"


def _dated(path: Path, time: datetime, folder: Path) -> Path:
    reader = osmium.FileProcessor(path)
    header, copy = reader.header, folder / f"{time:%F}.osm.pbf"
    header.set("osmosis_replication_timestamp", f"{time:%FT%TZ}")
    with osmium.SimpleWriter(copy, header=header) as writer:
        osmium.apply(path, writer)
    return copy


@click.command()
@click.argument("country")
@click.argument("extracts", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(country: str, extracts: tuple[Path, ...]) -> None:
    """List what is said of each lead of one place, with its object's last tags and its label."""
    with LABELS.open(encoding="utf-8") as file:
        labels = {(row["object"], row["told"]): row["label"] for row in csv.DictReader(file)}
    found: dict[tuple[str, str], str] = {}
    with new_town() as town:
        town.configure(regions={"town": {"countries": [country], "profiles": ["luxeillum"]}})
        for plan in plans_of(town, list(extracts)):
            for row, name, told in told_in(plan):
                tags = json.dumps(town.sql(_TAGS, row)[0]["tags"], ensure_ascii=False)
                found.setdefault((f"{row['osm_type']}/{row['osm_id']}", told), f"{name}\t{tags}")
    counts = Counter((told, labels.get((name, told), "unlabelled")) for name, told in found)
    for (name, told), shown in sorted(found.items(), key=lambda item: item[0][::-1]):
        click.echo(f"{name}\t{told}\t{labels.get((name, told), 'unlabelled')}\t{shown}")
    for (told, label), count in sorted(counts.items()):
        click.echo(f"{count:>5} {told}: {label}")


if __name__ == "__main__":
    main()
