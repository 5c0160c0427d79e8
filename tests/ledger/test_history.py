"""What the ledger itself refuses, whoever asks."""

import psycopg
import pytest
from psycopg.types.json import Jsonb

from osmleads_core.sidecar.connection import connect, scalar
from osmleads_core.sidecar.errors import Refused
from osmleads_core.sidecar.migrate import migrate

pytestmark = pytest.mark.quick

REFUSED = psycopg.errors.IntegrityError


@pytest.fixture(scope="module")
def sidecar(postgres):
    dsn = postgres.create_database()
    with connect(dsn) as connection:
        migrate(connection, dsn)
        yield connection
    postgres.drop_database(dsn)


@pytest.fixture
def ledger(sidecar):
    with sidecar.transaction(force_rollback=True):
        yield sidecar


def map_lead(ledger, lead, osm_id, active=True, outcome="exact"):
    return scalar(
        ledger,
        """
        insert into ledger.stored_mapping (
            noco_table_id, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule, active,
            first_mapped_at, last_confirmed_at
        ) values ('t', %s, 'node', %s, %s, 'rank_1', %s, now(), now()) returning id
        """,
        [lead, osm_id, outcome, active],
    )


def add_baseline(ledger, mapping, phone):
    query = (
        "select ledger.append_baseline(%s, null, '{}', jsonb_build_object('phone', %s::text), '{}', 'c', 'r')"
    )
    return scalar(ledger, query, [mapping, phone])


def refuses(ledger, statement):
    with pytest.raises(REFUSED), ledger.transaction():
        ledger.execute(statement)


def test_sidecar_active_uniqueness_prevents_one_osm_object_mapping_to_two_active_noco_rows(ledger):
    map_lead(ledger, 1, 10)

    for lead, osm_id in ((2, 10), (1, 11)):
        with pytest.raises(psycopg.errors.UniqueViolation), ledger.transaction():
            map_lead(ledger, lead, osm_id)


def test_partial_unique_indexes_allow_unlimited_inactive_historical_mappings(ledger):
    for _ in range(5):
        map_lead(ledger, 1, 10, active=False)
    map_lead(ledger, 1, 10)

    assert scalar(ledger, "select count(*) from ledger.noco_lead_mapping") == 6


def test_only_an_accepted_outcome_can_be_a_mapping(ledger):
    with pytest.raises(psycopg.errors.CheckViolation):
        map_lead(ledger, 1, 10, outcome="ambiguous")


def test_a_mapping_can_end_and_then_never_changes(ledger):
    map_lead(ledger, 1, 10)

    refuses(ledger, "update ledger.noco_lead_mapping set evidence_json = '[]'")
    ledger.execute("update ledger.noco_lead_mapping set active = false")
    refuses(ledger, "update ledger.noco_lead_mapping set active = true")
    refuses(ledger, "delete from ledger.noco_lead_mapping")


def test_only_one_nonsuperseded_baseline_exists_per_mapping(ledger):
    add_baseline(ledger, map_lead(ledger, 1, 10), "1")

    with pytest.raises(psycopg.errors.UniqueViolation):
        ledger.execute(
            """
            insert into ledger.stored_baseline
            select (jsonb_populate_record(current, '{"id": 999}')).* from ledger.stored_baseline as current
            """
        )


def test_historical_baselines_remain_available(ledger):
    mapping = map_lead(ledger, 1, 10)
    ids = [add_baseline(ledger, mapping, phone) for phone in "123"]

    rows = ledger.execute("select * from ledger.noco_source_baseline order by id").fetchall()

    assert [row["source_owned_field_values"]["phone"] for row in rows] == ["1", "2", "3"]
    assert [row["previous_baseline_id"] for row in rows] == [None, *ids[:2]]
    assert [row["superseded_at"] is None for row in rows] == [False, False, True]
    refuses(ledger, "update ledger.stored_baseline set packed_values = '{}'")
    refuses(ledger, "update ledger.stored_baseline set superseded_at = null where superseded_at is not null")
    refuses(ledger, "delete from ledger.stored_baseline")


@pytest.mark.parametrize("raw_tags", ['{"name": "Café Zoë"}', '{"name":"Café Zoë"}', "true", ""])
def test_a_baseline_gives_its_raw_tags_back_to_the_letter(ledger, raw_tags):
    values = {"raw_tags_json": raw_tags, "phone": ""}
    query = "select ledger.append_baseline(%s, null, %s, %s, '{}', 'c', 'r')"
    ledger.execute(query, [map_lead(ledger, 1, 10), Jsonb({"tags": {"name": "Café Zoë"}}), Jsonb(values)])

    assert scalar(ledger, "select source_owned_field_values from ledger.noco_source_baseline") == values


def test_tags_never_change_and_go_only_when_nothing_refers_to_them(ledger):
    payload = {"tags": {"name": "Blue Door"}, "lat": 43.5}
    query = "select ledger.append_baseline(%s, null, %s, '{}', '{}', 'c', 'r')"
    ledger.execute(query, [map_lead(ledger, 1, 10), Jsonb(payload)])
    ledger.execute("insert into ledger.osm_tags values (md5('{}')::uuid, '{}')")

    refuses(ledger, "update ledger.osm_tags set tags = '[]'")
    refuses(ledger, "delete from ledger.osm_tags")
    assert ledger.execute("delete from ledger.osm_tags where tags = '{}'").rowcount == 1
    assert scalar(ledger, "select source_payload_json from ledger.noco_source_baseline") == payload


def test_every_column_that_refers_to_tags_keeps_them_from_being_pruned(ledger):
    query = """
        select table_name, column_name from information_schema.columns
        join information_schema.tables using (table_schema, table_name)
        where table_type = 'BASE TABLE' and column_name like '%tags_hash'
        except
        select table_name, column_name from information_schema.view_column_usage where view_name = 'tags_in_use'
    """

    assert ledger.execute(query).fetchall() == [{"table_name": "osm_tags", "column_name": "tags_hash"}]


@pytest.mark.parametrize(
    "table",
    [
        "stored_mapping",
        "stored_candidate",
        "unmatched_lead",
        "osm_tags",
        "field_proofs",
        "osm_lead_tombstone",
        "plan_action",
        "action_content",
        "action_context",
        "write_journal",
        "lead_change",
    ],
)
def test_history_cannot_be_emptied(ledger, table):
    refuses(ledger, f"truncate ledger.{table} cascade")


def test_a_sidecar_of_a_later_release_is_refused(ledger):
    ledger.execute("insert into migrations._yoyo_migration values ('hash', '9999_later', now())")

    with pytest.raises(Refused, match="upgrade osmleads"):
        migrate(ledger, "")
