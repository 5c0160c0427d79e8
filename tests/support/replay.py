"""Tests replay dbt's builds. The marker `real_dbt` turns that off, and `--cache-clear` forgets the recordings."""

import os
from pathlib import Path

import pytest

from tests.support.replaying.replayer import Replayer

_REPLAYER = pytest.StashKey()


def pytest_configure(config):
    config.stash[_REPLAYER] = Replayer(config.cache.mkdir("dbt"))
    config.stash[_REPLAYER].stand_in()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    item.config.stash[_REPLAYER].is_on = item.get_closest_marker("real_dbt") is None


@pytest.fixture(scope="module")
def replaying_programs(request):
    """The Python programs that the module starts replay too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).with_name("replaying")), prepend=os.pathsep)
        patch.setenv("OSMLEADS_TEST_RECORDINGS", str(request.config.stash[_REPLAYER].folder))
        yield
