"""Runs dbt once for each kind of build, and from then on sends PostgreSQL the same statements without it.

What dbt sends follows from the rules, the arguments, the relations that exist and the answers to its queries. The
first three name a recording, which serves every region. If an answer differs or a statement fails, as when a data test
finds a row, the replay is rolled back and dbt runs after all.
"""

import hashlib
import json
import os
import re
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

import psycopg2
from filelock import FileLock

from osmleads.dbt import runner

ANY_REGION = "any_region"
_RELATIONS = """
    select nspname, relname, relkind
    from pg_namespace left join pg_class on relnamespace = pg_namespace.oid and relkind in ('r', 'v')
    where nspname = any(%s)
    order by 1, 2
"""


class Replayer:
    def __init__(self, folder):
        self.folder, self.is_on = folder, True
        self.dbt_build, self.dbt_lead_rules_hash = runner.dbt_build, runner.lead_rules_hash
        self.code = [
            version("dbt-core"),
            *map(Path.read_text, [Path(__file__), *sorted(Path(runner.__file__).parent.glob("*.py"))]),
        ]

    def stand_in(self):
        for module in [module for name, module in sys.modules.items() if name.startswith("osmleads.")]:
            for name in {"dbt_build", "lead_rules_hash"} & set(vars(module)):
                setattr(module, name, getattr(self, name.removeprefix("dbt_")))

    def build(self, workspace, select, variables=None):
        if not self.is_on:
            return self.dbt_build(workspace, select, variables)
        dsn, region = workspace.sidecar_dsn(), (variables or {}).get("region")
        session = runner.dbt_variables(dsn, runner.PREFIX, 1)["PGOPTIONS"]
        with closing(psycopg2.connect(dsn, options=session)) as connection:
            cursor = connection.cursor()
            cursor.execute(
                _RELATIONS, [[runner.SHARED_SCHEMA, runner.region_schema(region) if region else "reports"]]
            )
            relations = _renamed(repr(cursor.fetchall()), region, ANY_REGION)
            path = self._path(workspace, select, variables and variables | {"region": None}, relations)
            connection.rollback()

            def record():
                nodes = {}
                with _recording(nodes, connection.info.dbname):
                    self.dbt_build(workspace, select, variables)
                _write(path, _renamed(json.dumps(nodes), region, ANY_REGION))

            # Another process that needs the same build waits for its recording.
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    return record()
            if _replays(cursor, json.loads(_renamed(path.read_text(), ANY_REGION, region))):
                return connection.commit()
            connection.rollback()
            return record()

    def lead_rules_hash(self, workspace):
        path = self._path(workspace)
        if not self.is_on or not path.exists():
            _write(path, self.dbt_lead_rules_hash(workspace))
        return path.read_text()

    def _path(self, workspace, *arguments):
        key = repr([self.code, workspace.rules.folder.name, *arguments])
        return self.folder / hashlib.sha256(key.encode()).hexdigest()


def _renamed(text, region, other):
    """SQL names a region in its schema, and where macros/schemas.sql marks it."""
    if not (region and other):
        return text
    text = re.sub(rf"\b{runner.region_schema(region)}\b", runner.region_schema(other), text)
    return text.replace(f"/* region */ '{region}'", f"/* region */ '{other}'")


def _write(path, text):
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_text(text)
    draft.replace(path)


def _answer(cursor):
    if cursor.description is None:
        return None
    rows = cursor.fetchall()
    if rows:
        cursor.scroll(0, "absolute")
    return repr(rows)


def _recording(nodes, database):
    """Fills `nodes` with each node's statements and answers, in the order in which the nodes began."""
    from dbt.adapters.postgres import PostgresConnectionManager

    add_query = PostgresConnectionManager.add_query

    def noting(*arguments, **options):
        connection, cursor = add_query(*arguments, **options)
        statement, answer = cursor.query.decode().replace(f'"{database}".', ""), _answer(cursor)
        # Outside a node, dbt only asks what exists.
        if statement not in ("BEGIN", "COMMIT") and (answer is None or "." in connection.name):
            nodes.setdefault(connection.name, []).append((statement, answer))
        return connection, cursor

    return patch.object(PostgresConnectionManager, "add_query", noting)


def _replays(cursor, nodes):
    try:
        for statements in nodes.values():
            for statement, answer in statements:
                cursor.execute(statement)
                if _answer(cursor) != answer:
                    return False
            cursor.execute("reset all")
    except psycopg2.Error:
        return False
    return True
