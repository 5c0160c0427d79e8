"""The cases about closures among those that were made up after public bug reports."""

import json

from benchmarks.cases import run_cases


def test_every_case_about_a_closure_comes_out_right(town, shared_data):
    cases = json.loads((shared_data / "cases" / "values.json").read_bytes())

    results = run_cases([case for case in cases if case["kind"].startswith("closed")], town)

    assert {result.case["id"]: result.fault for result in results if result.fault} == {}
    assert len(results) >= 12
