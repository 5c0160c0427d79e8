"""Runs dbt once for each kind of build, and from then on sends PostgreSQL the same statements without it.

What dbt sends follows from the rules, the arguments, the relations that exist and the answers to its queries. The
first three name a recording. If an answer differs or a statement fails, as when a data test finds a row, the replay is
rolled back and dbt runs after all. The marker `real_dbt` turns replays off, and `--cache-clear` forgets them.
"""

import hashlib
import json
import os
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

import psycopg2
import pytest

from osmleads.dbt import runner

_RELATIONS = """
    select nspname, relname, relkind
    from pg_namespace left join pg_class on relnamespace = pg_namespace.oid and relkind in ('r', 'v')
    where nspname = any(%s)
    order by 1, 2
"""


class Replayer:
    def __init__(self, folder):
        self.folder, self.dbt_build, self.is_on = folder, runner.dbt_build, True
        self.dbt_manifest, self.manifests = runner.dbt_manifest, {}
        self.code = [
            version("dbt-core"),
            *map(Path.read_text, sorted(Path(runner.__file__).parent.glob("*.py"))),
        ]

    def build(self, workspace, select, variables=None, **options):
        if not self.is_on:
            return self.dbt_build(workspace, select, variables, **options)
        dsn = workspace.sidecar_dsn()
        session = runner.dbt_variables(dsn, runner.PREFIX, 1)["PGOPTIONS"]
        with closing(psycopg2.connect(dsn, options=session)) as connection:
            cursor = connection.cursor()
            region = (variables or {}).get("region")
            cursor.execute(
                _RELATIONS, [[runner.SHARED_SCHEMA, runner.region_schema(region) if region else "reports"]]
            )
            key = repr(
                [self.code, workspace.rules.folder.name, select, variables, options, cursor.fetchall()]
            )
            path = self.folder / hashlib.sha256(key.encode()).hexdigest()
            if path.exists() and _replays(cursor, (recording := json.loads(path.read_text()))["nodes"]):
                connection.commit()
                return recording["result"]
            connection.rollback()
            database = connection.info.dbname
        nodes = {}
        with _recording(nodes, database):
            result = self.dbt_build(workspace, select, variables, **options)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps({"nodes": nodes, "result": result}))
        draft.replace(path)
        return result

    def manifest(self, workspace):
        """dbt would parse the same rules again for each test's database."""
        if not self.is_on or workspace.rules.folder not in self.manifests:
            self.manifests[workspace.rules.folder] = self.dbt_manifest(workspace)
        return self.manifests[workspace.rules.folder]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        self.is_on = item.get_closest_marker("real_dbt") is None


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


def pytest_configure(config):
    replayer = Replayer(config.cache.mkdir("dbt"))
    config.pluginmanager.register(replayer)
    for module in [module for name, module in sys.modules.items() if name.startswith("osmleads.")]:
        for name, stand_in in {"dbt_build": replayer.build, "dbt_manifest": replayer.manifest}.items():
            if name in vars(module):
                setattr(module, name, stand_in)
