"""Lends dbt a parse of the checkout's rules, whatever database, prefix or region that was made for.

dbt would parse all again for each of those, although they change only the relations' names. It still compares each
file with the parse, and reads again what a test has edited. dbt imports this module because its name begins with dbt_.
"""

import hashlib
import os
import pickle
from pathlib import Path

from dbt.contracts.graph.manifest import Manifest
from dbt.parser.manifest import ManifestLoader, extended_mashumuro_decoder
from dbt_common.behavior_flags import BehaviorFlagRendered

CHECKOUT = Path(__file__).resolve().parents[3]
_read = ManifestLoader.read_manifest_for_partial_parse
_write = ManifestLoader.write_manifest_for_partial_parse


def _read_or_borrow(loader):
    own, path = _read(loader), _path(loader.root_project)
    if own or not path or not path.exists():
        return own
    saved, their_schemas = pickle.loads(path.read_bytes())
    manifest = Manifest.from_msgpack(saved, decoder=extended_mashumuro_decoder)
    _rename(manifest, loader.root_project, their_schemas)
    manifest.metadata, manifest.state_check = loader.manifest.metadata, loader.manifest.state_check
    return manifest


def _write_and_lend(loader):
    _write(loader)
    project, path = loader.root_project, _path(loader.root_project)
    if path and not path.exists() and _is_of_the_checkout(loader.manifest, project):
        saved = Path(project.project_target_path, "partial_parse.msgpack").read_bytes()
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps((saved, _schemas(project))))
        draft.replace(path)


def _path(project):
    if folder := os.environ.get("OSMLEADS_TEST_PARSES"):
        # dbt_project.yml sets the caches up otherwise under the prefix of plans.
        key = [
            Path(project.project_root, "dbt_project.yml").read_text(),
            project.credentials.schema == "ops",
            project.cli_vars | {"region": None},
        ]
        return Path(folder, hashlib.sha256(repr(key).encode()).hexdigest())


def _is_of_the_checkout(manifest, project):
    paths = [file.path for file in manifest.files.values() if file.project_name == project.project_name]
    pairs = [(Path(path.absolute_path), CHECKOUT / path.original_file_path) for path in paths]
    return all(shipped.exists() and own.read_bytes() == shipped.read_bytes() for own, shipped in pairs)


def _schemas(project):
    prefix, region = project.credentials.schema, project.cli_vars.get("region", "none")
    return [f"{prefix}_shared", f"{prefix}_reports", f"{prefix}_r_{region.replace('-', '_')}"]


def _rename(manifest, project, their_schemas):
    schemas = dict(zip(their_schemas, _schemas(project), strict=True))
    for node in [*manifest.nodes.values(), *manifest.functions.values(), *manifest.sources.values()]:
        node.database, node.schema = project.credentials.database, schemas.get(node.schema, node.schema)
        if node.relation_name:
            node.relation_name = f'"{node.database}"."{node.schema}".{node.relation_name.rpartition(".")[2]}'
        if node.resource_type == "seed":
            node.root_path = project.project_root
    for test in manifest.unit_tests.values():
        test.schema = schemas.get(test.schema, test.schema)


ManifestLoader.read_manifest_for_partial_parse = _read_or_borrow
ManifestLoader.write_manifest_for_partial_parse = _write_and_lend
# To name a flag's owner in a warning, each run would search all of pytest's stack and modules, for half a second.
BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
