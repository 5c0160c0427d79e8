"""dbt-bouncer.yml, and the conventions that dbt-bouncer has no check for."""

import copy
import functools
import json
import re

import yaml

from osmleads.dbt.rules import shipped_project

CONFIG = yaml.safe_load((shipped_project() / "dbt-bouncer.yml").read_text())
PACKAGES = ("osmleads", "core", "loader", "writer")


def bounce(analyst, folder, manifest, catalog):
    """The checks that failed, each with its messages."""
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "catalog.json").write_text(json.dumps(catalog))
    (folder / "config.yml").write_text(yaml.safe_dump(CONFIG | {"dbt_artifacts_dir": "."}))
    report = folder / "report.json"
    ran = analyst.run("dbt-bouncer", "run", "--config-file", folder / "config.yml", "--output-file", report)
    assert report.exists(), ran.stdout
    failed = {}
    for result in json.loads(report.read_text()):
        if result["outcome"] != "success":
            failed.setdefault(result["check_run_id"].partition(":")[0], []).append(result["failure_message"])
    assert bool(ran.returncode) == bool(failed), ran.stdout
    return failed


def test_dbt_bouncer_passes(analyst, docs, tmp_path):
    assert {model["unique_id"] for model in docs.all("model").values()} <= set(docs.catalog["nodes"])

    failed = bounce(analyst, tmp_path, docs.manifest, docs.catalog)

    assert not failed, yaml.safe_dump(failed, width=200)


def test_each_of_its_checks_can_fail(analyst, docs, tmp_path):
    manifest, catalog = copy.deepcopy((docs.manifest, docs.catalog))
    actions = manifest["nodes"]["model.osmleads.actions"]
    actions |= {"description": "The actions.", "contract": {"enforced": False}}
    actions |= {
        "original_file_path": "models/marts/actions.sql",
        "patch_path": "osmleads://models/marts/_all.yml",
    }
    for test in manifest["nodes"].values():
        if test.get("attached_node") == actions["unique_id"]:
            test["test_metadata"]["name"] = "not_null"
    columns = catalog["nodes"][actions["unique_id"]]["columns"]
    columns["added"] = columns["kind"] | {"name": "added"}
    manifest["nodes"]["seed.osmleads.countries"]["description"] = ""
    manifest["sources"]["source.osmleads.raw.lead"]["description"] = ""
    manifest["exposures"]["exposure.osmleads.writer"] |= {"description": "", "owner": {"name": None}}

    failed = bounce(analyst, tmp_path, manifest, catalog)

    assert set(failed) == {check["name"] for check in CONFIG["manifest_checks"] + CONFIG["catalog_checks"]}


def test_an_exposure_names_each_model_that_python_reads(docs):
    files = [path for package in PACKAGES for path in (shipped_project() / package).rglob("*")]
    code = "".join(path.read_text() for path in files if path.suffix in (".py", ".sql"))
    # A model's schema depends on the region and the prefix, so it always stands in braces.
    read = set(re.findall(r"\}\.(\w+)", code)) & set(docs.all("model"))
    exposed = {ref["name"] for exposure in docs.manifest["exposures"].values() for ref in exposure["refs"]}

    assert "actions" in read
    assert read - exposed == set()


def test_every_function_and_argument_is_described(docs):
    undescribed = [
        f"{name}: {part['name']}"
        for name, function in docs.all("function").items()
        for part in (function, *function["arguments"])
        if not (part["description"] or "").strip()
    ]

    assert undescribed == []


def test_the_project_stays_small_enough_to_read(docs):
    models = {model["unique_id"]: model["depends_on"]["nodes"] for model in docs.all("model").values()}

    @functools.cache
    def depth(model):
        return 1 + max((depth(parent) for parent in models[model] if parent in models), default=0)

    assert len(models) <= 75
    assert max(map(depth, models)) <= 20
