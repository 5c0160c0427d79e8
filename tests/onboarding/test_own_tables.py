"""`init` and `doctor` on a stranger's table, on the real NocoDB."""

import tomllib

import pytest

from tests.support.tables import OwnTable

STRANGERS = [
    {"title": "Notes", "uidt": "LongText"},
    {"title": "Company name", "uidt": "SingleLineText"},
    {"title": "Status", "uidt": "SingleLineText"},
    {"title": "Source", "uidt": "SingleLineText"},
    {"title": "Industry", "uidt": "SingleSelect", "colOptions": {"options": [{"title": "Food"}]}},
    {"title": "Tel.", "uidt": "PhoneNumber", "meta": {"validate": True}},
    {"title": "Contact", "uidt": "Email", "meta": {"validate": True}},
    {"title": "Web-Site", "uidt": "URL", "meta": {"validate": True}},
    {"title": "ZIP", "uidt": "Number"},
    {"title": "Town", "uidt": "SingleLineText"},
    {"title": "Owner", "uidt": "SingleLineText"},
    {"title": "Called", "uidt": "Checkbox"},
]


@pytest.fixture
def table(sandbox, monkeypatch):
    table = OwnTable(sandbox, STRANGERS)
    monkeypatch.setenv("OSMLEADS_READ_DSN", sandbox.noco_read_dsn)
    yield table
    table.drop()


def init(newcomer, table):
    newcomer.config.unlink(missing_ok=True)
    return newcomer.says(
        "init", "--url", table.sandbox.noco_url, "--table", table.title, "--sidecar-dsn-env", "SIDECAR"
    )


@pytest.mark.parametrize("has_token", [False, True])
def test_init_proposes_only_columns_that_take_our_values(newcomer, table, monkeypatch, has_token):
    if has_token:
        monkeypatch.setenv("OSMLEADS_NOCO_TOKEN", table.sandbox.writer_token)
        monkeypatch.delenv("OSMLEADS_READ_DSN")

    said = init(newcomer, table)

    assert tomllib.loads(newcomer.config.read_text())["columns"] == {
        "osm_url": "OSM link",
        "name": "Company name",
        "website": "Web-Site",
        "email": "Contact",
        "city": "Town",
    }
    for note in (
        'add a URL field "OSM link"',
        '"Tel." is validated',
        '"Industry" is a SingleSelect',
        '"ZIP" is no',
    ):
        assert note in said


def test_doctor_names_each_column_that_would_refuse_a_lead_and_the_webhooks(newcomer, table):
    init(newcomer, table)
    assert "It has no URL column for the OSM link" in newcomer.findings(exit_code=1)["columns"]

    table.add_column("OSM link", "URL")
    findings = newcomer.findings()
    assert findings["columns"].startswith("ok: 5 columns hold our fields")
    assert (findings["webhooks"][:2], findings["users"][:2]) == ("ok", "ok")

    newcomer.edit("[columns]", '[columns]\nphone = "Tel."\ncategory = "Industry"')
    table.sql(f'alter table {table.relation} alter "Owner" set not null')
    notification = {"type": "URL", "payload": {"method": "POST", "path": table.sandbox.noco_url}}
    for title, operation, active in (("Slack", ["insert", "delete"], True), ("Off", ["update"], False)):
        hook = {"title": title, "event": "after", "operation": operation, "active": active, "version": "v3"}
        table.meta("POST", f"/api/v2/meta/tables/{table.id}/hooks", hook | {"notification": notification})
    findings = newcomer.findings(exit_code=1)

    for remedy in ("make it a text field", "switch its validation off", '"Owner" demands a value'):
        assert remedy in findings["columns"]
    assert 'will fire "Slack" (on insert and delete). Switch' in findings["webhooks"]


def test_no_table_is_made_twice_or_without_the_right(newcomer, table, monkeypatch):
    sandbox = table.sandbox
    page = f"{sandbox.noco_url}/dashboard/#/nc/{sandbox.noco_base_id}"
    for token, title, exit_code, cause in (
        ("", "Leads", 2, "put it into OSMLEADS_NOCO_TOKEN"),
        (sandbox.writer_token, "Leads", 1, "a user who is a creator"),
        (sandbox.person_token, table.title, 3, "pass --table instead"),
    ):
        monkeypatch.setenv("OSMLEADS_NOCO_TOKEN", token)

        assert cause in newcomer.says("init", "--url", page, "--create-table", title, exit_code=exit_code)
        assert not newcomer.config.exists()
