"""Tests replay dbt's builds and share its parses. `real_dbt` turns both off, and `--cache-clear` forgets them."""

import os
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from osmleads.dbt.rules import prepare_rules, shipped_project
from tests.support.replaying.replayer import Replayer

_REPLAYER, _PARSES = pytest.StashKey(), pytest.StashKey()


def pytest_configure(config):
    config.stash[_REPLAYER] = Replayer(config.cache.mkdir("dbt"))
    config.stash[_REPLAYER].stand_in()
    rules = prepare_rules(None, shipped_project() / "seeds").folder.name
    config.stash[_PARSES] = str(config.cache.mkdir(f"dbt-{version('dbt-core')}-{rules}"))
    # Here dbt finds the modules named dbt_*, and Python finds sitecustomize.py.
    folder = str(Path(__file__).with_name("replaying"))
    sys.path.append(folder)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    is_on = item.get_closest_marker("real_dbt") is None
    item.config.stash[_REPLAYER].is_on = is_on
    os.environ["OSMLEADS_TEST_PARSES"] = item.config.stash[_PARSES] if is_on else ""


@pytest.fixture(scope="module")
def replaying_programs(request):
    """The Python programs that the module starts replay too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OSMLEADS_TEST_RECORDINGS", str(request.config.stash[_REPLAYER].folder))
        yield
