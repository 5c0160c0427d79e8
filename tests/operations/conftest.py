"""The story is told once. Tests only look at it, or change a copy of its sidecar."""

import shutil

import pytest

from tests.operations.story import copy_of, tell_story
from tests.support.sandbox import Noco


@pytest.fixture(scope="package")
def story(towns, sandbox, postgres):
    noco = Noco(sandbox)
    noco.empty()
    town = towns.open(noco)
    yield tell_story(town, postgres)
    towns.close(town)


@pytest.fixture(scope="module")
def copies(postgres, tmp_path_factory):
    """Makes a town's double, with a copy of its sidecar or an empty one."""
    made = []

    def make(town, empty=False):
        dsn = postgres.create_database(template=None if empty else town.sidecar_dsn)
        made.append(copy_of(town, dsn, tmp_path_factory.mktemp("copy")))
        return made[-1]

    yield make
    for town in made:
        postgres.drop_database(town.sidecar_dsn)
        shutil.rmtree(town.folder)
