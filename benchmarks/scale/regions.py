"""One `run --all` over many small regions, each a country of its own, downloaded from a loopback server."""

import csv

from benchmarks.scale import answers
from benchmarks.scale.bench import Bench, Comparison
from benchmarks.scale.installation import Site
from osmleads_core.sidecar.connection import scalar
from tests.support._serving import serving
from tests.support.geofabrik import Geofabrik

REGIONS = 50
OBJECTS_OF_A_REGION = 1000


def run_all(bench: Bench) -> Comparison:
    world = bench.generated(REGIONS * OBJECTS_OF_A_REGION)
    with next(bench.rules.rglob("countries.csv")).open(encoding="utf-8") as seed:
        countries = [row["iso2"] for row in csv.DictReader(seed)][:REGIONS]
    with world.connect() as connection:
        connection.execute(
            f"update {world.table.relation} as lead set lead_country = (%s::text[])[1 + n %% %s] "
            "from answer where answer.id = lead.id",
            [countries, REGIONS],
        )
    site = Site("regions", world, bench.rules).create()
    with serving(Geofabrik()) as mirror:
        regions = {}
        for part, country in enumerate(countries):
            path = f"world/land{part}"
            mirror.list_region(path, countries=[country])
            mirror.publish(path, world.extract(1, part=part, parts=REGIONS))
            regions[f"land{part}"] = {"geofabrik": path, "countries": [country], "profiles": ["luxeillum"]}
        site.configure(regions=regions, geofabrik={"base_url": mirror.url})
        with site.watching_disk() as sizes:
            measured, _ = site.run("run", "--all")
    with site.connect() as connection:
        planned = scalar(
            connection, "select count(distinct region_id) from ledger.plan where mapped_leads > 0"
        )
    answers.expect("the number of regions that adopted leads", planned, REGIONS)
    facts = {"sidecar in GB": site.gigabytes(), "at the peak": max(sizes)}
    site.drop()
    world.drop()
    return Comparison(
        f"{REGIONS} regions; {world.objects:,} objects and {world.rows:,} leads",
        {"run --all": measured},
        [],
        facts,
    )
