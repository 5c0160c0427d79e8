"""The normalising and pairing part of the dbt project, built alone on a database of its own."""

import os
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import dict_row

from tests.support._project import copy_project

PLACE_COLUMNS = (
    "name text, website text, phone text, address text, city text, postcode text, category text,"
    " country text, lat float8, lon float8, is_chain boolean"
)
KEYS = "{{ match_keys('name', 'website', 'phone', 'address', 'city', 'postcode', 'category', 'country') }}"
# An object may have `tags` for its other names.
TAGGED = "public.objects, jsonb_concat(coalesce(tags, '{}'), jsonb_build_object('name', name)) as all_tags"
NAMES = (
    "{{ function('tagged_name_keys') }}(all_tags, false) as name_keys,"
    " {{ function('tagged_name_keys') }}(all_tags, true) as old_name_keys,"
    " {{ function('loose_name_keys') }}({{ function('tagged_name_keys') }}(all_tags, false)) as loose_name_keys"
)
# The inputs of the pair models, fed from plain tables instead of snapshots.
INPUTS = {
    "barred_pairs": "select 0::bigint as noco_record_id, 'node' as osm_type, 0::bigint as osm_id",
    "region_objects": (
        f"select osm_type, osm_id, country, {KEYS}, {NAMES}, lat, lon, is_chain, website,"
        f" true as is_live_business from {TAGGED}"
    ),
    "region_leads": f"select noco_record_id, country, {KEYS}, lat, lon, website from public.leads",
    "leads_to_match": "select * from {{ ref('region_leads') }}",
}


class Rules:
    def __init__(self, dsn, folder):
        from osmleads_core.sidecar.migrate import migrate

        self.dsn = dsn
        self.folder = folder
        copy_project(folder, INPUTS)
        self.connection = psycopg.connect(dsn, autocommit=True, row_factory=dict_row)
        migrate(self.connection, dsn)
        self.sql("insert into raw.region_setting values ('none', '{MC}', '{}')")
        self.sql("set search_path = dev_shared, dev_r_none, public")
        self.sql(
            f"create table if not exists public.objects (osm_type text, osm_id bigint, tags jsonb, {PLACE_COLUMNS})"
        )
        self.sql(f"create table if not exists public.leads (noco_record_id bigint, {PLACE_COLUMNS})")

    def dbt(self, *arguments):
        server = conninfo_to_dict(self.dsn)
        variables = {
            "OSMLEADS_DBT_HOST": server["host"],
            "OSMLEADS_DBT_PORT": server.get("port", "5432"),
            "OSMLEADS_DBT_USER": server["user"],
            "OSMLEADS_DBT_DATABASE": server["dbname"],
            "OSMLEADS_DBT_PREFIX": "dev",
        }
        done = subprocess.run(
            [Path(sys.executable).with_name("dbt"), *arguments, "--quiet"],
            cwd=self.folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def sql(self, statement, parameters=None):
        cursor = self.connection.execute(statement, parameters)
        return cursor.fetchall() if cursor.description is not None else []

    def call(self, function, *arguments):
        marks = ", ".join(["%s"] * len(arguments))
        return self.sql(f"select {function}({marks}) as result", arguments)[0]["result"]

    def insert(self, table, rows):
        names = sorted({name for row in rows for name in row})
        columns = sql.SQL(", ").join(map(sql.Identifier, names))
        if rows:
            statement = sql.SQL("copy {} ({}) from stdin").format(sql.SQL(table), columns)
            with self.connection.cursor().copy(statement) as copy:
                for row in rows:
                    copy.write_row([row.get(name) for name in names])

    def compiled(self, model):
        return next((self.folder / "target" / "compiled").rglob(f"{model}.sql")).read_text()

    def rerun(self, *models):
        """Fill models again from the SQL that dbt compiled, which saves starting dbt. Gives their plans."""
        plans = []
        for model in models:
            self.sql(f"drop table {model}")
            schema = "dev_shared" if model == "name_signatures" else "dev_r_none"
            create = f"create unlogged table {schema}.{model} as {self.compiled(model)}"
            [explained] = self.sql(f"explain (analyze, timing off, format json) {create}")
            plans.append(explained["QUERY PLAN"][0]["Plan"])
            self.sql(f"analyze {model}")
        return plans


@pytest.fixture(scope="session")
def rules(postgres, tmp_path_factory):
    built = Rules(postgres.create_database(), tmp_path_factory.mktemp("rules"))
    parts = ("+similar_pairs", "+normalized_leads", "+path:functions/normalizing", "+path:functions/pairs")
    built.dbt("build", "--select", *parts, "--exclude-resource-types", "test unit_test")
    yield built
    built.connection.close()
