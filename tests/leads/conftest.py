"""A sidecar beside a lead table, with a journal that tests write by hand. Nothing here runs dbt."""

import json
import logging
import uuid
from contextlib import closing

import pytest
from psycopg.types.json import Jsonb

from osmleads.config.workspace import Workspace
from osmleads.jobs.loading_leads import live_leads, sources_of
from osmleads_core.sidecar.connection import connect, scalar
from osmleads_core.sidecar.migrate import migrate
from osmleads_loader.leads.snapshot import take_snapshot


def as_json(value):
    return None if value is None else Jsonb(json.loads(json.dumps(value, default=str)))


class Loader:
    def __init__(self, dsn, folder):
        self.dsn = dsn
        self.folder = folder
        self.config = folder / "osmleads.toml"
        self.connection = connect(dsn)
        (folder / "sidecar-dsn").write_text(dsn)

    def configure(self, settings):
        self.config.write_text(f'{settings}\n[sidecar]\ndsn_file = "sidecar-dsn"\n')

    @property
    def workspace(self):
        return Workspace(self.config)

    def load(self, **options):
        with closing(sources_of(self.workspace.settings)) as sources:
            return take_snapshot(self.connection, sources, **options)

    def live(self):
        return live_leads(self.workspace, self.connection)

    def sql(self, statement, parameters=None):
        cursor = self.connection.execute(statement, parameters)
        return cursor.fetchall() if cursor.description is not None else []

    def records(self):
        rows = self.sql("select id, raw.lead_record(lead) as record from raw.lead order by id")
        return {row["id"]: row["record"] for row in rows}

    def changes(self, origin=None):
        query = "select * from ledger.lead_change where origin = coalesce(%s, origin) order by id"
        return self.sql(query, [origin])

    def map(self, lead):
        self.sql(
            """
            insert into ledger.stored_mapping (
                noco_table_id, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule,
                first_mapped_at, last_confirmed_at
            ) values (%s, %s, 'node', %s, 'exact', 'test', now(), now())
            """,
            [self.workspace.settings.noco.table_id, lead, lead],
        )

    def intend(self, kind, lead=None, before=None, after=None):
        """An action with an open intent."""
        plan = scalar(
            self.connection,
            """
            insert into ledger.plan (
                region_id, kind, noco_table_id, run_id, code_version, rules_hash, actions_hash, mapped_leads
            ) values ('town', 'sync', '', %s, '', '', '', 0) returning id
            """,
            [str(uuid.uuid4())],
        )
        action = scalar(
            self.connection,
            """
            with context as (insert into ledger.action_context values (%s, 1, '{}', '{}', '{}') returning *),
            content as (
                insert into ledger.action_content (
                    kind, noco_record_id, osm_type, osm_id, values_before, values_after, evidence_json,
                    fingerprint, writes_tags
                ) values (%s, %s, 'node', 1, %s, %s, '{}', '', false) returning id
            )
            insert into ledger.plan_action (plan_id, content_id, context_number)
            select plan_id, id, number from context, content returning id
            """,
            [plan, kind, lead, as_json(before or {}), as_json(after or {})],
        )
        self.journal(action, "intent", lead)
        return action

    def journal(self, action, event, lead, record=None):
        self.sql(
            "insert into ledger.write_journal (action_id, event, noco_record_id, record_json) "
            "values (%s, %s, %s, %s)",
            [action, event, lead, as_json(record)],
        )


@pytest.fixture(scope="session")
def migrated(postgres):
    dsn = postgres.create_database()
    with connect(dsn) as connection:
        migrate(connection, dsn)
    return dsn


@pytest.fixture
def bare_loader(postgres, migrated, tmp_path):
    loader = Loader(postgres.create_database(template=migrated), tmp_path)
    yield loader
    loader.connection.close()
    postgres.drop_database(loader.dsn)


@pytest.fixture
def loader(bare_loader, lead_table):
    bare_loader.configure(lead_table.settings_toml(bare_loader.folder))
    return bare_loader


@pytest.fixture
def said(caplog, monkeypatch):
    """What osmleads logs, also after a command has given the logger a handler of its own."""
    logger = logging.getLogger("osmleads")
    monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(logger, "propagate", True)
    caplog.set_level(logging.INFO, "osmleads")
    return caplog
