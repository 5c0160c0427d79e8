"""The read port behaves alike on PostgreSQL and on fixtures."""

import psycopg
import pytest

from osmleads_core.noco.fixture_reader import FixtureReadRepository
from osmleads_core.noco.postgres_reader import PostgresReadRepository
from osmleads_core.noco.reading import MAX_PAGE_SIZE, PageRequest, ReadError, SchemaChanged
from osmleads_core.noco.schema import CONTRACT_SCHEMA
from osmleads_loader.leads.database import ReadOnlyDatabase, Unreadable
from tests.support.lead_table import LeadTable

pytestmark = pytest.mark.quick

RECORDS = [
    {"Id": number, "name": f"Lead {number}", "Email Found": number == 5} for number in (10, 2, 5, 9, 1)
]
FINGERPRINT = CONTRACT_SCHEMA.fingerprint


@pytest.fixture(scope="module")
def table(postgres):
    table = LeadTable(postgres)
    table.insert_many(RECORDS)
    yield table
    table.drop()


@pytest.fixture
def database(table):
    """The administrator's role, which could write."""
    database = ReadOnlyDatabase(lambda: table.admin_dsn, "[noco]")
    with database.reading():
        yield database
    database.close()


@pytest.fixture(params=["postgres", "fixture"])
def repository(request, table, database):
    if request.param == "fixture":
        return FixtureReadRepository(RECORDS)
    return PostgresReadRepository(database, table.schema, table.table)


def ids(repository, **request):
    return [
        [row[1] for row in page.rows] for page in repository.iter_pages(PageRequest(FINGERPRINT, **request))
    ]


def test_it_offers_two_methods_and_the_contracts_schema(repository):
    assert [name for name in dir(repository) if not name.startswith("_")] == ["iter_pages", "read_schema"]
    assert repository.read_schema().fingerprint == FINGERPRINT


def test_pages_are_bounded_and_follow_the_id(repository):
    assert ids(repository, page_size=2) == [["1", "2"], ["5", "9"], ["10"]]
    assert ids(repository, page_size=2, after_id=2) == [["5", "9"], ["10"]]
    assert ids(repository, ids=(9, 404, 1)) == [["1", "9"]]
    assert ids(repository, ids=()) == []
    for size in (0, MAX_PAGE_SIZE + 1):
        with pytest.raises(ValueError, match="A page holds"):
            ids(repository, page_size=size)


def test_a_row_is_an_immutable_tuple_of_text(repository):
    (page,) = repository.iter_pages(PageRequest(FINGERPRINT, ids=(5,)))

    row = dict(zip(page.columns, page.rows[0], strict=True))
    assert (row["name"], row["Email_Found"], row["phone"]) == ("Lead 5", "true", None)
    assert isinstance(page.rows, tuple) and isinstance(page.rows[0], tuple)


def test_another_schemas_fingerprint_reads_nothing(repository):
    with pytest.raises(SchemaChanged):
        next(repository.iter_pages(PageRequest("of another schema")))


def test_a_transaction_that_could_write_is_refused(table):
    class Writable:
        def fetch(self, query):
            with psycopg.connect(table.admin_dsn) as connection:
                return connection.execute(query).fetchall()

    with pytest.raises(ReadError, match="READ ONLY"):
        PostgresReadRepository(Writable(), table.schema, table.table).read_schema()


def test_our_connection_cannot_write_whatever_its_role_may(table, database):
    with pytest.raises(Unreadable, match="read-only transaction"):
        database.fetch(f"delete from {table.relation} returning id")


def test_pages_show_one_moment(table, database):
    repository = PostgresReadRepository(database, table.schema, table.table)
    pages = repository.iter_pages(PageRequest(FINGERPRINT, page_size=4))
    next(pages)
    late = table.insert(id=11)

    assert [row[1] for page in pages for row in page.rows] == ["10"]
    table.delete(late)
