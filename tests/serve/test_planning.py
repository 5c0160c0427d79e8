"""Planning from the page, where it does not simply work."""

import psutil
import pytest

from osmleads.serve.app import planner_of
from osmleads_core.sidecar.locks import region_lock, snapshot_lock
from tests.serve.conftest import wait_until


@pytest.mark.parametrize("asked", [{"region": "--help"}, {"region": "coast", "plan": 1}])
def test_only_a_region_of_the_settings_and_a_plan_of_that_region_are_planned(ann, asked):
    assert ann.post("planning", plans=[asked]).status_code == 400
    assert ann.read("planning") == {"running": None, "queued": 0, "failures": []}


def test_a_plan_that_is_refused_says_why(desk, ann):
    with desk.town.workspace.connect() as other, region_lock(other, "town"):
        ann.post("planning", plans=[{"region": "town"}])
        wait_until(lambda: not ann.read("planning")["running"])

    [failure] = ann.read("regions")["planning"]["failures"]
    assert (failure["region"], "town" in failure["error"]) == ("town", True)


def test_a_plan_gets_no_token_runs_once_and_ends_with_the_server(desk, ann, monkeypatch):
    desk.town.settings["noco"].pop("token_file", None)
    desk.town.configure(noco={"token_env": "THE_TOKEN"})
    monkeypatch.setenv("THE_TOKEN", "secret")

    def planning():
        return [
            each for each in psutil.Process().children() if each.is_running() and "plan" in each.cmdline()
        ]

    with desk.town.workspace.connect() as other, snapshot_lock(other):
        for _ in range(2):
            state = ann.post("planning", plans=[{"region": "town"}, {"region": "coast"}]).json
        wait_until(planning)
        assert (state["running"]["region"], state["queued"]) == ("town", 1)
        assert "THE_TOKEN" not in planning()[0].environ()

        planner_of(ann.client.application).stop()
        wait_until(lambda: ann.read("planning")["queued"] == 0)

    assert planning() == []
    assert len(desk.town.sql("select from ledger.plan")) == 2
