"""The `reports` schema, its readers, and the export."""

import csv
import json
from pathlib import Path

import duckdb
import httpx
import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from osmleads.sandbox.client import call
from osmleads_core.sidecar.locks import recording_lock, region_lock
from osmleads_core.sidecar.server import ANALYST, REPORTS_READER

VIEWS = {"lead_status", "duplicate_leads", "leads_gone_but_kept", "region_months", "withheld_values"}


def read_as(town, role, query):
    with psycopg.connect(
        make_conninfo(town.sidecar_dsn, user=role, options="-c lock_timeout=5s")
    ) as connection:
        return connection.execute(query).fetchall()


def statuses(town):
    return {row["noco_record_id"]: row for row in town.sql("select * from reports.lead_status")}


def test_each_lead_has_its_status(story):
    leads, status = story.leads, statuses(story.town)

    def of(lead):
        return tuple(status[lead][name] for name in ("osm_id", "presence", "is_closed", "is_kept_current"))

    assert status.keys() == {row["id"] for row in story.town.table.rows()}
    assert of(leads.refreshed) == (1, "present", False, True)
    assert of(leads.missing) == (4, "missing", False, True)
    assert of(leads.edited) == (3, "stale_confirmed", True, True)
    assert of(leads.unmatched) == (None, None, False, False)
    assert {row["country"] for row in status.values()} == {"MC"}
    assert status[leads.refreshed]["lat"] == story.town.objects["n1"].lat


def test_a_gone_lead_says_why_it_is_kept(story):
    kept = {
        row["noco_record_id"]: row["kept_because"]
        for row in story.town.sql("select * from reports.leads_gone_but_kept")
    }
    assert "edited" in kept[story.leads.edited] and "rejected" in kept[story.leads.rejected]
    assert story.leads.missing not in kept


def test_the_reports_role_reads_the_reports_and_nothing_else(story):
    readable = read_as(
        story.town,
        REPORTS_READER,
        "select relnamespace::regnamespace::text, relname from pg_class where relkind in ('r', 'v') "
        "and relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema') "
        "and has_table_privilege(oid, 'select')",
    )
    assert set(readable) == {("reports", view) for view in VIEWS}
    for view in VIEWS:
        read_as(story.town, REPORTS_READER, f"select * from reports.{view}")


def test_the_guides_queries_have_answers(story):
    guide = (Path(__file__).parents[2] / "docs/guide/month.md").read_text()
    queries = guide.partition("```sql")[2].partition("```")[0].split(";")[:-1]
    months, gone, _withheld, cities = (read_as(story.town, REPORTS_READER, query) for query in queries)
    assert [month[0].month for month in months] == [5, 1]
    assert [lead[1] for lead in gone] == [story.leads.edited]
    assert [city[1] for city in cities] == [1]


def test_the_analyst_reads_the_reports_and_the_provenance(story):
    assert read_as(story.town, ANALYST, "select * from reports.lead_status")
    assert read_as(story.town, ANALYST, "select * from ops_shared.lead_provenance limit 1")


def test_they_outlive_the_builds_and_no_reader_holds_up_a_plan(story, copies):
    town = copies(story.town)
    before = statuses(town)
    town.sql("drop schema ops_shared cascade; create view public.mine as select * from reports.lead_status")
    with town.workspace.connect() as busy, region_lock(busy, "town"), recording_lock(busy):
        assert statuses(town) == before
    # A plan that wanted a lock on anything behind the views would wait for this reader.
    town.sql(
        f"alter database {psycopg.conninfo.conninfo_to_dict(town.sidecar_dsn)['dbname']} set lock_timeout = '20s'"
    )
    with psycopg.connect(town.sidecar_dsn) as reader:
        for view in VIEWS:
            reader.execute(f"select * from reports.{view}")
        town.plan()
    town.sql("comment on schema reports is 'of another release'; drop view reports.region_months")
    town.snapshot()
    assert len(town.sql("select from public.mine")) == len(before)
    assert read_as(town, REPORTS_READER, "select * from reports.region_months")


def test_the_sandbox_shows_them_read_only(sandbox):
    headers = {"xc-token": sandbox.person_token}
    with httpx.Client(base_url=sandbox.noco_url, headers=headers, trust_env=False, timeout=60) as http:
        tables = call(http, "GET", f"/api/v2/meta/bases/{sandbox.noco_base_id}/tables")["list"]
        records = {table["title"]: f"/api/v2/tables/{table['id']}/records" for table in tables}
        assert [call(http, "GET", records[view])["list"] for view in VIEWS] == [[]] * len(VIEWS)
        assert http.post(records["lead_status"], json={"name": "Mine"}).status_code == 403


@pytest.fixture(scope="module")
def odd(story, copies):
    town = copies(story.town)
    town.sql(
        "update raw.lead set name = %s, city = '東京' where id = %s", ['=1+1,"a"\nb', story.leads.refreshed]
    )
    return town


def test_the_csv_keeps_text_as_text_and_credits_osm(story, odd, tmp_path):
    result = odd.must("export", "--out", tmp_path / "leads.CSV", "--region", "town")
    with (tmp_path / "leads.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = {int(row["noco_record_id"]): row for row in csv.DictReader(file)}
    assert result["rows"] == len(rows) == len(statuses(odd))
    row = rows[story.leads.refreshed]
    assert (row["name"], row["city"], row["phone"][:5]) == ('\'=1+1,"a" b', "東京", "'+377")
    assert all("OpenStreetMap contributors" in row["attribution"] for row in rows.values())


def test_duckdb_reads_the_geojson(story, odd, tmp_path):
    path = tmp_path / "leads.geojson"
    odd.must("export", "--out", path)
    query = "select f.id, f.properties.name, f.geometry.coordinates from read_json(?), unnest(features) as each (f)"
    features = {row[0]: row[1:] for row in duckdb.execute(query, [str(path)]).fetchall()}
    place = story.town.objects["n1"]
    assert features[story.leads.refreshed] == ('=1+1,"a"\nb', [place.lon, place.lat])
    assert features[story.leads.unmatched][1] is None
    assert "ODbL" in json.loads(path.read_text())["attribution"]


def test_a_new_sidecar_exports_an_empty_file(story, copies, tmp_path):
    assert copies(story.town, empty=True).must("export", "--out", tmp_path / "none.geojson")["rows"] == 0
    assert json.loads((tmp_path / "none.geojson").read_text())["features"] == []


@pytest.mark.parametrize(
    ("out", "more", "cause"),
    [
        ("leads.xlsx", [], ".csv or .geojson"),
        ("no/leads.csv", [], "folder"),
        ("leads.csv", ["--region", "x' or 1"], "no region"),
    ],
)
def test_a_wrong_export_writes_nothing(odd, tmp_path, out, more, cause):
    ran = odd.run("export", "--out", tmp_path / out, *more)
    assert (ran.exit_code, cause in ran.stderr, list(tmp_path.iterdir())) == (2, True, [])
