"""A seeded world: a lead table in the sandbox's database, a region's extracts, and the right answers."""

import hashlib
import logging
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from string import Template

import osmium

from osmleads.sandbox import Sandbox
from osmleads.sandbox.state import READ_ROLE
from osmleads_core.sidecar.connection import Connection, connect, scalar

HERE = Path(__file__).parent
WORKFLOW_USER = "usworkflow"
BOX = (5.0, 47.0, 16.0, 56.0)
ROWS_AT_ONCE = 200_000

log = logging.getLogger("benchmark")


@dataclass(frozen=True)
class LeadTable:
    schema: str
    name: str
    table_id: str

    @property
    def relation(self) -> str:
        return f'"{self.schema}"."{self.name}"'


@dataclass(frozen=True)
class World:
    """A region of `objects` businesses, whose country has twice as many leads, in a table of `rows`.

    With `is_served` the table is the one that the sandbox's NocoDB serves.
    """

    sandbox: Sandbox
    folder: Path
    objects: int
    rows: int
    seed: int
    is_served: bool = False

    @property
    def schema(self) -> str:
        """Named after all that shapes it, so that what was generated once is found again."""
        recipe = b"".join((HERE / name).read_bytes() for name in ("businesses.sql", "leads.sql"))
        digest = hashlib.sha256(recipe + f"{self.seed} {self.is_served}".encode()).hexdigest()[:6]
        return f"world_{self.objects}_{self.rows}_{digest}"

    @property
    def home(self) -> int:
        """The highest number of a business in the region's country."""
        return self.objects * 22 // 10

    @property
    def table(self) -> LeadTable:
        if self.is_served:
            return LeadTable(self.sandbox.noco_schema, self.sandbox.noco_table, self.sandbox.noco_table_id)
        return LeadTable(self.schema, "leads", f"m{self.objects}x{self.rows}"[:20])

    def connect(self) -> Connection:
        connection = connect(self.sandbox.noco_admin_dsn)
        connection.execute(f"set search_path = {self.schema}, public; set synchronous_commit = off")
        return connection

    def generate(self) -> None:
        with self.connect() as connection:
            if self._is_generated(connection):
                return
            log.info("Generating %s leads", f"{self.rows:,}")
            self.drop()
            connection.execute(f"create schema {self.schema}")
            connection.execute(self.script("businesses.sql"))
            table = self.table.relation
            if not self.is_served:
                self._create_like_served(connection, table)
            for first in range(1, self.rows + 1, ROWS_AT_ONCE):
                ids = {"first": first, "last": first + ROWS_AT_ONCE - 1}
                connection.execute(
                    self.script("leads.sql", table=table, scraper=self.sandbox.scraper_id, **ids)
                )
            self._add_surroundings(connection)
            connection.execute(f"vacuum analyze {table}")
            connection.execute(f"comment on table {table} is '{self.schema}'")

    def drop(self) -> None:
        with self.connect() as connection:
            connection.execute(f"drop schema if exists {self.schema} cascade")
            if self.is_served:
                connection.execute(f"comment on table {self.table.relation} is null")
                connection.execute(f"truncate {self.table.relation}")
            for table in ("nc_comments", "nc_audit_v2"):
                connection.execute(f"delete from {table} where fk_model_id = %s", [self.table.table_id])

    def own_country(self, name: str = "own_leads", country: str = "de") -> LeadTable:
        """A copy of the table as it is now, with only the rows of the region's country."""
        own = LeadTable(self.schema, name, self.table.table_id)
        with self.connect() as connection:
            connection.execute(f"drop table if exists {own.relation}")
            self._create_like_served(connection, own.relation)
            connection.execute(
                f"insert into {own.relation} select * from {self.table.relation} where country_code = %s",
                [country],
            )
            connection.execute(f"vacuum analyze {own.relation}")
        return own

    def enrich(self, share: float = 0.01) -> int:
        """A workflow finds an email address for that share of the leads, other ones each time."""
        with self.connect() as connection:
            return connection.execute(
                f"""
                with enriched as (
                    update {self.table.relation}
                    set email = 'found' || %(round)s || '@lead' || id || '.example', "Email_Found" = true,
                        updated_by = %(user)s, updated_at = date_trunc('second', now() at time zone 'UTC')
                    where draw(id, (100 + %(round)s)::integer) < %(share)s
                    returning id, old.email as old_email, email
                )
                insert into nc_audit_v2 (
                    id, fk_user_id, base_id, fk_model_id, row_id, op_type, details, created_at
                )
                select uuidv7(), %(user)s, %(base)s, %(table)s, id, 'DATA_UPDATE', json_build_object(
                    'old_data', json_build_object('email', old_email, 'Email Found', false),
                    'data', json_build_object('email', email, 'Email Found', true)
                ), date_trunc('second', now())
                from enriched
                """,
                {
                    "round": scalar(connection, "select nextval('enrichment_round')"),
                    "share": share,
                    "user": WORKFLOW_USER,
                    "base": self.sandbox.noco_base_id,
                    "table": self.table.table_id,
                },
            ).rowcount

    def extract(self, month: int, *, whole_map: bool = False, part: int = 0, parts: int = 1) -> Path:
        """In the whole map businesses are 1% of the objects. A plan sees only them, and can do with less."""
        nodes, ways = (87, 13) if whole_map else (5, 1)
        query = self.script("extract.sql", month=month, nodes=nodes, ways=ways, part=part, parts=parts)
        digest = hashlib.sha256(f"{self.schema} {query}".encode()).hexdigest()[:8]
        path = self.folder / f"{self.objects}-month-{month}-{digest}.osm.pbf"
        if not path.exists():
            log.info("Generating an extract of %s objects", f"{self.objects * (nodes + ways) // parts:,}")
            text, draft = path.with_suffix(".opl"), path.with_suffix(".new.pbf")
            with self.connect() as connection, text.open("w", encoding="utf-8") as file:
                for plot in connection.cursor().stream(query, size=1000):
                    file.writelines(plot.values())
            with osmium.SimpleWriter(draft, header=_header(month), overwrite=True) as writer:
                osmium.apply(text, writer)
            text.unlink()
            draft.rename(path)
        return path

    def _is_generated(self, connection: Connection) -> bool:
        mark = scalar(connection, "select obj_description(to_regclass(%s))", [self.table.relation])
        return bool(mark == self.schema)

    def _create_like_served(self, connection: Connection, relation: str) -> None:
        connection.execute(f"""
            create table {relation} (like {self.sandbox.noco_relation} including defaults, primary key (id));
            grant select on {relation} to {READ_ROLE}
        """)

    def _add_surroundings(self, connection: Connection) -> None:
        table = self.table
        connection.execute(f"""
            create sequence enrichment_round;
            create table saas_leads as
            select id::text as source_id, null::text as domain, email, website, id % 2 = 0 as imported
            from {table.relation} where "Enriched_Saas" and draw(id, 80) < 0.5 and subcategory <> name;
            insert into nc_comments (id, row_id, comment, created_by, base_id, fk_model_id, created_at)
            select left(md5('{table.table_id}' || id), 20), id, 'Call on Monday',
                '{self.sandbox.person_id}', '{self.sandbox.noco_base_id}', '{table.table_id}', now()
            from answer where draw(id, 81) < 0.001;
            grant usage on schema {self.schema} to {READ_ROLE};
            grant select on saas_leads to {READ_ROLE}
        """)
        if self.is_served:
            connection.execute(
                "select setval(pg_get_serial_sequence(%s, 'id'), %s)", [table.relation, self.rows]
            )

    def script(self, name: str, **values: object) -> str:
        shape = {"objects": self.objects, "rows": self.rows, "home": self.home, "seed": self.seed}
        return Template((HERE / name).read_text(encoding="utf-8")).substitute(shape, **values)


def _header(month: int) -> osmium.io.Header:
    years, months = divmod(month - 1, 12)
    header = osmium.io.Header()
    moment = datetime(2025 + years, 1 + months, 1, tzinfo=UTC)
    header.set("osmosis_replication_timestamp", f"{moment:%Y-%m-%dT%H:%M:%SZ}")
    header.add_box(osmium.osm.Box(*BOX))
    return header
