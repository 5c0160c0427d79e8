"""The snapshot equals the lead table, and changes nothing when it is refused."""

import json
import random
from contextlib import closing
from decimal import Decimal

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from osmleads.cli import main
from osmleads.jobs.loading_leads import snapshot_has_other_columns
from osmleads_core.sidecar.connection import connect
from osmleads_core.sidecar.errors import Failed, Refused
from osmleads_core.sidecar.migrate import migrate
from osmleads_loader.leads import merge, transport
from osmleads_loader.leads.database import ReadOnlyDatabase
from tests.leads.conftest import Loader
from tests.support.servers import THROWAWAY, Postgres

pytestmark = pytest.mark.quick

AWKWARD = {
    "source": "OSM",
    "name": "Tab\t, line\r\n, \\N, 100%s, 'quote' and 東京",
    "phone": "",
    "scraped_at": "infinity",
    "lead_created_at": "0044-03-15 BC",
    "nc_order": Decimal("1.33333333333333333333"),
    "review_count": 2**40,
    "nc_row_meta": {"colour": "red"},
}


def as_stored(lead_table):
    return {
        row["id"]: lead_table.record(row["id"])
        for row in lead_table.sql(f"select id from {lead_table.relation}")
    }


def test_every_value_arrives_as_it_is_stored(lead_table, loader):
    lead_table.insert_many([AWKWARD, {"id": -7}, {"id": 2**31 - 1}])

    snapshot = loader.load()

    assert snapshot.rows == 3
    assert loader.records() == as_stored(lead_table)
    assert loader.sql("select nc_order from raw.lead where id = 1") == [{"nc_order": AWKWARD["nc_order"]}]
    assert loader.load().read_rows == 0


def test_the_snapshot_follows_random_writes_in_small_batches(lead_table, loader, monkeypatch):
    monkeypatch.setattr(merge, "BATCH_ROWS", 7)
    dice = random.Random(1)
    ids = lead_table.insert_many([{"source": "OSM", "name": f"Lead {n}"} for n in range(42)])
    for writes in (0, 3, 30):
        for lead in dice.sample(ids, writes):
            lead_table.update(lead, by=dice.choice(["person", None]), name=f"Edit {dice.random()}")
        lead_table.delete(ids.pop(dice.randrange(len(ids))))
        ids.append(lead_table.insert(name="New"))

        loader.load()

        assert loader.records() == as_stored(lead_table)


def test_only_written_rows_are_read_and_only_changed_ones_move(lead_table, loader):
    untouched, rewritten, edited = lead_table.insert_many([{"name": "Same"}] * 3)
    first = loader.load().snapshot_id
    lead_table.update(rewritten, by=None, name="Same")
    lead_table.update(edited, by=None, name="Other")

    second = loader.load()

    assert (second.read_rows, second.changed_rows) == (2, 1)
    loaded_in = {row["id"]: row["loaded_in"] for row in loader.sql("select * from raw.lead")}
    assert loaded_in == {untouched: first, rewritten: first, edited: second.snapshot_id}
    assert loader.load().read_rows == 0


def test_row_versions_are_not_trusted_in_a_replaced_database(postgres, lead_table, loader):
    lead = lead_table.insert(name="Blue Door")
    loader.load()
    loader.sql("update raw.lead set name = 'Another history, with the same version'")
    assert loader.load().changed_rows == 0
    lead_table.connection.close()
    copy = conninfo_to_dict(postgres.create_database(template=lead_table.admin_dsn))["dbname"]
    (loader.folder / "read-dsn").write_text(make_conninfo(lead_table.read_dsn, dbname=copy))

    assert loader.load().changed_rows == 1
    assert loader.records()[lead]["name"] == "Blue Door"


def test_row_meta_that_jsonb_cannot_hold_is_still_a_value(lead_table, loader):
    lead_table.sql(f"alter table {lead_table.relation} alter nc_row_meta type json")
    lead_table.insert_many([{"nc_row_meta": meta} for meta in (r'{"a": "\u0000"}', '{"a": 1}', "null")])

    loader.load()

    assert [r["nc_row_meta"] for r in loader.records().values()] == [r'{"a": "\u0000"}', {"a": 1}, None]


def test_drift_is_refused_with_each_column_and_what_changed(lead_table, loader):
    lead_table.insert(name="Blue Door")
    for change in (
        "drop cid",
        "alter osm_id type bigint using null",
        "rename city to town",
        "add notes text",
    ):
        lead_table.sql(f"alter table {lead_table.relation} {change}")

    for refused in (loader.load, lambda: snapshot_has_other_columns(loader.workspace, loader.connection)):
        with pytest.raises(Refused) as refusal:
            refused()
        assert (
            '"cid" is missing; "city" is missing; "notes" was added; "osm_id" was retyped from text to bigint; '
            '"town" was added. Nothing was changed. If that is meant, run `osmleads schema accept --by NAME`.'
        ) in str(refusal.value)
    assert loader.records() == {}


@pytest.mark.parametrize("change", ["drop cid", "add notes text"])
def test_drift_just_after_the_check_is_refused_too(lead_table, loader, monkeypatch, change):
    lead_table.insert(name="Blue Door")
    hold = ReadOnlyDatabase.hold

    def altered_first(*arguments, **options):
        lead_table.sql(f"alter table {lead_table.relation} {change}")
        return hold(*arguments, **options)

    monkeypatch.setattr(ReadOnlyDatabase, "hold", altered_first)

    with pytest.raises(Refused, match="has drifted"):
        loader.load()
    assert loader.records() == {}


def test_a_table_cannot_be_emptied_or_altered_while_it_is_read(lead_table, loader, monkeypatch):
    lead_table.insert(name="Blue Door")
    run = merge.Merge.run

    def truncated_first(*arguments, **options):
        with pytest.raises(psycopg.errors.LockNotAvailable):
            lead_table.sql(f"set lock_timeout = 1; truncate {lead_table.relation}")
        return run(*arguments, **options)

    monkeypatch.setattr(merge.Merge, "run", truncated_first)

    assert loader.load().rows == 1


@pytest.mark.parametrize(
    ("victim", "error"), [("reader", "database cannot be read"), ("sidecar", "terminating|closed|lost")]
)
def test_a_connection_that_is_lost_amid_a_copy_leaves_nothing(lead_table, loader, monkeypatch, victim, error):
    lead_table.sql(
        f"insert into {lead_table.relation} (name) select repeat('x', 1000) from generate_series(1, 5000)"
    )
    copy_out, sidecar = ReadOnlyDatabase.copy_out, loader.connection.info.backend_pid

    def cut_off(self, query, form):
        pid = sidecar if victim == "sidecar" else self.fetch("select pg_backend_pid()")[0][0]
        with closing(copy_out(self, query, form)) as chunks:
            yield next(chunks)
            if form == "text":
                lead_table.sql("select pg_terminate_backend(%s, 5000)", [pid])
            yield from chunks

    with monkeypatch.context() as patch, pytest.raises((Failed, psycopg.OperationalError), match=error):
        patch.setattr(ReadOnlyDatabase, "copy_out", cut_off)
        loader.load()

    with connect(loader.dsn) as loader.connection:
        assert loader.records() == {}


def test_versions_travel_in_ranges_of_ids_and_none_is_lost(lead_table, loader, monkeypatch):
    monkeypatch.setattr(transport, "IDS_IN_A_RANGE", 4)
    monkeypatch.setattr(transport, "VERSIONS_IN_A_ROW", 2)
    leads = [lead_table.insert(id=lead, name="Before") for lead in (1, 3, 4, 6, 7, 2_147_483_647)]
    loader.load()
    for lead in leads[1:]:
        lead_table.update(lead, name="After")

    loader.load()

    assert {lead: record["name"] for lead, record in loader.records().items()} == {
        1: "Before"
    } | dict.fromkeys(leads[1:], "After")


def test_a_write_during_the_load_belongs_to_the_next_snapshot(lead_table, loader, monkeypatch):
    lead_table.insert_many([{"name": "Before"}] * 3)
    ranges = merge.Merge._ranges

    def write():
        lead_table.sql(f"update {lead_table.relation} set name = 'During', nc_row_meta = '[1]'")

    def written_between(self):
        for request in ranges(self):
            yield request
            write()

    with monkeypatch.context() as patch:
        patch.setattr(merge, "BATCH_ROWS", 1)
        patch.setattr(merge.Merge, "_ranges", written_between)
        loader.load()

    assert [record["name"] for record in loader.records().values()] == ["Before"] * 3
    assert loader.load().updated_rows == 3


def test_a_first_snapshot_keeps_the_values_of_added_columns(lead_table, loader):
    lead_table.insert_many([{"source": "OSM"}] * 2)
    lead_table.sql(f"""
        alter table {lead_table.relation} add "it's 5% {{x}}" text, add row_version bool;
        update {lead_table.relation} set "it's 5% {{x}}" = e'a\\tb', row_version = true where id = 2
    """)
    acknowledged = ["it's 5% {x}", "row_version"]
    loader.configure(lead_table.settings_toml(loader.folder, acknowledged_columns=acknowledged))

    assert loader.load().rows == 2
    assert [record["extra_json"] for record in loader.records().values()] == [
        None,
        {"it's 5% {x}": "a\tb", "row_version": True},
    ]


def test_a_first_load_that_breaks_off_leaves_nothing(lead_table, loader, monkeypatch):
    lead_table.insert_many([{"name": "Blue Door"}] * 3)
    ranges = merge.Merge._ranges

    def cut_off_between(self):
        for request in ranges(self):
            yield request
            lead_table.sql("""
                select pg_terminate_backend(pid, 5000) from pg_stat_activity
                where datname = current_database() and application_name = 'osmleads'
            """)

    with monkeypatch.context() as patch, pytest.raises((Failed, psycopg.OperationalError)):
        patch.setattr(merge, "BATCH_ROWS", 1)
        patch.setattr(merge.Merge, "_ranges", cut_off_between)
        loader.load()

    assert loader.records() == {}
    assert loader.load().rows == 3


def test_an_acknowledged_column_counts_where_it_holds_a_value(lead_table, loader):
    blank, filled = lead_table.insert_many([{"source": "OSM"}] * 2)
    loader.load()
    lead_table.sql(f"""
        alter table {lead_table.relation}
        add "it's 5% {{x}}" text default '', add row_version bool default false, add due timestamptz
    """)
    lead_table.sql(f"""
        update {lead_table.relation}
        set "it's 5% {{x}}" = 'f', row_version = true, due = '2026-01-02 03:04+01'
        where id = {filled}
    """)
    acknowledged = ["it's 5% {x}", "row_version", "due", "long gone"]
    loader.configure(lead_table.settings_toml(loader.folder, acknowledged_columns=acknowledged))

    assert loader.load().changed_rows == 1

    records = loader.records()
    assert records[blank]["extra_json"] is None
    assert records[filled]["extra_json"] == {
        "it's 5% {x}": "f",
        "row_version": True,
        "due": "2026-01-02 02:04:00+00",
    }
    with loader.live() as live:
        assert live.records([blank, filled]) == records


def test_many_vanished_rows_need_their_number_stated(lead_table, loader):
    lead_table.sql(f"insert into {lead_table.relation} (source) select 'OSM' from generate_series(1, 300)")
    loader.load()
    lead_table.delete(*range(1, 101))
    assert loader.load().removed_rows == 100
    lead_table.delete(*range(101, 202))

    with pytest.raises(Refused, match=r"101 of 200 leads are gone.*--allow-removed 101"):
        loader.load()
    assert (len(loader.records()), len(loader.changes())) == (200, 100)
    assert loader.load(allow_removed=101).removed_rows == 101

    lead_table.sql(f"delete from {lead_table.relation}")
    with pytest.raises(Refused, match="99 of 99 leads are gone"):
        loader.load(allow_removed=98)


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        ("alter table {} enable row level security", "BYPASSRLS"),
        ("revoke select on {} from lead_reader", "grant it SELECT"),
        ("alter table {} rename to moved", "has no table"),
    ],
)
def test_a_table_that_cannot_be_read_whole_stops_the_load(lead_table, loader, statement, complaint):
    lead_table.sql(statement.format(lead_table.relation))

    with pytest.raises(Failed, match=complaint):
        loader.load()


def test_a_sidecar_serves_one_table(lead_table, loader):
    loader.load()
    loader.configure(lead_table.settings_toml(loader.folder, table_id="manother"))

    with pytest.raises(Refused, match="history of table mleads000000001"):
        loader.load()


def test_a_writable_read_role_is_warned_about(lead_table, loader, said):
    loader.load()
    assert "can write" not in said.text
    lead_table.sql(f"grant update (name) on {lead_table.relation} to lead_reader")

    loader.load()

    assert "The read role can write" in said.text


def test_the_read_password_reaches_no_file_of_the_sidecar(lead_table, tmp_path):
    server = Postgres(tmp_path / "sidecar", settings=THROWAWAY | {"log_statement": "all"})
    server.start()
    try:
        loader = Loader(server.dsn(), tmp_path)
        loader.configure(lead_table.settings_toml(tmp_path))
        (tmp_path / "read-dsn").write_text(make_conninfo(lead_table.read_dsn, password="open sesame"))
        lead_table.insert(name="Blue Door")
        with loader.connection:
            migrate(loader.connection, loader.dsn)
            loader.load()
            loader.sql("checkpoint")
        files = {
            path.relative_to(server.dir): path.read_bytes()
            for path in server.dir.rglob("*")
            if path.is_file()
        }
    finally:
        server.stop()

    def holding(text):
        return [str(path) for path, content in files.items() if text in content]

    assert holding(b"Blue Door") and "server.log" in holding(b"truncate raw.lead")
    assert holding(b"sesame") == []


def test_the_command_loads_and_normalises(lead_table, loader, capsys):
    lead_table.insert(source="OSM", name="Blue Door")

    assert main(["--config", str(loader.config), "load", "noco", "--json"]) == 0

    assert json.loads(capsys.readouterr().out)["rows"] == 1
    assert loader.sql("select name_key from ops_shared.normalized_leads") == [{"name_key": "blue door"}]


def test_an_unreachable_database_is_one_sentence_without_the_password(lead_table, loader, capsys):
    address = lead_table.url.removeprefix("http://")
    (loader.folder / "read-dsn").write_text(f"postgresql://reader:sesame@{address}/leads")

    assert main(["--config", str(loader.config), "load", "noco"]) == 1

    complaint = capsys.readouterr().err
    assert "Error: The lead table's database cannot be read" in complaint
    assert "sesame" not in complaint
