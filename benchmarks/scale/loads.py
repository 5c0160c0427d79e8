"""`load osm` beside osm2pgsql, and `load noco` beside a bare COPY."""

import shutil

from psycopg import sql

from benchmarks.scale import answers
from benchmarks.scale.bench import Bench, Comparison, Figure
from benchmarks.scale.installation import REGION, Site
from benchmarks.scale.measuring import REPEATS, median
from benchmarks.scale.world import HERE
from osmleads_core.sidecar import conda
from osmleads_core.sidecar.account import programs_cache
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import WrongCall
from osmleads_core.sidecar.server import MAJOR_VERSION, program


def load_osm(bench: Bench) -> Comparison:
    if (osm2pgsql := shutil.which("osm2pgsql")) is None:
        raise WrongCall("osm2pgsql is not on the PATH; install it from Debian or conda-forge.")
    extract = bench.world.extract(1, whole_map=True)
    site, peer = (Site(name, bench.world, bench.rules) for name in ("extract", "osm2pgsql"))
    flex = (osm2pgsql, "--output=flex", "--style", HERE / "businesses.lua", "--database", peer.dsn, extract)
    our_runs, their_runs = [], []
    for _ in range(REPEATS):
        site.create().run("status")
        measured, loaded = site.run("load", "osm", REGION, "--file", extract)
        our_runs.append(measured)
        with peer.create().connect() as connection:
            _add_postgis(connection)
            their_runs.append(peer.measure(*flex))
            kept = scalar(connection, "select count(*) from business where lat is not null")
    ours, theirs = median(our_runs), median(their_runs)
    answers.check_objects(site, month=1)
    answers.expect("what osm2pgsql kept", kept, loaded["kept_objects"])
    site.drop()
    peer.drop()
    objects = sum(loaded["counts"].values())
    return Comparison(
        f"{objects:,} objects in {extract.stat().st_size / 1e6:,.0f} MB, {kept:,} kept",
        {"load osm": ours, "osm2pgsql": theirs},
        [Figure("load osm / osm2pgsql", ours.seconds / theirs.seconds, at_most=1.2)],
    )


def _add_postgis(connection: Connection) -> None:
    """osm2pgsql insists on it. It is installed apart from the embedded server's programs."""
    prefix = conda.install(
        f"postgis-{MAJOR_VERSION}", [f"postgresql={MAJOR_VERSION}", "postgis"], cache=programs_cache()
    )
    paths = {
        "extension_control_path": f"$system:{prefix / 'share'}",
        "dynamic_library_path": f"$libdir:{prefix / 'lib'}",
    }
    for name, path in paths.items():
        setting = sql.SQL(f"set {name} = {{}}").format(path)
        connection.execute(setting)
        connection.execute(sql.SQL(f"alter database {connection.info.dbname} {{}}").format(setting))
    connection.execute("create extension postgis")


def load_noco(bench: Bench) -> Comparison:
    world, site = bench.world, bench.loaded.create()
    copy_to_nowhere = f"copy {world.table.relation} to stdout"
    psql = (program("psql"), "-Xq", "-o", "/dev/null", world.sandbox.noco_database.dsn("nocodb"))
    with world.connect() as connection:
        # It also brings the table into the cache, for both sides alike.
        size = scalar(
            connection,
            f"select pg_table_size(%s), count(name) from {world.table.relation}",
            [world.table.relation],
        )
    floors = [site.measure(*psql, "-c", copy_to_nowhere)]
    first, _ = site.run("load", "noco")
    floors.append(site.measure(*psql, "-c", copy_to_nowhere))
    changed = world.enrich()
    again, snapshot = site.run("load", "noco")
    floor = median([*floors, site.measure(*psql, "-c", copy_to_nowhere)])
    answers.expect("the number of changed rows", snapshot["changed_rows"], changed)
    answers.check_snapshot(site)
    return Comparison(
        f"{world.rows:,} rows in {size / 1e9:.2f} GB, then {changed:,} changed",
        {"COPY": floor, "first load noco": first, "load noco, 1% changed": again},
        [
            Figure("first / COPY", first.seconds / floor.seconds, at_most=8),
            Figure("1% changed / COPY", again.seconds / floor.seconds, at_most=2),
        ],
        {"sidecar in GB": site.gigabytes()},
    )
