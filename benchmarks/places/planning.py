"""Takes each set through the loaders and the models, and scores its pairs again under other weights."""

# The towns and the throwaway server are the tests' own helpers, which have no types.
# mypy: allow-untyped-calls

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import click

from benchmarks.places.figures import Matches
from benchmarks.places.sets import Pair, Places
from osmleads.dbt.runner import PREFIX, SHARED_SCHEMA, dbt_variables, region_schema
from osmleads.scoring.weights import SEED, Weights
from osmleads_core.sidecar.connection import Row, connect
from tests.support.servers import THROWAWAY, Postgres
from tests.support.town import Town, Towns

REGION = "town"


@dataclass(frozen=True)
class Planned:
    places: Places
    town: Town
    scoring_sql: str

    def candidates(self, weights: Weights, columns: str = "score") -> dict[Pair, Row]:
        """What `similar_pairs` gives under these weights."""
        with connect(self.town.sidecar_dsn) as sidecar, sidecar.transaction(force_rollback=True):
            sidecar.execute("set local jit = off; set local enable_nestloop = off")
            sidecar.cursor().executemany(
                f"update {SHARED_SCHEMA}.{SEED} set weight = %s where feature = %s",
                [(weight, feature) for feature, weight in weights.items()],
            )
            rows = sidecar.execute(
                f"select noco_record_id, osm_id, {columns} from ({self.scoring_sql}) as pairs order by 1, place"
            )
            return {(row["noco_record_id"], row["osm_id"]): row for row in rows}

    def matches(self, scores: dict[Pair, float]) -> Matches:
        """These scores of ranks 7 and 8, with the build's adoptions and its collisions at ranks 3 to 6."""
        with connect(self.town.sidecar_dsn) as sidecar:
            adopted = sidecar.execute(
                f"select noco_record_id, osm_id from {region_schema(REGION)}.lead_mappings"
            )
            contested = sidecar.execute(
                "select noco_record_id, osm_id, confidence "
                f"from {region_schema(REGION)}.proposed_adoptions order by 1, 2"
            )
            pairs = {(row["noco_record_id"], row["osm_id"]) for row in adopted}
            ranked = {(row["noco_record_id"], row["osm_id"]): float(row["confidence"]) for row in contested}
        return Matches(pairs, {pair: score for pair, score in (ranked | scores).items() if pair not in pairs})


@contextmanager
def planned(sets: Sequence[Places]) -> Iterator[list[Planned]]:
    for places in sets:
        if not all((places.folder / f"{name}.csv").is_file() for name in ("osm", "leads", "labels")):
            raise click.UsageError(f"{places.folder} lacks osm.csv, leads.csv or labels.csv.")
    with tempfile.TemporaryDirectory(prefix="osmleads-places-") as scratch:
        postgres = Postgres(Path(scratch) / "postgres", settings=THROWAWAY)
        postgres.start()
        try:
            towns = Towns(postgres, SimpleNamespace(mktemp=lambda _: Path(tempfile.mkdtemp(dir=scratch))))
            variants = [variant for places in sets for variant in places.variants()]
            done = [(places, built(towns.open(), places)) for places in variants]
            scoring_sql = _compiled(done[0][1], "similar_pairs")
            yield [Planned(places, town, scoring_sql) for places, town in done]
        finally:
            postgres.stop()


def built(town: Town, places: Places) -> Town:
    click.echo(f"Building {places.title}", err=True)
    town.configure(regions={REGION: {"countries": places.countries(), "profiles": ["luxeillum"]}})
    town.table.insert_many(places.leads())
    town.snapshot()
    town.load("2026-01-01", objects=places.objects())
    town.build()
    return town


def _compiled(town: Town, model: str) -> str:
    """Without the database's name, so that it runs in every set's sidecar."""
    variables, target = dbt_variables(town.sidecar_dsn, PREFIX, threads=1), town.folder / "target"
    project = town.workspace.rules.folder
    command: list[str | Path] = [Path(sys.executable).with_name("dbt"), "compile", "--select", model]
    command += ["--indirect-selection", "empty"]
    command += ["--vars", f"{{region: {REGION}}}", "--project-dir", project, "--profiles-dir", project]
    command += ["--target-path", target, "--log-path", target]
    subprocess.run(command, env=os.environ | variables, check=True, stdout=subprocess.DEVNULL)
    compiled = next((target / "compiled").rglob(f"{model}.sql")).read_text()
    return str(compiled.replace(f'"{variables["OSMLEADS_DBT_DATABASE"]}".', ""))
