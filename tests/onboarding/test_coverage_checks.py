"""`doctor` does not pass settings under which little would be kept current, nor an audit that has stopped."""

import json
import os

import psycopg
import pytest
import tomlkit

from tests.leads.conftest import Loader

pytestmark = pytest.mark.quick

OWNER = "scraper@example.org"
AS_SHARED = f'shared = ["{OWNER}"]'
OSM = {"source": "OSM"}


@pytest.fixture
def findings(newcomer, lead_table, tmp_path):
    """The table has no API, so `doctor` always exits with 1 here."""

    def under(downstream=(), **users):
        settings = tomlkit.loads(lead_table.settings_toml(tmp_path)).unwrap() | {
            "downstream": downstream,
            "sidecar": {"dsn_env": "SIDECAR"},
            "users": users,
            "regions": {name: {"profiles": ["luxeillum"]} for name in ("monaco", "andorra", "malta")},
        }
        newcomer.config.write_text(tomlkit.dumps({k: v for k, v in settings.items() if v is not None}))
        return newcomer.findings(exit_code=1)

    return under


def record_plan(region, run_id, summary):
    with psycopg.connect(os.environ["SIDECAR"]) as sidecar:
        sidecar.execute(
            """
            insert into ledger.plan (
                region_id, kind, noco_table_id, run_id, code_version, rules_hash, actions_hash, mapped_leads,
                summary_json
            ) values (%s, 'sync', 'mleads000000001', %s, '1', 'a', 'b', 0, %s)
            """,
            [region, run_id, json.dumps(summary)],
        )


def test_one_user_who_writes_everything_is_right_only_as_shared(findings, lead_table):
    lead_table.insert_many([OSM] * 4)

    for users, status in [
        ({}, "failed: 4 of 4 OSM leads (100%)"),
        ({"workflows": [OWNER]}, "failed: 4 of 4 OSM leads (100%)"),
        ({"workflows": [OWNER], "shared": [OWNER]}, "failed"),
        ({"scrapers": [OWNER], "workflows": [OWNER]}, "failed"),
        ({"scrapers": [OWNER]}, "warning"),
    ]:
        finding = findings(**users)["roles"]
        assert finding.startswith(status) and AS_SHARED in finding
    assert findings(shared=["US_SCRAPER"], scrapers=[OWNER])["roles"].startswith("ok")


def test_a_scraper_is_questioned_only_if_it_does_other_work_too(findings, lead_table):
    first, second, third, *_ = lead_table.insert_many([OSM] * 10)
    lead_table.insert(OSM, by="person")
    lead_table.insert(source="gmaps", by="person")
    lead_table.update(first, by="workflow", Email_Found=True)
    lead_table.update(first, by="scraper", name="Visited again")
    assert findings(scrapers=[OWNER])["roles"].startswith("ok")
    assert f'scrapers = ["{OWNER}"]' in findings()["roles"]

    for lead in (second, third):
        lead_table.update(lead, by="scraper", website_enrichment_status="not_found")
    assert "the workflow markers of 2 leads" in findings(scrapers=[OWNER])["roles"]

    lead_table.insert(source="gmaps")
    assert "1 lead of other sources" in findings(scrapers=[OWNER])["roles"]


def test_it_fails_from_over_half_and_never_for_leads_that_osmleads_created(findings, lead_table, tmp_path):
    findings()
    lead_table.insert_many([OSM] * 2)
    lead_table.insert_many([OSM] * 2, by="person")
    assert findings(scrapers=[OWNER])["roles"].startswith("warning: 2 of 4 OSM leads (50%)")

    lead_table.insert(OSM, by="person")
    assert findings(scrapers=[OWNER])["roles"].startswith("failed: 3 of 5 OSM leads (60%)")

    ledger = Loader(os.environ["SIDECAR"], tmp_path)
    with ledger.connection:
        for lead in lead_table.insert_many([OSM] * 30, by="writer"):
            ledger.journal(ledger.intend("create"), "applied", lead, lead_table.record(lead))
    assert findings(scrapers=[OWNER])["roles"].startswith("ok")


def test_an_unnamed_user_who_updated_most_leads_is_pointed_out(findings, lead_table):
    for lead in lead_table.insert_many([OSM] * 3)[:2]:
        lead_table.update(lead, by="workflow", Email_Found=True)

    assert "last updated by workflow@example.org" in findings(scrapers=[OWNER])["roles"]
    assert findings(scrapers=[OWNER], workflows=["workflow@example.org"])["roles"].startswith("ok")


def test_downstream_tables_must_be_listed_or_denied(findings):
    assert findings(downstream=None)["downstream"].startswith("failed: No lead is kept current")
    assert "downstream" not in findings()


def test_an_audit_that_has_stopped_fails_and_an_idle_table_does_not(findings, lead_table):
    old, new = lead_table.insert_many([OSM] * 2)
    lead_table.update(old, name="Blue Door")
    lead_table.sql(f"""
        update nc_audit_v2 set created_at = '2026-03-01 12:00';
        update {lead_table.relation} set updated_at = '2026-03-02 11:00' where id = {old}
    """)
    assert findings()["audit"].startswith("ok")

    lead_table.update(new, name="Red Door", audit=False)
    stopped = findings()["audit"]
    assert stopped.startswith("failed") and "2026-03-01" in stopped and "NC_AUDIT_DB" in stopped

    lead_table.update(new, name="Green Door")
    assert findings()["audit"].startswith("ok")


def test_each_regions_last_coverage_is_shown_with_what_limits_it(findings):
    findings()
    limit = {"rule": "unseen", "reason": "No extract holds it", "leads": 60, "remedy": "Load an older one."}
    record_plan("monaco", "a", {"coverage": {"osm_leads": 100, "kept_current": 99, "limits": []}})
    record_plan("monaco", "b", {"coverage": {"osm_leads": 100, "kept_current": 40, "limits": [limit]}})
    record_plan("andorra", "c", {"coverage": {"osm_leads": 10, "kept_current": 10, "limits": []}})
    record_plan("malta", "d", {"coverage": {"osm_leads": None}})

    assert {name: text for name, text in findings().items() if name.startswith("coverage")} == {
        "coverage andorra": "ok: Plan 3 keeps 10 of 10 OSM leads (100%) current.",
        "coverage monaco": "warning: Plan 2 keeps 40 of 100 OSM leads (40%) current. "
        "Of the rest, 60: No extract holds it. Load an older one.",
    }
