"""python -m benchmarks.export [ROWS]: the time and memory of `osmleads export`, and whether DuckDB reads every row."""

import sys
import tempfile
from pathlib import Path

import click
import duckdb

from benchmarks.review_page import SETTINGS
from benchmarks.scale.measuring import measure
from osmleads.config.workspace import Workspace
from osmleads_core.sidecar.server import EmbeddedServer

_SEED = """
    create temporary table numbers as select generate_series(1, {rows})::bigint as n;
    insert into raw.lead (id, loaded_in, name, category, address, city, country_code, phone, website, source)
    select n, 1, 'Café ' || md5(n::text), 'cafe', n || ' Rue Grimaldi', 'Monaco', 'mc', '+377 ' || n,
        'https://' || n || '.example', 'OSM'
    from numbers;
    insert into ledger.lead_standing (noco_record_id, claim, region_id) select n, 1, 'town' from numbers;
    insert into ledger.stored_object (osm_type, osm_id, tags_hash, lat, lon)
    select 'node', n, gen_random_uuid(), 43 + n / 1e7, 7 + n / 1e7 from numbers;
    insert into ledger.osm_source_presence (region_id, osm_type, osm_id, source_presence_state, completeness_status)
    select 'town', 'node', n, 'present', 'complete' from numbers;
    insert into ledger.stored_mapping (
        noco_table_id, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule, first_mapped_at,
        last_confirmed_at
    )
    select noco_table_id, n, 'node', n, 'exact', 'rank_1', now(), now() from numbers, raw.setting;
    analyze
"""
_COUNTS = {
    "csv": "select count(lat) from read_csv(?)",
    "geojson": "select json_array_length(json -> 'features') from read_json_objects(?, maximum_object_size = 2e9)",
}


@click.command()
@click.argument("rows", type=click.IntRange(1), default=1_000_000)
def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "osmleads.toml")
        config.write_text(SETTINGS)
        workspace = Workspace(config)
        try:
            with workspace.connect() as connection:
                connection.execute(_SEED.format(rows=rows))
            for suffix, count in _COUNTS.items():
                out = Path(folder, f"leads.{suffix}")
                run = measure(
                    [sys.executable, "-m", "osmleads", "--config", config, "export", "--out", out], []
                )
                [(read,)] = duckdb.execute(count, [str(out)]).fetchall()
                click.echo(
                    f"{suffix}: {run.seconds:.0f} s, peak {run.process_mb} MB; DuckDB reads {read:,} rows"
                )
                if read != rows:
                    raise SystemExit(1)
        finally:
            EmbeddedServer(workspace.settings.sidecar.dir).stop()


if __name__ == "__main__":
    main()
