"""Comments, users and downstream tables, in the snapshot and just before a write."""

import psycopg
import pytest

from osmleads_core.sidecar.errors import Refused

pytestmark = pytest.mark.quick


@pytest.fixture
def cafe(lead_table):
    return lead_table.insert(source="OSM", name="Blue Door", nc_row_meta={"colour": "red"})


def domains(rows):
    return sorted(row["domain"] for row in rows)


def test_live_comments_users_and_downstream_rows_are_loaded(lead_table, loader, cafe):
    lead_table.comment(cafe)
    lead_table.comment(cafe, is_deleted=False)
    lead_table.comment(cafe, is_deleted=True)
    lead_table.sql("insert into nc_comments (row_id, fk_model_id) values (%s, 'manother')", [cafe])
    for _ in range(2):
        lead_table.send_downstream(source_id=cafe, domain="blue.example", imported=True)

    loader.load()

    assert loader.sql("select * from raw.lead_comment") == [{"noco_record_id": cafe, "comment_count": 2}]
    assert {"user_id": "us_scraper", "email": "scraper@example.org"} in loader.sql("table raw.noco_user")
    assert [tuple(row.values()) for row in loader.sql("table raw.downstream_row")] == [
        ("saas_leads", str(cafe), "blue.example", None, None, "true")
    ]


@pytest.mark.parametrize(
    "statement", ["revoke select on {} from lead_reader", "alter table {} enable row level security"]
)
def test_unreadable_evidence_is_recorded_as_such(lead_table, loader, cafe, said, statement):
    lead_table.send_downstream(domain="blue.example")
    loader.load()
    for table in ("nc_comments", "nc_audit_v2", "saas_leads"):
        lead_table.sql(statement.format(table))

    snapshot = loader.load()

    assert (snapshot.comments_readable, snapshot.audit_readable) == (False, False)
    assert snapshot.unreadable_downstream == ("saas_leads",)
    assert loader.sql("select is_readable from raw.downstream_table") == [{"is_readable": False}]
    assert domains(loader.sql("table raw.downstream_row")) == ["blue.example"]
    assert said.text.count("cannot be read") == 3
    with loader.live() as live:
        evidence = live.evidence([cafe])[cafe]
    assert evidence["comments"] is None
    assert evidence["downstream_tables"] == [{"name": "saas_leads", "is_readable": False}]


def test_a_downstream_table_may_be_anywhere_and_goes_with_its_settings(
    postgres, lead_table, loader, monkeypatch
):
    elsewhere = postgres.create_database()
    with psycopg.connect(elsewhere) as database:
        database.execute('create table "Sent 100%" as select 7 as "Lead"')
    settings = lead_table.settings_toml(loader.folder)
    crm = '[[downstream]]\nname = "crm"\ndsn_env = "CRM"\ntable = "Sent 100%"\nsource_id_column = "Lead"\n'
    loader.configure(settings + crm)
    assert loader.load().unreadable_downstream == ("crm",)
    monkeypatch.setenv("CRM", elsewhere)

    loader.load()
    assert loader.sql("select source_id from raw.downstream_row") == [{"source_id": "7"}]

    loader.configure(settings)
    loader.load()
    assert loader.sql("table raw.downstream_row") == []
    assert loader.sql("select name from raw.downstream_table") == [{"name": "saas_leads"}]


def test_a_live_record_is_the_snapshots_until_the_row_changes(lead_table, loader, cafe):
    loader.load()

    with loader.live() as live:
        assert live.records([cafe, 404]) == loader.records()
        lead_table.update(cafe, name="Red Door")
        assert live.records([cafe])[cafe]["updated_by"] == "us_person"
        lead_table.sql(f"alter table {lead_table.relation} add notes text")
        with pytest.raises(Refused, match='"notes" was added'):
            live.records([cafe])


@pytest.mark.parametrize("is_view", [False, True])
def test_live_evidence_is_what_the_snapshot_lacks(lead_table, loader, cafe, is_view):
    if is_view:
        lead_table.sql(
            "alter table saas_leads rename to sent; create view saas_leads as table sent;"
            "grant select on saas_leads to lead_reader"
        )
    lead_table.send_downstream(domain="old.example")
    lead_table.update(cafe, phone="1")
    loader.load()

    with loader.live() as live:
        quiet = live.evidence([cafe])[cafe]
        lead_table.comment(cafe)
        lead_table.update(cafe, by="workflow", Email_Found=True)
        lead_table.send_downstream(domain="new.example")
        lead_table.send_downstream(domain="old.example")
        busy = live.evidence([cafe])[cafe]
        assert live.evidence([cafe])[cafe] == busy

    assert (quiet["comments"], quiet["changes"], quiet["downstream_rows"]) == (0, [], [])
    assert (busy["comments"], domains(busy["downstream_rows"])) == (1, ["new.example"])
    assert [(c["changed_fields"], c["changed_by"]) for c in busy["changes"]] == [
        (["Email_Found"], "us_workflow")
    ]


def test_newcomers_and_changed_rows_are_found_once(lead_table, loader, cafe):
    early, _untouched = lead_table.insert_many([{"name": "Early"}, {"name": "Untouched"}])
    planned_on = loader.load().snapshot_id
    lead_table.update(early, by=None, name="Changed before the next snapshot")
    loader.load()

    with loader.live() as live:
        highest = live.max_id()
        lead_table.update(cafe, by=None, name="By a script")
        ours, theirs = lead_table.insert_many([{"job_id": "it's ours"}, {"job_id": "theirs"}])

        assert [row["id"] for row in live.added_since(highest)] == [ours, theirs]
        assert [row["id"] for row in live.changed_since_snapshot(planned_on)] == [cafe, early, ours, theirs]
        lead_table.update(theirs, name="Again")
        assert [row["id"] for row in live.changed_since_snapshot(planned_on)] == [theirs]
        live.forget_changes()
        assert [row["id"] for row in live.changed_since_snapshot()] == [cafe, ours, theirs]


def test_a_write_that_was_under_way_during_the_snapshot_is_found(lead_table, loader, cafe):
    with psycopg.connect(lead_table.admin_dsn) as slow:
        slow.execute(f"update {lead_table.relation} set name = 'Slow'")
        loader.load()

    with loader.live() as live:
        assert [row["name"] for row in live.changed_since_snapshot()] == ["Slow"]


def test_live_reads_outlast_a_lost_connection(lead_table, loader, cafe):
    with loader.live() as live:
        lead_table.sql(
            "select pg_terminate_backend(pid, 5000) from pg_stat_activity "
            "where usename = 'lead_reader' and datname = current_database()"
        )

        assert list(live.records([cafe])) == [cafe]
