"""What the traces of earlier writes cost: `load noco` with a real audit, and `plan` with every lead revisited."""

import logging

from benchmarks.scale import answers
from benchmarks.scale.bench import OBJECTS, Bench, Comparison, Figure
from benchmarks.scale.installation import REGION, Site
from benchmarks.scale.measuring import REPEATS, Measured, median
from benchmarks.scale.world import ROWS_AT_ONCE, World
from osmleads_core.sidecar.connection import scalar

ENTRIES = 5_000_000

log = logging.getLogger("benchmark")

_REVISIT = """
    with columns as (
        insert into nc_columns_v2 (id, fk_model_id, column_name, base_id)
        select 'b_' || name, %(table)s, name, %(base)s
        from unnest('{{id,scraped_at,lead_updated_at}}'::text[]) as name
        returning id
    )
    update {table} set scraped_at = '{at}', lead_updated_at = '{at}', updated_at = '{at}', updated_by = %(user)s::text,
        nc_row_meta = (
            select json_object_agg(id, json_build_object('modifiedBy', %(user)s::text, 'modifiedTime', '{at}'))
            from columns
        )
    where source = 'OSM'
"""


def audit(bench: Bench) -> Comparison:
    """On one country's leads. The whole table loads slower, and would hide more of the audit's cost."""
    world = bench.generated(OBJECTS)
    site = Site("audit", world, bench.rules).create()
    _empty_audit(world)
    site.run("load", "noco")
    without = _later_loads(site, keeps_entries=False)
    entries, size = _fill_audit(world, round(ENTRIES * bench.scale))
    first, loaded = site.run("load", "noco")
    with_audit = _later_loads(site, keeps_entries=True)
    answers.check_snapshot(site)
    site.drop()
    _empty_audit(world)
    return Comparison(
        f"{world.rows:,} leads, 1% of them changed each time, and {entries:,} entries in {size / 1e9:.1f} GB",
        {"without an audit": without, "reading all of it": first, "with the audit": with_audit},
        [Figure("with / without", with_audit.seconds / without.seconds, at_most=1.5)],
        {"changes kept of the whole audit": loaded["recorded_changes"]},
    )


def revisited(bench: Bench) -> Comparison:
    """The scraper is a shared user here, so the shape of each write has to be worked out."""
    world = bench.generated(OBJECTS)
    site = Site("revisited", world, bench.rules).create()
    site.configure(users={"shared": [world.sandbox.scraper_email]})
    bench.planned(site, month=1)
    before = site.run("plan", REGION)
    values = {"table": world.table.table_id, "base": world.sandbox.noco_base_id}
    with world.connect() as connection:
        revisit = _REVISIT.format(table=world.table.relation, at="2025-06-01 08:00")
        visits = connection.execute(revisit, values | {"user": world.sandbox.scraper_id}).rowcount
        site.run("load", "noco")
        after = site.run("plan", REGION)
        connection.execute("delete from nc_columns_v2 where fk_model_id = %(table)s", values)
    answers.expect("what is planned after the visits", after[1]["actions"], before[1]["actions"])
    site.drop()
    world.drop()
    return Comparison(
        f"{world.objects:,} objects and {world.rows:,} leads, of which {visits:,} are revisited",
        {"plan before": before[0], "plan after": after[0]},
        [],
    )


def _later_loads(site: Site, *, keeps_entries: bool) -> Measured:
    runs = []
    for _ in range(REPEATS):
        changed = site.world.enrich()
        if not keeps_entries:
            _empty_audit(site.world)
        measured, snapshot = site.run("load", "noco")
        answers.expect("the number of changed rows", snapshot["changed_rows"], changed)
        runs.append(measured)
    return median(runs)


def _empty_audit(world: World) -> None:
    with world.connect() as connection:
        connection.execute("truncate nc_audit_v2")


def _fill_audit(world: World, entries: int) -> tuple[int, int]:
    """Returns how many entries there are, and their size."""
    log.info("Generating %s audit entries", f"{entries:,}")
    sandbox, table = world.sandbox, world.table
    with world.connect() as connection:
        scraped = scalar(connection, f"select count(*) from {table.relation} where source = 'OSM'")
        names = {"table": table.relation, "table_id": table.table_id, "base": sandbox.noco_base_id}
        names |= {"scraper": sandbox.scraper_id, "email": sandbox.scraper_email}
        for first in range(1, world.rows + 1, ROWS_AT_ONCE):
            share = {
                "first": first,
                "last": first + ROWS_AT_ONCE - 1,
                "visits": (entries - world.rows) / scraped,
            }
            connection.execute(world.script("audit.sql", **names, **share))
        connection.execute("vacuum analyze nc_audit_v2")
        [row] = connection.execute("select count(*), pg_table_size('nc_audit_v2') as size from nc_audit_v2")
    return row["count"], row["size"]
