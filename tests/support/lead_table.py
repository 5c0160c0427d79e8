"""A plain PostgreSQL database shaped like NocoDB's, for tests that never write through the API."""

import itertools
import json
import socket
from datetime import UTC, datetime, timedelta

import psycopg
import pytest
import tomlkit
from psycopg import sql
from psycopg.conninfo import make_conninfo
from psycopg.rows import dict_row

from osmleads_core.noco.contract import BY_NAME, COLUMNS, by_column_names

TABLE_ID = "mleads000000001"
BASE_ID = "pleads000000001"
READ_ROLE = "lead_reader"
USERS = {name: f"us_{name}" for name in ("scraper", "workflow", "person", "writer", "shared")}

NOCO_TABLES = """
    create table nc_users_v2 (id varchar primary key, email varchar, password varchar);
    create table nc_columns_v2 (
        id varchar primary key, fk_model_id varchar, column_name varchar, title varchar, uidt varchar, meta text
    );
    create table nc_comments (
        id serial primary key, row_id varchar, comment text, created_by varchar, base_id varchar,
        fk_model_id varchar, is_deleted boolean, created_at timestamptz default now()
    );
    create table nc_audit_v2 (
        id uuid primary key default gen_random_uuid(), "user" varchar, fk_user_id varchar, base_id varchar,
        fk_model_id varchar, row_id varchar, op_type varchar, details text, created_at timestamptz
    );
    create index on nc_audit_v2 (base_id, fk_model_id, row_id);
    create table saas_leads (
        id serial primary key, source_id text, domain text, email text, website text,
        imported boolean not null default false
    );
"""


def _definition(column):
    if column.name == "id":
        return "id serial primary key"
    return f'"{column.name}" {column.db_type}' + (" default false" if "bool" in column.db_type else "")


def _stored(value):
    return json.dumps(value) if isinstance(value, dict | list) else value


class LeadTable:
    """Takes fields by title or column name. `by` is a key of USERS; a user's email is NAME@example.org."""

    table_id = TABLE_ID
    schema = BASE_ID
    table = "Scraper Leads"
    relation = f'{BASE_ID}."Scraper Leads"'
    users = USERS

    def __init__(self, postgres):
        self.postgres = postgres
        self.admin_dsn = postgres.create_database()
        self.read_dsn = make_conninfo(self.admin_dsn, user=READ_ROLE)
        self.connection = psycopg.connect(self.admin_dsn, autocommit=True, row_factory=dict_row)
        # There is no API: its address is a port that is ours and refuses every connection.
        self._closed_port = socket.socket()
        self._closed_port.bind(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._closed_port.getsockname()[1]}"
        self._start = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
        self._seconds = itertools.count()
        if not self.sql("select from pg_roles where rolname = %s", [READ_ROLE]):
            self.sql(f"create role {READ_ROLE} login")
        self.sql(f"""
            set timezone = 'UTC';
            create schema {self.schema};
            create table {self.relation} ({", ".join(map(_definition, COLUMNS))});
            {NOCO_TABLES}
            grant usage on schema {self.schema} to {READ_ROLE};
            grant select on {self.relation}, nc_comments, nc_audit_v2, saas_leads to {READ_ROLE};
            grant select (id, email) on nc_users_v2 to {READ_ROLE};
            grant select on nc_columns_v2 to {READ_ROLE}
        """)
        self.sql(
            "insert into nc_columns_v2 select 'c_' || name, %s, * from unnest(%s::text[], %s::text[], %s::text[]) "
            "as listed (name)",
            [TABLE_ID, list(BY_NAME), [c.title for c in COLUMNS], [c.ui_type for c in COLUMNS]],
        )
        for name, user_id in USERS.items():
            self.sql("insert into nc_users_v2 values (%s, %s)", [user_id, f"{name}@example.org"])

    def sql(self, statement, parameters=None):
        """Run a statement as administrator, and return its rows as dicts."""
        cursor = self.connection.execute(statement, parameters)
        return [] if cursor.description is None else cursor.fetchall()

    def now(self):
        """A second later at each call, so that every stamp differs from the last."""
        return self._start + timedelta(seconds=next(self._seconds))

    def insert(self, record=None, /, by="scraper", **fields):
        return self.insert_many([{**(record or {}), **fields}], by=by)[0]

    def insert_many(self, records, by="scraper"):
        stamps = {"created_at": self.now(), "created_by": USERS.get(by)}
        with self.connection.transaction():
            return [self._insert(self.relation, stamps | by_column_names(record)) for record in records]

    def update(self, record_id, record=None, /, by="person", audit=True, row_meta=True, **fields):
        """With `by=None` it is a script's SQL, which leaves no stamp, no row meta and no audit entry."""
        fields = by_column_names({**(record or {}), **fields})
        before, now = self.row(record_id), self.now()
        values = fields | ({"updated_at": now, "updated_by": USERS[by]} if by else {})
        if by and row_meta:
            stamp = {"modifiedBy": USERS[by], "modifiedTime": f"{now.isoformat()}.000Z"}
            stamps = {f"c_{name}": stamp for name in fields}
            values = {"nc_row_meta": (before["nc_row_meta"] or {}) | stamps} | values
        assignments = ", ".join(f"{sql.Identifier(name).as_string()} = %s" for name in values)
        self.sql(
            f"update {self.relation} set {assignments} where id = %s",
            [*map(_stored, values.values()), record_id],
        )
        if by and audit:
            after = self.row(record_id)
            titles = {n: BY_NAME[n].title if n in BY_NAME else n for n in fields if before[n] != after[n]}
            details = {
                "old_data": {title: before[name] for name, title in titles.items()},
                "data": {title: after[name] for name, title in titles.items()},
            }
            self.audit(record_id, json.dumps(details, default=str), by=by, at=now)

    def audit(self, record_id, details, by="person", at=None, op_type="DATA_UPDATE"):
        entry = {"user": f"{by}@example.org", "fk_user_id": USERS[by], "op_type": op_type, "details": details}
        self._insert("nc_audit_v2", self._about(record_id) | entry | {"created_at": at or self.now()})

    def delete(self, *record_ids, trash=False):
        verb = f"update {self.relation} set __nc_deleted = true" if trash else f"delete from {self.relation}"
        self.sql(f"{verb} where id = any(%s)", [list(record_ids)])

    def comment(self, record_id, text="Call them on Monday", by="person", is_deleted=None):
        comment = {"comment": text, "created_by": USERS[by], "is_deleted": is_deleted}
        self._insert("nc_comments", self._about(record_id) | comment)

    def send_downstream(self, source_id=None, domain=None, email=None, website=None, imported=False):
        row = {"domain": domain, "email": email, "website": website, "imported": imported}
        return self._insert("saas_leads", row | {"source_id": None if source_id is None else str(source_id)})

    def row(self, record_id):
        return next(iter(self.sql(f"select * from {self.relation} where id = %s", [record_id])), None)

    def rows(self):
        return self.sql(f"select * from {self.relation} order by id")

    def record(self, record_id):
        """The row as the journal holds a read-back."""
        query = f"select to_jsonb(lead) as record from {self.relation} as lead where id = %s"
        return self.sql(query, [record_id])[0]["record"] | {"extra_json": None}

    def settings_toml(self, folder, **noco):
        """[noco], [users] and [[downstream]]; keywords add to [noco]. The DSN goes to a file in `folder`."""
        (folder / "read-dsn").write_text(self.read_dsn)
        place = {
            "url": self.url,
            "table_id": TABLE_ID,
            "schema": self.schema,
            "table": self.table,
        }
        keys = {f"{key}_column": key for key in ("source_id", "domain", "email", "website")}
        return tomlkit.dumps(
            {
                "noco": place | {"read_dsn_file": str(folder / "read-dsn")} | noco,
                "users": {
                    "scrapers": ["scraper@example.org"],
                    "workflows": ["workflow@example.org"],
                    "shared": ["shared@example.org"],
                },
                "downstream": [
                    {"name": "saas_leads", "table": "saas_leads", **keys, "campaign_column": "imported"}
                ],
            }
        )

    def drop(self):
        self._closed_port.close()
        self.connection.close()
        self.postgres.drop_database(self.admin_dsn)

    def _about(self, record_id):
        return {"base_id": BASE_ID, "fk_model_id": TABLE_ID, "row_id": str(record_id)}

    def _insert(self, relation, values):
        columns = ", ".join(sql.Identifier(name).as_string() for name in values)
        marks = ", ".join(["%s"] * len(values))
        statement = f"insert into {relation} ({columns}) values ({marks}) returning id"
        return self.sql(statement, [*map(_stored, values.values())])[0]["id"]


@pytest.fixture
def lead_table(postgres):
    table = LeadTable(postgres)
    yield table
    table.drop()
