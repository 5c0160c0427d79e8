"""`doctor` shows everything there is to mend in one run, each with its remedy."""

from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tests.support._serving import serving

SIDECAR = '[sidecar]\ndsn_env = "SIDECAR"\n'


@pytest.fixture
def mirror(tmp_path):
    (tmp_path / "mirror" / "europe").mkdir(parents=True)
    (tmp_path / "mirror" / "europe" / "monaco-latest.osm.pbf.md5").write_text("0" * 32)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror"))
    with serving(server):
        yield f"http://127.0.0.1:{server.server_port}"


@pytest.mark.quick
def test_every_fault_is_found_in_one_run(newcomer, lead_table, tmp_path):
    region = '[regions.monaco]\nprofiles = ["luxe"]\n'
    newcomer.config.write_text(SIDECAR + lead_table.settings_toml(tmp_path) + region)
    newcomer.edit("workflow@", "wrokflow@")
    newcomer.edit('domain_column = "domain"', 'domain_column = "host"')
    lead_table.sql(f"""
        alter table {lead_table.relation} add notes text;
        grant delete on {lead_table.relation} to lead_reader;
        revoke select on nc_comments, nc_audit_v2, nc_columns_v2 from lead_reader;
        create table nc_models_v2 as
        select 'mright' id, '{lead_table.schema}' base_id, 'Leads' title, 'Scraper Leads' table_name;
        grant select on nc_models_v2 to lead_reader
    """)

    findings = newcomer.findings(exit_code=1)

    for name, status, remedy in [
        ("regions", "failed", "luxeillum"),
        ("columns", "failed", "osmleads schema accept"),
        ("read role", "warning", "SQL below"),
        ("table id", "failed", "as mright"),
        ("comments", "failed", 'grant select on "public"."nc_comments" to "lead_reader";'),
        ("audit", "warning", "nc_audit_v2"),
        ("field stamps", "warning", 'column_name, title, uidt, meta) on "public"."nc_columns_v2"'),
        ("users", "warning", "no user wrokflow@example.org"),
        ("downstream saas_leads", "failed", 'column "host" does not exist'),
        ("NocoDB", "failed", "start it, or correct its URL"),
    ]:
        assert findings[name].startswith(status) and remedy in findings[name]


@pytest.mark.quick
def test_missing_secrets_and_wrong_servers_are_findings_too(
    newcomer, lead_table, mirror, tmp_path, monkeypatch
):
    regions = "".join(
        f'[regions.{name}]\ngeofabrik = "europe/{name}"\ncountries = ["MC"]\nprofiles = ["luxeillum"]\n'
        for name in ("monaco", "atlantis")
    )
    settings = lead_table.settings_toml(tmp_path, url=mirror)
    newcomer.config.write_text(f'{SIDECAR}{settings}{regions}[geofabrik]\nbase_url = "{mirror}"\n')
    (tmp_path / "read-dsn").unlink()
    monkeypatch.delenv("SIDECAR")

    assert newcomer.findings(exit_code=1)["downloads"].startswith("skipped")
    findings = newcomer.findings("--downloads", exit_code=1)

    assert "SIDECAR" in findings["sidecar"] and "read-dsn" in findings["lead table"]
    assert "not as NocoDB does" in findings["NocoDB"]
    assert findings["download monaco"].startswith("ok") and findings["download atlantis"].startswith("failed")


def test_a_token_is_checked_once_it_is_set(newcomer, noco, monkeypatch):
    sandbox = noco.sandbox
    monkeypatch.setenv("OSMLEADS_READ_DSN", sandbox.noco_read_dsn)
    newcomer.says(
        *("init", "--url", sandbox.noco_url, "--table-id", sandbox.noco_table_id),
        *("--sidecar-dsn-env", "SIDECAR", "--scraper", sandbox.scraper_email),
    )

    def finding(token, exit_code):
        monkeypatch.setenv("OSMLEADS_NOCO_TOKEN", token)
        return newcomer.findings(exit_code=exit_code)["token"]

    assert finding("", 0).startswith("skipped")
    assert (
        finding(sandbox.writer_token, 0) == "ok: It is writer@example.org's, who may write to Scraper Leads."
    )
    assert "a user of its own" in finding(sandbox.scraper_token, 0)
    assert "make a new token" in finding("sesame", 1)
    newcomer.edit(sandbox.noco_table_id, "mnosuchtable000")
    assert "has no table mnosuchtable000" in finding(sandbox.writer_token, 1)
