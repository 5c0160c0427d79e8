"""How usable new leads are: `python -m benchmarks.new_leads --extracts FOLDER [--against CHECKOUT]`.

Plans four real extracts for an empty table, with both shipped profiles. Then it plans them again without any city
tag, and holds each city that osmleads derives against the `addr:city` that was hidden.
"""

# The town is the tests' own helper, which has no types.
# mypy: allow-untyped-calls

import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import click
import osmium
import phonenumbers

from benchmarks.cases import new_town

Lead = dict[str, str]
Creates = dict[tuple[str, int], Lead]
CITY_TAGS = {"addr:city", "addr:town", "addr:village", "addr:municipality", "addr:hamlet", "contact:city"}
_CREATES = """
    select osm_type::text, osm_id, values_after from ledger.action
    where kind = 'create' and plan_id in (select id from ledger.plan where region_id = %s)
"""


@dataclass(frozen=True)
class Place:
    name: str
    country: str
    file: Path
    as_of: str


PLACES = (
    Place("monaco", "MC", Path("monaco-2026-07-10.osm.pbf"), "2026-07-10"),
    Place("andorra", "AD", Path("andorra-2021-06-22.osm.pbf"), "2021-06-22"),
    Place("malta", "MT", Path("malta-2018-08-27.osm.pbf"), "2018-08-27"),
    Place("helsinki", "FI", Path("helsinki-2019-04-22.osm.pbf"), "2019-04-22"),
)


def plain(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text.casefold())))


def has_street(lead: Lead, _: str) -> bool:
    """Some part of the address has letters, and is neither the town nor another column."""
    others = {plain(lead[name]) for name in ("city", "area", "state_region", "postcode", "lead_country")}
    return any(len(plain(part)) > 1 and plain(part) not in others for part in lead["address"].split(","))


def is_dialable(lead: Lead, country: str) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(re.split("[;,]", lead["phone"])[0], country))
    except phonenumbers.NumberParseException:
        return False


SHARES: dict[str, Callable[[Lead, str], object]] = {
    "city": lambda lead, _: lead["city"],
    "street": has_street,
    "any phone": lambda lead, _: lead["phone"],
    "dialable": is_dialable,
    "from abroad": lambda lead, _: is_dialable(lead, "ZZ"),
}


def planned(program: Path, places: list[Place]) -> list[Creates]:
    with new_town() as town:
        profiles = ["luxeillum", "saas_redesign"]
        town.configure(dbt_project=None, regions=None)
        town.configure(
            regions={each.name: {"countries": [each.country], "profiles": profiles} for each in places}
        )

        def run(*arguments: str | Path) -> None:
            ran = subprocess.run(
                [program, "--config", town.config, *arguments], capture_output=True, text=True
            )
            if ran.returncode:
                raise click.ClickException(ran.stderr)

        run("load", "noco")
        for place in places:
            is_dated = osmium.FileProcessor(place.file).header.get("osmosis_replication_timestamp")
            run(
                "load",
                "osm",
                place.name,
                "--file",
                place.file,
                *([] if is_dated else ["--as-of", place.as_of]),
            )
            run("plan", place.name)
        return [
            {
                (row["osm_type"], row["osm_id"]): row["values_after"]
                for row in town.sql(_CREATES, [place.name])
            }
            for place in places
        ]


def without_cities(place: Place, folder: Path) -> tuple[Place, dict[tuple[str, int], str]]:
    """A copy in which no building gives the city away either, and each object's `addr:city`."""
    hidden, copy = {}, folder / place.file.name
    objects = osmium.FileProcessor(place.file)
    with osmium.SimpleWriter(copy, header=objects.header) as writer:
        for item in objects:
            tags = dict(item.tags)
            if "addr:city" in tags:
                hidden[type(item).__name__.lower(), item.id] = tags["addr:city"]
            writer.add(item.replace(tags={key: tags[key] for key in tags.keys() - CITY_TAGS}))  # type: ignore[union-attr]
    return replace(place, file=copy), hidden


def print_shares(title: str, places: list[Place], creates: list[Creates]) -> None:
    click.echo(f"\n{title:<10}{'creates':>8}" + "".join(f"{name:>13}" for name in SHARES))
    rows = {
        place.name: [(lead, place.country) for lead in leads.values()]
        for place, leads in zip(places, creates, strict=True)
    }
    for name, leads in (rows | {"all": [lead for some in rows.values() for lead in some]}).items():
        shares = (sum(bool(has(*lead)) for lead in leads) / len(leads) for has in SHARES.values())
        click.echo(f"{name:<10}{len(leads):>8,}" + "".join(f"{share:>13.1%}" for share in shares))


def print_agreement(program: Path, places: list[Place]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        copies, cities = zip(*(without_cities(place, Path(scratch)) for place in places), strict=True)
        creates = planned(program, list(copies))
    total: Counter[bool] = Counter()
    for place, hidden, leads in zip(places, cities, creates, strict=True):
        pairs = [(hidden[key], leads[key]["city"]) for key in leads.keys() & hidden.keys()]
        others = Counter(pair for pair in pairs if plain(pair[0]) != plain(pair[1]))
        total += {True: len(pairs) - others.total(), False: others.total()}
        click.echo(f"\n{place.name}: {len(pairs) - others.total()} of {len(pairs)} derived cities agree")
        for (tagged, derived), count in sorted(others.items(), key=lambda item: (-item[1], item[0])):
            click.echo(f"{count:>5} tagged {tagged!r}, derived {derived!r}")
    click.echo(f"\nall: {total[True]} of {total.total()} agree ({total[True] / total.total():.1%})")


@click.command()
@click.option("--extracts", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--against",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkout of an earlier release, with its .venv.",
)
def main(extracts: Path, against: Path | None) -> None:
    """Print the creates of each place, and their shares with a city, a street and a phone."""
    places = [replace(place, file=extracts.absolute() / place.file) for place in PLACES]
    ours = Path(sys.executable).with_name("osmleads")
    if against:
        print_shares("before", places, planned(against / ".venv/bin/osmleads", places))
    print_shares("now", places, planned(ours, places))
    print_agreement(ours, places)


if __name__ == "__main__":
    main()
