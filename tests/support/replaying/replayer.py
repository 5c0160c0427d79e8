"""Runs dbt once for each kind of build, and from then on sends PostgreSQL the same statements without it.

What dbt sends follows from the rules, the arguments, the relations that exist and the answers to its queries. The
first three name a recording, which serves every region. If an answer differs or a statement fails, as when a data test
finds a row, the replay is rolled back and dbt runs after all.

A recording also serves rules that differ only in their seeds. dbt loads those seeds; the other nodes know of a seed
only by the answers to their queries.
"""

import functools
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
from osmleads.dbt.rule_hashes import hash_of_files
from osmleads.dbt.rules import rule_files
from osmleads_core.sidecar.connection import SESSION_SETTINGS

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
        with closing(psycopg2.connect(dsn)) as connection:
            cursor = connection.cursor()
            cursor.execute(_RELATIONS, [_schemas(select, region)])
            relations = _renamed(repr(cursor.fetchall()), region, ANY_REGION)
            kind = (select, variables and variables | {"region": None}, relations)
            code, seeds = _hashes(workspace.rules.folder)
            path, first = self._path(code, seeds, *kind), self._path(code, *kind)
            connection.rollback()

            def record():
                nodes = {}
                with _recording(nodes, connection.info.dbname):
                    self.dbt_build(workspace, select, variables)
                recording = _renamed(json.dumps([seeds, nodes]), region, ANY_REGION)
                _write(path, recording)
                if not first.exists():
                    _write(first, recording)

            # Another process that needs the same build waits for its recording.
            with FileLock(first.with_suffix(".lock")):
                if not first.exists():
                    return record()
            recording = (path if path.exists() else first).read_text()
            recorded_seeds, nodes = json.loads(_renamed(recording, ANY_REGION, region))
            if edited := [seed for seed in seeds if seed in nodes and seeds[seed] != recorded_seeds[seed]]:
                self.dbt_build(workspace, [seed.rpartition(".")[2] for seed in edited], variables)
            if _replays(cursor, {name: node for name, node in nodes.items() if name not in edited}):
                return connection.commit()
            connection.rollback()
            return record()

    def lead_rules_hash(self, workspace):
        path = self._path(workspace.rules.folder.name)
        if not self.is_on or not path.exists():
            _write(path, self.dbt_lead_rules_hash(workspace))
        return path.read_text()

    def _path(self, *arguments):
        return self.folder / hashlib.sha256(repr([self.code, *arguments]).encode()).hexdigest()


def _schemas(select, region):
    """Those whose relations can change what the build sends."""
    if "tag:reports" in select:
        return [runner.SHARED_SCHEMA, "reports"]
    return [runner.SHARED_SCHEMA, runner.region_schema(region or runner.NO_REGION)]


@functools.cache
def _hashes(rules):
    """One of all but the seeds' rows, and one for each seed's node."""
    files, seeds = {}, {}
    for path in sorted(rule_files(rules)):
        content = path.read_bytes()
        if path.suffix == ".csv":
            seeds[f"seed.osmleads.{path.stem}"], content = hashlib.sha256(content).hexdigest(), b""
        files[str(path.relative_to(rules))] = content
    return hash_of_files(files), seeds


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
            cursor.execute(f"reset all; {SESSION_SETTINGS}")
            for statement, answer in statements:
                cursor.execute(statement)
                if _answer(cursor) != answer:
                    return False
    except psycopg2.Error:
        return False
    return True
