"""Parses the dbt project once for each version of the rules, since that takes longer than a small build.

So a variable may shape a model's SQL, but not its `config` or its `ref`s.
"""

import dataclasses
import hashlib
import itertools
import os
import pickle
import sys
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any

from osmleads.dbt.rules import Rules

_PARSERS = ("dbt-core", "dbt-common", "dbt-adapters", "dbt-postgres")


def parsed_project(rules: Rules, parse: Callable[[], Any]) -> Any:
    from dbt.contracts.graph.manifest import Manifest

    parsed_by = repr([sys.version, sys.prefix, *map(version, _PARSERS)])
    path = rules.folder / f"{hashlib.sha256(parsed_by.encode()).hexdigest()[:16]}.manifest"
    if not path.exists():
        parsed = parse()
        _drop_tests_of_the_sql(parsed)
        names = [field.name for field in dataclasses.fields(parsed) if not field.name.startswith("_")]
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps({name: getattr(parsed, name) for name in names} | {"flat_graph": {}}))
        draft.replace(path)
    return Manifest(**pickle.loads(path.read_bytes()))


def _drop_tests_of_the_sql(manifest: Any) -> None:
    """Unit and grain tests are for CI and analysts. A plan runs the tests that its data can fail."""
    manifest.unit_tests.clear()
    for name, node in list(manifest.nodes.items()):
        if getattr(getattr(node, "test_metadata", None), "name", None) == "grain":
            del manifest.nodes[name]


def aim(manifest: Any, database: str, schemas: Mapping[str, str]) -> None:
    """Points every node at this database, and renames schemas: all that a target and a region change."""
    for node in itertools.chain(
        manifest.nodes.values(), manifest.functions.values(), manifest.sources.values()
    ):
        node.database, node.schema = database, schemas.get(node.schema, node.schema)
        if node.relation_name:
            node.relation_name = f'"{database}"."{node.schema}"."{node.identifier}"'
    manifest.build_flat_graph()
