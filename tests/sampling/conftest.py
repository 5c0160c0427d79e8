import itertools

import pytest

from osmleads.sampling import samples
from tests.support.open_rows import propose


@pytest.fixture(scope="module")
def sidecar(story_town):
    with story_town.workspace.connect() as connection:
        # Every test is rolled back, so autovacuum would teach the planner that the tables are empty.
        for table in connection.execute(
            "select tablename from pg_tables where schemaname = 'ledger'"
        ).fetchall():
            connection.execute(f"alter table ledger.{table['tablename']} set (autovacuum_enabled = false)")
        yield connection


@pytest.fixture
def ledger(sidecar, monkeypatch):
    seeds = itertools.count()
    monkeypatch.setattr(samples.secrets, "token_hex", lambda _: str(next(seeds)))
    with sidecar.transaction(force_rollback=True):
        yield sidecar


@pytest.fixture
def plan(ledger, story_town):
    return lambda *arguments, **options: propose(ledger, story_town.workspace, *arguments, **options)
