"""`init` finds the table from what little a newcomer has, and writes nothing when it cannot."""

import tomllib

import pytest
from psycopg.conninfo import make_conninfo

from osmleads.onboarding.discovery import split_address

PAGE = "pabcdefghij0123/mabcdefghij0123/vwabcdefghij0123"


@pytest.fixture
def read_dsn(lead_table, monkeypatch):
    monkeypatch.setenv("OSMLEADS_READ_DSN", make_conninfo(lead_table.read_dsn, password="sesame"))


@pytest.mark.quick
@pytest.mark.parametrize(
    ("address", "server", "table_id"),
    [
        ("https://noco.example/", "https://noco.example", None),
        (" http://noco.example:8080/dashboard ", "http://noco.example:8080", None),
        (f"https://noco.example/dashboard/#/nc/{PAGE}", "https://noco.example", "mabcdefghij0123"),
        (
            f"https://example.org/noco/#/w1234567/{PAGE}?rowId=1",
            "https://example.org/noco",
            "mabcdefghij0123",
        ),
        (f"https://noco.example/w1234567/{PAGE}", "https://noco.example", "mabcdefghij0123"),
    ],
)
def test_an_address_from_the_browser_gives_server_and_table(address, server, table_id):
    assert split_address(address) == (server, table_id)


@pytest.mark.quick
def test_it_lists_authors_and_taxonomy_and_finds_the_downstream_table(newcomer, lead_table, read_dsn):
    cafe, _ = lead_table.insert_many([{"source": "OSM", "query_name": "cafe\x1b[2J"}] * 2)
    lead_table.insert(by="person", source="gmaps", query_name="not ours")
    lead_table.update(cafe, by="workflow", Email_Found=True)
    lead_table.sql("create table nc_form_view_v2 (source_id text, email text)")
    page = f"{lead_table.url}/dashboard/#/nc/{lead_table.schema}/{lead_table.table_id}"

    said = newcomer.says("init", "--url", page, "--scraper", "Scraper@example.org")

    rows = [line.split()[:5] for line in said.splitlines()]
    assert ["scraper@example.org", "scraper", "2", "2", "0"] in rows
    assert ["workflow@example.org", "person", "0", "0", "1"] in rows
    assert [r"cafe\x1b[2J", "2"] in rows and "not ours" not in said
    text = newcomer.config.read_text()
    assert tomllib.loads(text)["noco"]["schema"] == lead_table.schema
    assert [(each["table"], each["campaign_column"]) for each in tomllib.loads(text)["downstream"]] == [
        ("saas_leads", "imported")
    ]
    assert "nc_form_view_v2" not in text
    assert "sesame" not in text + said


@pytest.mark.quick
def test_it_recommends_shared_for_a_user_who_writes_everything(newcomer, lead_table, read_dsn):
    lead_table.insert_many([{"source": "OSM"}, {"source": "gmaps"}])
    call = ("init", "--url", lead_table.url, "--table-id", lead_table.table_id)
    assert 'shared = ["scraper@example.org"]' in newcomer.says(*call)
    newcomer.config.unlink()

    assert newcomer.json(*call, "--shared", "scraper@example.org")["advice"] == []
    assert tomllib.loads(newcomer.config.read_text())["users"]["shared"] == ["scraper@example.org"]


@pytest.mark.quick
@pytest.mark.parametrize(("tags", "shared"), [('{"amenity": "cafe"}', ["scraper@example.org"]), (None, [])])
def test_a_user_is_taken_for_the_scraper_only_if_a_script_made_its_leads(
    newcomer, lead_table, read_dsn, tags, shared
):
    lead_table.insert_many([{"source": "OSM", "raw_tags_json": tags}] * 2)
    lead_table.insert(by="person", source="OSM", raw_tags_json='{"shop": "books"}')

    said = newcomer.says("init", "--url", lead_table.url, "--table-id", lead_table.table_id)

    assert tomllib.loads(newcomer.config.read_text())["users"]["shared"] == shared
    assert ("The OSM scraper writes as" in said) == bool(shared)


@pytest.mark.quick
@pytest.mark.parametrize("table", ["campaign (lead_id int)", "newsletter (source_id text, email text)"])
def test_deletes_stay_held_while_another_table_may_hold_leads(newcomer, lead_table, read_dsn, table):
    lead_table.sql(f"create table {table}")
    call = ("init", "--url", lead_table.url, "--table-id", lead_table.table_id)

    said = newcomer.says(*call)

    assert "downstream" not in tomllib.loads(newcomer.config.read_text())
    assert f'table = "{table.split()[0]}"' in said and 'table = "saas_leads"' in said
    newcomer.config.unlink()
    newcomer.says(*call, "--no-downstream")
    assert tomllib.loads(newcomer.config.read_text())["downstream"] == []


@pytest.mark.quick
def test_it_takes_the_variables_that_are_set(newcomer, lead_table, read_dsn, monkeypatch, tmp_path):
    monkeypatch.setenv("OSMLEADS_SIDECAR_DSN_FILE", str(tmp_path / "dsn"))
    monkeypatch.setenv("OSMLEADS_ANALYST_DSN", "password=sesame")

    said = newcomer.says("init", "--url", lead_table.url, "--table-id", lead_table.table_id)

    settings = tomllib.loads(newcomer.config.read_text())
    assert settings["sidecar"] == {
        "dsn_env": "OSMLEADS_SIDECAR_DSN",
        "analyst_dsn_env": "OSMLEADS_ANALYST_DSN",
    }
    assert "sesame" not in said


@pytest.mark.quick
def test_of_several_lead_tables_one_must_be_chosen(newcomer, lead_table, read_dsn):
    lead_table.sql(f'create table "Leads ""old""" (like {lead_table.relation})')
    call = ("init", "--url", lead_table.url, "--table-id", "mold")

    assert "several lead tables" in newcomer.says(*call, exit_code=2)
    found = newcomer.json(*call, "--table", 'Leads "old"')

    assert (found["schema"], found["survey"]) == ("public", None)
    assert 'grant select on "public"."Leads ""old""" to "lead_reader";' in found["role_sql"]


@pytest.mark.quick
def test_an_administrators_dsn_gets_the_sql_for_a_new_role(newcomer, lead_table, monkeypatch):
    monkeypatch.setenv("OSMLEADS_READ_DSN", lead_table.admin_dsn)

    role_sql = newcomer.json("init", "--url", lead_table.url, "--table-id", "mleads")["role_sql"]

    assert 'create role "osmleads_reader"' in role_sql and '"osmleads"' not in role_sql


@pytest.mark.quick
def test_a_wrong_call_names_its_remedy_and_writes_nothing(newcomer, lead_table, read_dsn):
    for options, remedy in [
        ([], "give that address as --url, or give --table-id"),
        (["--url", "noco.example"], "no web address"),
        (["--url", lead_table.url.replace("//", "//me:sesame@")], "holds a login"),
        (["--read-dsn-env", "postgresql://me:sesame@db/leads"], "name an environment variable"),
        (["--read-dsn-file", "postgresql://me:sesame@db/leads"], "not the secret itself"),
        (["--read-dsn-env", "NOT_SET"], "put its DSN into NOT_SET"),
        (["--region", "monaco"], "--profile"),
        (["--region", "Monaco City", "--profile", "luxeillum"], "is no region name"),
        (["--region", "monaco", "--profile", "luxe"], "luxeillum"),
        (["--table", "Customers"], "No lead table is named Customers"),
    ]:
        said = newcomer.says("init", "--url", lead_table.url, *options, exit_code=2)

        assert remedy in said and "sesame" not in said
        assert not newcomer.config.exists()


@pytest.mark.quick
def test_settings_are_never_overwritten(newcomer, lead_table, read_dsn):
    newcomer.config.write_text("mine")

    newcomer.says("init", "--url", lead_table.url, "--table-id", "mleads", exit_code=3)

    assert newcomer.config.read_text() == "mine"


def test_a_token_alone_finds_the_table(newcomer, sandbox, monkeypatch):
    monkeypatch.setenv("OSMLEADS_NOCO_TOKEN", "sesame")
    assert "make a new token" in newcomer.says("init", "--url", sandbox.noco_url, exit_code=1)
    monkeypatch.setenv("OSMLEADS_NOCO_TOKEN", sandbox.writer_token)

    found = newcomer.json("init", "--url", sandbox.noco_url)

    assert (found["table_id"], found["schema"], found["table"]) == (
        sandbox.noco_table_id,
        sandbox.noco_schema,
        sandbox.noco_table,
    )
    assert sandbox.writer_token not in newcomer.config.read_text()


def test_from_a_role_without_rights_to_a_clean_bill_without_a_token(newcomer, noco, monkeypatch):
    sandbox = noco.sandbox
    noco.scraper.create(
        source="OSM", name="Blue Door", query_name="cafe", raw_tags_json='{"amenity": "cafe"}'
    )
    noco.sql("create role newcomer login password 'sesame'")
    monkeypatch.setenv(
        "OSMLEADS_READ_DSN", make_conninfo(sandbox.noco_read_dsn, user="newcomer", password="sesame")
    )
    page = f"{sandbox.noco_url}/dashboard/#/nc/{sandbox.noco_base_id}/{sandbox.noco_table_id}"
    options = ("--sidecar-dsn-env", "SIDECAR", "--region", "monaco", "--profile", "luxeillum")
    try:
        role_sql = newcomer.json("init", "--url", page, *options)["role_sql"]
        assert role_sql in newcomer.says("doctor", exit_code=1)
        noco.sql(role_sql)
        assert "`osmleads doctor --fix` writes shared" in newcomer.findings(exit_code=1)["roles"]
        findings = newcomer.findings("--fix")
        fixed = newcomer.config.read_text()
        assert newcomer.json("doctor", "--fix")["added"] == [] and newcomer.config.read_text() == fixed
        newcomer.config.unlink()

        found = newcomer.json("init", "--url", sandbox.noco_url, *options)
        assert tomllib.loads(newcomer.config.read_text()) == tomllib.loads(fixed)
        again = newcomer.says("--config", "again.toml", "init", "--url", page)
        assert "Next: run `osmleads doctor`." in again and "grant select" not in again
    finally:
        noco.sql("drop owned by newcomer; drop role newcomer")

    assert found["table_id"] == sandbox.noco_table_id
    assert [author["email"] for author in found["survey"]["authors"]] == [sandbox.scraper_email]
    assert [name for name, finding in findings.items() if not finding.startswith("ok")] == ["token"]
