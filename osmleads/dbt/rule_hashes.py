"""Hashes of what the rules do. Comments, descriptions, layout and unit tests are in neither."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Mapping
from typing import Any

import yaml

NORMALISED_LEADS = "model.osmleads.normalized_leads"

_FOR_READERS = ("description", "unit_tests", "exposures", "docs")
# Quoted text comes first, since it may hold two dashes. Jinja runs inside a SQL comment, so such a one stays.
_TOKENS = re.compile(
    r"""(?P<kept>'[^']*'|"[^"]*"|--[^\n]*\{[{%][^\n]*\n)|(?:\s|\{\#.*?\#\}|--(?![^\n]*\{[{%])[^\n]*)+""",
    re.DOTALL,
)


def hash_of_files(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(name.encode() + b"\0" + hashlib.sha256(content).digest())
    return digest.hexdigest()[:16]


def hash_of_rules(files: Mapping[str, bytes]) -> str:
    """A plan is applied only under the hash that it was made with."""
    meanings = {name: _meaning(name, content.decode(errors="replace")) for name, content in files.items()}
    return hash_of_files({name: meaning.encode() for name, meaning in meanings.items() if meaning})


def hash_of_lead_rules(manifest: Any) -> str:
    """Of the models, functions, macros and seeds that normalising a lead reads, by dbt's own graph."""
    nodes = {**manifest.nodes, **manifest.functions, **manifest.macros}
    read: dict[str, bytes] = {}
    waiting = [NORMALISED_LEADS, "macro.osmleads.postgres__scalar_function_sql"]
    while waiting:
        if (name := waiting.pop()) in read or name not in nodes:
            continue
        node = nodes[name]
        read[name] = _node_meaning(node).encode()
        waiting += [*node.depends_on.macros, *getattr(node.depends_on, "nodes", [])]
    return hash_of_files(read)


def _meaning(name: str, text: str) -> str:
    if name.endswith(".sql"):
        return _bare_sql(text)
    if name.endswith(".csv"):
        rows = list(csv.reader(io.StringIO(text)))
        kept = [place for place, title in enumerate(rows[0] if rows else []) if title != "description"]
        return json.dumps([[cell for place, cell in enumerate(row) if place in kept] for row in rows])
    if name.endswith(".yml"):
        try:
            settings = _without_words(yaml.load(text, yaml.CSafeLoader))
        except yaml.YAMLError:
            # dbt will say what is wrong with it.
            return text
        return json.dumps(settings, default=str) if settings else ""
    return ""


def _bare_sql(text: str) -> str:
    return _TOKENS.sub(lambda token: token["kept"] or " ", text).strip()


def _without_words(value: Any) -> Any:
    """An entry that is left with nothing but its name says nothing."""
    if isinstance(value, dict):
        inner = {key: _without_words(entry) for key, entry in value.items() if key not in _FOR_READERS}
        inner = {key: entry for key, entry in inner.items() if entry not in ([], {})}
        return {} if set(inner) == {"name"} else inner
    if isinstance(value, list):
        return [entry for entry in map(_without_words, value) if entry != {}]
    return value


def _node_meaning(node: Any) -> str:
    if node.resource_type == "macro":
        return _bare_sql(node.macro_sql)
    if node.resource_type == "seed":
        return json.dumps([node.checksum.checksum, node.config.column_types], sort_keys=True)
    arguments = [(argument.name, argument.data_type) for argument in getattr(node, "arguments", [])]
    returned = getattr(getattr(node, "returns", None), "data_type", None)
    return json.dumps([_bare_sql(node.raw_code), arguments, returned, node.config.meta], sort_keys=True)
