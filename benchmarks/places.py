"""Precision and recall of `plan` on labelled places: `python -m benchmarks.places`.

Data and labels: Pasquale Balsebre, Dezhong Yao, Gao Cong and Zhen Hai,
"Geospatial Entity Resolution", WWW 2022.
"""

# The lead table and the town are the tests' own helpers, which have no types.
# mypy: allow-untyped-calls

import csv
import json
import tempfile
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path

import click
import tomlkit

from osmleads.demo.extracts import OsmObject
from tests.support.lead_table import LeadTable
from tests.support.servers import THROWAWAY, Postgres
from tests.support.town import Town

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "places"
SETS = (
    ("pittsburgh-yelp", "Pittsburgh", "US"),
    ("edinburgh-yelp", "Edinburgh", "GB"),
    ("edinburgh-foursquare", "Edinburgh", "GB"),
)
CATEGORY = "restaurant"

Pair = tuple[int, int]  # a lead's id and an object's


@dataclass(frozen=True)
class Figures:
    adoptions: int
    precision: float | None
    automatic_recall: float | None
    recall_with_review: float | None


@dataclass(frozen=True)
class Places:
    """One city's folder, with osm.csv, leads.csv and labels.csv."""

    folder: Path
    city: str
    country: str

    def rows(self, name: str) -> list[dict[str, str]]:
        with (self.folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def fields(self, row: dict[str, str]) -> dict[str, str]:
        common = {"city": self.city, "country": self.country, "category": CATEGORY}
        return {column: row[column] for column in ("name", "address", "postcode")} | common

    def figures(self, adopted: Collection[Pair], candidates: Collection[Pair]) -> Figures:
        """A pair without a label counts neither for nor against."""
        labels = {
            (int(row["lead_id"]), int(row["osm_id"])): row["same"] == "1" for row in self.rows("labels")
        }
        findable = {lead for (lead, _), same in labels.items() if same}
        verdicts = [labels[pair] for pair in adopted if pair in labels]
        found = {pair[0] for pair in (*adopted, *candidates) if labels.get(pair)}
        return Figures(
            adoptions=len(adopted),
            precision=_share(sum(verdicts), len(verdicts)),
            automatic_recall=_share(sum(verdicts), len(findable)),
            recall_with_review=_share(len(found), len(findable)),
        )


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def node_of(places: Places, row: dict[str, str]) -> OsmObject:
    street, comma, number = row["address"].rpartition(", ")
    tags = {
        "amenity": CATEGORY,
        "name": row["name"],
        "addr:street": street if comma else number,
        "addr:housenumber": number if comma else "",
        "addr:postcode": row["postcode"],
        "addr:city": places.city,
    }
    filled = {key: value for key, value in tags.items() if value}
    return OsmObject("node", int(row["id"]), filled, float(row["lat"]), float(row["lon"]))


def through_plan(places: Places, postgres: Postgres, folder: Path) -> Figures:
    """Loads a lead table and an extract, plans, and reads the ledger."""
    table = LeadTable(postgres)
    settings = tomlkit.loads(table.settings_toml(folder)).unwrap()
    town = Town(folder, postgres.create_database(), table, settings)
    town.configure(regions={"town": {"countries": [places.country], "profiles": ["luxeillum"]}})
    table.insert_many(
        [{"id": int(row["id"]), "source": "directory", **places.fields(row)} for row in places.rows("leads")]
    )
    town.snapshot()
    town.load("2026-01-01", objects=[node_of(places, row) for row in places.rows("osm")])
    town.plan()

    adopted = town.sql("select noco_record_id, osm_id from ledger.noco_lead_mapping where active")
    candidates = town.sql("""
        select noco_record_id, osm_id
        from (
            select noco_record_id, candidate_osm_id as osm_id, row_number() over (
                partition by noco_record_id order by confidence desc, candidate_osm_id
            ) as place
            from ledger.adoption_candidate
            where candidate_osm_id is not null
        ) as candidates
        where place <= 3
    """)
    return places.figures(
        *([(row["noco_record_id"], row["osm_id"]) for row in rows] for rows in (adopted, candidates))
    )


@click.command()
@click.option(
    "--set",
    "sets",
    type=(click.Path(path_type=Path), str, str),
    multiple=True,
    metavar="FOLDER CITY COUNTRY",
    help=f"Another labelled set. Without it, the three in {DATA}.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def main(sets: tuple[tuple[Path, str, str], ...], as_json: bool) -> None:
    """Print precision, automatic recall and recall with review for each labelled set."""
    default = [(DATA / name, city, country) for name, city, country in SETS]
    chosen = [Places(*given) for given in sets or default]
    for places in chosen:
        if not all((places.folder / f"{name}.csv").is_file() for name in ("osm", "leads", "labels")):
            raise click.UsageError(f"{places.folder} lacks osm.csv, leads.csv or labels.csv; pass --set.")
    results = {}
    with tempfile.TemporaryDirectory(prefix="osmleads-places-") as scratch:
        postgres = Postgres(Path(scratch) / "postgres", settings=THROWAWAY)
        postgres.start()
        try:
            for places in chosen:
                click.echo(f"Planning {places.folder.name}", err=True)
                folder = Path(tempfile.mkdtemp(dir=scratch))
                results[places.folder.name] = asdict(through_plan(places, postgres, folder))
        finally:
            postgres.stop()
    if as_json:
        click.echo(json.dumps(results))
        return
    click.echo(
        f"{'set':<24}{'adoptions':>10}{'precision':>20}{'automatic recall':>20}{'recall with review':>20}"
    )
    for name, figures in results.items():
        adoptions, *shares = figures.values()
        cells = ("none" if share is None else f"{share:.1%}" for share in shares)
        click.echo(f"{name:<24}{adoptions:>10}" + "".join(f"{cell:>20}" for cell in cells))


if __name__ == "__main__":
    main()
