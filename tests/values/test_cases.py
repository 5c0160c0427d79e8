"""The cases about values, names and closures that were made up after public bug reports."""

import json

from benchmarks.cases import run_cases


def test_every_case_comes_out_right(noco_town, shared_data):
    results = run_cases(json.loads((shared_data / "cases" / "values.json").read_bytes()), noco_town)

    assert {result.case["id"]: result.fault for result in results if result.fault} == {}
    assert len(results) >= 61
