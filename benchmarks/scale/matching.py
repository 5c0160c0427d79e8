"""Ranks 1 to 8 beside Splink. Both start from the same normalised keys."""

import csv
import importlib.util
import logging
import sys
import tempfile
from pathlib import Path

from benchmarks.places.figures import Matches
from benchmarks.places.sets import Pair
from benchmarks.scale import answers
from benchmarks.scale.bench import OBJECTS, Bench, Comparison, Figure
from benchmarks.scale.installation import REGION, Site
from benchmarks.scale.measuring import REPEATS, Measured, measure, median
from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import dbt_build, region_schema
from osmleads_core.sidecar.connection import Connection
from osmleads_core.sidecar.errors import WrongCall

_BUILDS = {
    "keys": ["+barred_pairs,tag:regional", "+standing_duplicates,tag:regional"],
    "ranks": ["name_signatures+,+similar_pairs", "barred_pairs+,+similar_pairs", "proposed_adoptions"],
}
_KEYS = """
    name_key, site_keys[1], phone_keys[1], nullif(split_part(address_key, '|', 1), ''),
    nullif(split_part(address_key, '|', 2), ''), city_key, postcode_key, category_group, lat, lon
"""
# Splink wants one id a row. This one is the generated business's number.
_NUMBER = "osm_id / case osm_type when 'node' then 5000 when 'way' then 500 else 5 end"


def ranks(bench: Bench) -> Comparison:
    if not has_splink():
        raise WrongCall("Splink is not installed; run `pip install -r requirements-bench.lock`.")
    world = bench.generated(OBJECTS)
    site, schema = Site("ranks", world, bench.rules).create(), region_schema(REGION)
    site.load_month(1)
    site.python("-m", __name__, site.config, "keys")
    with answers.with_answers(site, month=1) as sidecar:
        our_runs, their_runs = [], []
        for _ in range(REPEATS):
            our_runs.append(site.python("-m", __name__, site.config, "ranks"))
            measured, their_matches = splink(sidecar, schema, _NUMBER)
            their_runs.append(measured)
        ours, theirs = median(our_runs), median(their_runs)

        def pairs(rows: str) -> set[Pair]:
            return {(row["noco_record_id"], row["n"]) for row in sidecar.execute(rows)}

        def found(model: str, where: str = "true") -> set[Pair]:
            return pairs(f"select noco_record_id, {_NUMBER} as n from {schema}.{model} where {where}")

        right = pairs(f"select * from answer where kind <> 'scraped' and n <= {world.objects}")
        adopted = found("proposed_adoptions", "match_rank > 2 and collisions = '{}'")
        listed = found("exact_pairs", "is_best") | found("similar_pairs")
        # A lead that names its object is no test of either side.
        named = {lead for lead, _ in pairs("select * from answer where kind = 'scraped'")}
        their_adopted = {pair for pair in their_matches.adopted if pair[0] not in named}
    site.drop()
    quality = {
        "osmleads": _quality(right, adopted, listed),
        "Splink": _quality(right, their_adopted, set(their_matches.scores)),
    }
    return Comparison(
        f"{world.objects:,} objects and {world.rows:,} leads",
        {"ranks 1 to 8": ours, "Splink": theirs},
        [
            Figure("ranks / Splink", ours.seconds / theirs.seconds, at_most=1.5),
            Figure("precision", quality["osmleads"]["precision"], at_least=quality["Splink"]["precision"]),
        ],
        quality,
    )


def has_splink() -> bool:
    return importlib.util.find_spec("splink") is not None


def splink(sidecar: Connection, schema: str, object_id: str) -> tuple[Measured, Matches]:
    exports = {
        "leads": f"select noco_record_id, {_KEYS} from {schema}.region_leads",
        "objects": f"select {object_id}, {_KEYS} from {schema}.region_objects where is_live_business",
    }
    with tempfile.TemporaryDirectory(prefix="osmleads-splink-") as scratch:
        for name, query in exports.items():
            with (
                Path(scratch, f"{name}.csv").open("wb") as file,
                sidecar.cursor().copy(f"copy ({query}) to stdout (format csv)") as rows,
            ):
                file.writelines(rows)
        measured = measure([sys.executable, "-m", "benchmarks.scale.splink_peer", scratch], [])
        with Path(scratch, "links.csv").open(newline="") as links:
            linked = {(int(lead), int(other)): rest for lead, other, *rest in csv.reader(links)}
    adopted = {pair for pair, (is_adopted, _) in linked.items() if is_adopted == "true"}
    return measured, Matches(adopted, {pair: float(score) for pair, (_, score) in linked.items()})


def _quality(right: set[Pair], adopted: set[Pair], listed: set[Pair]) -> dict[str, float]:
    return {
        "adoptions": len(adopted),
        "precision": len(adopted & right) / max(len(adopted), 1),
        "automatic_recall": len(adopted & right) / len(right),
        "recall_with_review": len((adopted | listed) & right) / len(right),
    }


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO)
    dbt_build(Workspace(sys.argv[1]), _BUILDS[sys.argv[2]], {"region": REGION})
