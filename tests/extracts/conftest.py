"""A working folder with a sidecar of its own, in which extracts are written and loaded."""

import itertools
import json
from dataclasses import dataclass

import pytest

from osmleads.cli import main
from osmleads.demo.extracts import OsmObject, write_extract
from osmleads_core.sidecar.connection import connect
from osmleads_core.sidecar.migrate import migrate

SETTINGS = """
[sidecar]
dsn_file = "dsn"

[noco]
url = "http://127.0.0.1:9"
table_id = "unused"
schema = "public"
table = "unused"

[geofabrik]
base_url = "{base_url}"
retry_wait_seconds = 0

[regions.monaco]
geofabrik = "{geofabrik}"
countries = {countries}
profiles = ["luxeillum"]

[regions.andorra]
countries = ["AD"]
profiles = ["luxeillum"]
"""


@dataclass
class Reply:
    exit_code: int
    data: dict

    @property
    def said(self):
        return self.data.get("error") or self.data["message"]


class Desk:
    BOX = (7.40, 43.72, 7.45, 43.76)

    def __init__(self, folder, dsn, capsys):
        self.folder, self.dsn, self.capsys = folder, dsn, capsys
        self.config = folder / "osmleads.toml"
        self.connection = connect(dsn)
        self.numbers = itertools.count(1)
        (folder / "dsn").write_text(dsn)
        self.configure()

    def configure(self, base_url="http://127.0.0.1:9", geofabrik="europe/monaco", countries=("MC",)):
        self.config.write_text(
            SETTINGS.format(base_url=base_url, geofabrik=geofabrik, countries=json.dumps(countries))
        )

    def thing(self, name, /, lat=43.73, lon=7.42, **tags):
        kind = {"n": "node", "w": "way", "r": "relation"}[name[0]]
        return OsmObject(kind, int(name[1:]), tags, lat, lon)

    def cafe(self, name, /, **details):
        return self.thing(name, **{"amenity": "cafe", "name": f"Cafe {name}"} | details)

    def extract(self, time, *objects, suffix=".osm.pbf", box=BOX, filler=1000):
        return write_extract(self.folder / f"extract{next(self.numbers)}{suffix}", objects, time, box, filler)

    def run(self, *arguments):
        exit_code = main(["--config", str(self.config), *map(str, arguments), "--json"])
        return Reply(exit_code, json.loads(self.capsys.readouterr().out))

    def load(self, file, *options, region="monaco"):
        return self.run("load", "osm", region, "--file", file, *options)

    def month(self, time, *objects, **details):
        return self.load(self.extract(time, *objects, **details))

    def sql(self, statement, *values):
        cursor = self.connection.execute(statement, values or None)
        return [tuple(row.values()) for row in cursor] if cursor.description else None

    def watch(self, *names):
        """As a lead that names these objects does."""
        for thing in map(self.thing, names):
            self.sql(
                "insert into raw.osm_watch values (%s, %s, nextval('raw.osm_watch_seq'))",
                thing.type,
                thing.id,
            )

    def live(self, column="tags"):
        return dict(
            self.sql(
                f"select left(osm_type, 1) || osm_id, {column} from raw.osm_object where last_seen_at is null"
            )
        )

    def spans(self, name):
        return self.sql(
            """
            select first_seen_at::date::text, last_seen_at::date::text from raw.osm_object
            where left(osm_type, 1) || osm_id = %s order by 1
            """,
            name,
        )

    def looked_for(self, snapshot_id):
        rows = self.sql(
            """
            select left(osm_type, 1) || osm_id from raw.osm_watch
            where since_seq <= (select watch_seq from ledger.source_snapshot where id = %s)
            """,
            snapshot_id,
        )
        return {name for (name,) in rows}

    def late_sightings(self):
        return self.sql("select left(osm_type, 1) || osm_id, seen_at::date::text from raw.osm_late_sighting")

    def last_attempt(self):
        query = "select * from ledger.source_snapshot order by downloaded_at desc limit 1"
        return self.connection.execute(query).fetchone()

    def evidence(self):
        """All that missing counts are worked out from."""
        return (
            self.sql("select * from raw.osm_object order by 1, 2, 3, 4"),
            self.sql("select id, data_time from ledger.source_snapshot where is_in_sequence order by 1"),
        )


@pytest.fixture(scope="session")
def migrated_sidecar(postgres):
    dsn = postgres.create_database()
    with connect(dsn) as connection:
        migrate(connection, dsn)
    return dsn


@pytest.fixture
def desk(postgres, migrated_sidecar, tmp_path, capsys):
    desk = Desk(tmp_path, postgres.create_database(template=migrated_sidecar), capsys)
    yield desk
    desk.connection.close()
    postgres.drop_database(desk.dsn)


@pytest.fixture
def real(shared_data):
    return lambda name: shared_data / "osm" / f"{name}.osm.pbf"
