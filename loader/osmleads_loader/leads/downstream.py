"""The tables that leads are sent on to: in the snapshot, and what they have gained since."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from psycopg import sql

from osmleads_core.sidecar.connection import Connection, Row
from osmleads_loader.leads.database import Moment, Rows, Unreadable
from osmleads_loader.leads.sources import DownstreamSource

log = logging.getLogger("osmleads")

_COLUMNS = "source_id, domain, email, website, campaign"
_STAGING = "downstream_arrived (source_id text, domain text, email text, website text, campaign text)"


def load_downstream(
    connection: Connection, tables: Sequence[DownstreamSource], earlier: dict[str, Any]
) -> dict[str, Any]:
    """Returns a mark for each readable table. An unreadable one keeps its old rows, which still protect."""
    names = [table.name for table in tables]
    connection.execute("delete from raw.downstream_row where table_name <> all(%s::text[])", [names])
    connection.execute("delete from raw.downstream_table")
    marks = {}
    for table in tables:
        reason = None
        try:
            with connection.transaction(), table.database.reading():
                marks[table.name] = mark = _mark(table)
                if mark["digest"] != earlier.get(table.name, {}).get("digest"):
                    _replace_rows(connection, table)
        except Unreadable as error:
            marks.pop(table.name, None)
            reason = str(error)
            log.warning(
                f"The downstream table {table.name} cannot be read ({reason}). No lead is deleted until it "
                "can; `osmleads doctor` tells what to mend."
            )
        connection.execute(
            "insert into raw.downstream_table values (%s, %s, %s)", [table.name, reason is None, reason]
        )
    return marks


def select_rows(table: DownstreamSource) -> sql.Composed:
    if table.fault:
        raise Unreadable(table.fault)
    values = (sql.Identifier(name) if name else sql.NULL for name in table.columns)
    as_text = sql.SQL(", ").join(sql.SQL("{}::text").format(value) for value in values)
    return sql.SQL("select {} from {}").format(as_text, table.relation)


class LiveDownstream:
    """Finds the rows that the snapshot lacks, by one scan that sends nothing when nothing has changed."""

    def __init__(self, connection: Connection, table: DownstreamSource, mark: dict[str, Any] | None) -> None:
        self.table = table
        self._connection = connection
        self._mark = mark
        self._seen: object = mark["digest"] if mark else None
        self._new_rows: list[Row] = []

    def new_rows(self) -> list[Row]:
        database = self.table.database
        with database.reading():
            if since := self._versions_since():
                query = sql.SQL("{} where {}").format(select_rows(self.table), since.written_since())
                written = database.fetch(query)
                if written != self._seen:
                    self._new_rows, self._seen = self._lacking(written) if written else [], written
            elif (digest := _digest(self.table)) != self._seen:
                self._new_rows, self._seen = self._lacking(database.fetch(select_rows(self.table))), digest
        return self._new_rows

    def _versions_since(self) -> Moment | None:
        """The snapshot's moment, if row versions can tell what came after it. A view has none."""
        if self._mark is None or self._mark["query"] != select_rows(self.table).as_string():
            return None
        database, then = self.table.database, Moment(**self._mark["moment"])
        query = sql.SQL(
            "select relkind = 'r' and not relhassubclass and has_table_privilege(oid, 'select') "
            "from pg_class where oid = {}::regclass"
        )
        has_versions = database.fetch(query.format(self.table.relation.as_string()))[0][0]
        return then if has_versions and database.moment(self.table.relation).surely_continues(then) else None

    def _lacking(self, rows: Rows) -> list[Row]:
        columns = [[row[place] for row in rows] for place in range(5)]
        query = f"""
            select %s::text as table_name, *
            from unnest({", ".join(["%s::text[]"] * 5)}) as arrived ({_COLUMNS})
            except
            select table_name, {_COLUMNS} from raw.downstream_row where table_name = %s
            order by 2, 3, 4, 5, 6
        """
        return self._connection.execute(query, [self.table.name, *columns, self.table.name]).fetchall()


def _mark(table: DownstreamSource) -> dict[str, Any]:
    moment = table.database.moment(table.relation)
    return {"moment": asdict(moment), "query": select_rows(table).as_string(), "digest": _digest(table)}


def _digest(table: DownstreamSource) -> str:
    query = sql.SQL(
        "select count(*) || '/' || coalesce(sum(hashtextextended(keys::text, 0)), 0) from ({}) {}"
    )
    return str(table.database.fetch(query.format(select_rows(table), sql.SQL(f"keys ({_COLUMNS})")))[0][0])


def _replace_rows(connection: Connection, table: DownstreamSource) -> None:
    connection.execute(f"create temp table {_STAGING}")
    for rows in table.database.stream(select_rows(table)):
        with connection.cursor().copy("copy downstream_arrived from stdin") as copy:
            for row in rows:
                copy.write_row(row)
    connection.execute("delete from raw.downstream_row where table_name = %s", [table.name])
    connection.execute(
        f"insert into raw.downstream_row (table_name, {_COLUMNS}) "
        "select distinct %s::text, * from downstream_arrived",
        [table.name],
    )
    connection.execute("drop table downstream_arrived; analyze raw.downstream_row")
