"""A real NocoDB for each test process.

With OSMLEADS_TEST_SANDBOX set to a folder, the sandbox there is reused and left running.
"""

import os
import shutil
import time
from pathlib import Path

import psycopg
import pytest
from psycopg.rows import dict_row

from osmleads.sandbox import down, up


class Noco:
    """The lead table, as its other users and its database's administrator see it."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.relation = sandbox.noco_relation
        self.scraper = sandbox.client(sandbox.scraper_token)
        self.person = sandbox.client(sandbox.person_token)
        self.writer = sandbox.client(sandbox.writer_token)

    def sql(self, statement, parameters=None):
        """Run a statement as administrator, and return its rows as dicts."""
        with psycopg.connect(self.sandbox.noco_admin_dsn, autocommit=True, row_factory=dict_row) as database:
            cursor = database.execute(statement, parameters)
            return cursor.fetchall() if cursor.description is not None else []

    def rows(self):
        """Every lead as stored, keyed by column name, in order of id."""
        return self.sql(f"select * from {self.relation} order by id")

    def row(self, record_id):
        return next(iter(self.sql(f"select * from {self.relation} where id = %s", [record_id])), None)

    def wait_for_audit(self, lead, updates):
        query = "select count(*) from nc_audit_v2 where op_type = 'DATA_UPDATE' and (fk_model_id, row_id) = (%s, %s)"
        deadline = time.monotonic() + 30
        while self.sql(query, [self.sandbox.noco_table_id, str(lead)])[0]["count"] < updates:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def empty(self):
        """Ids are not restarted: NocoDB writes its audit after replying, so an entry can arrive late."""
        tables = (self.relation, self.sandbox.downstream_relation, "nc_comments", "nc_audit_v2")
        self.sql("; ".join(f"delete from {table}" for table in tables))


@pytest.fixture(scope="session")
def sandbox(tmp_path_factory):
    if kept := os.environ.get("OSMLEADS_TEST_SANDBOX"):
        yield up(Path(kept, os.environ.get("PYTEST_XDIST_WORKER", "")))
        return
    folder = tmp_path_factory.mktemp("sandbox")
    yield up(folder)
    down(folder)
    shutil.rmtree(folder)


@pytest.fixture
def noco(sandbox):
    noco = Noco(sandbox)
    noco.empty()
    return noco
