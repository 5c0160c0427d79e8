import re
import shutil

import pytest


@pytest.fixture
def project(analyst, build, tmp_path):
    """A copy of the rules, which the town's plans use during the test."""
    town = analyst.town
    shipped = town.settings["dbt_project"]
    shutil.copytree(shipped, tmp_path / "rules")
    town.configure(dbt_project=str(tmp_path / "rules"))
    yield tmp_path / "rules"
    town.configure(dbt_project=shipped)


def test_a_broken_contract_stops_a_plan_and_names_the_column(analyst, project):
    (model,) = project.rglob("region_objects.sql")
    model.write_text(f"select *, 1 as surplus from (\n{model.read_text()}) as objects")
    plans = analyst.town.sql("select id from ledger.plan order by id")

    ran = analyst.town.run("plan", "town")

    assert ran.exit_code == 1
    assert "dbt could not build region_objects, and nothing was recorded" in ran.stderr
    assert re.search(r"^\| surplus .* missing in contract +\|$", ran.stderr, re.MULTILINE)
    assert analyst.town.sql("select id from ledger.plan order by id") == plans
