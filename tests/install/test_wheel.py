"""What the wheel installs. `make check-install` goes on to run the demo with it."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.quick

REPOSITORY = Path(__file__).resolve().parents[2]
PACKAGES = ("osmleads", "core/osmleads_core", "loader/osmleads_loader", "writer/osmleads_writer")
DBT_FOLDERS = ("models", "macros", "functions", "seeds", "tests/dbt")


def files_in(folder):
    return {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(command, cwd=REPOSITORY, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site-packages")
    return folder / "site-packages"


def test_every_installed_name_begins_with_osmleads(installed):
    assert [path.name for path in installed.iterdir() if not path.name.startswith("osmleads")] == []


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_is_installed_with_its_statements_and_other_files(installed, package):
    assert files_in(installed / Path(package).name) == files_in(REPOSITORY / package) != set()


@pytest.mark.parametrize("folder", DBT_FOLDERS)
def test_the_dbt_project_is_installed_with_its_doc_blocks(installed, folder):
    assert files_in(installed / "osmleads_dbt" / folder) == files_in(REPOSITORY / folder) != set()


def test_a_callers_own_modules_do_not_break_the_import(installed, tmp_path):
    for name in ("sidecar", "noco", "loader", "writer", "core"):
        (tmp_path / f"{name}.py").write_text("raise RuntimeError('the caller’s own module')")
    (tmp_path / "caller.py").write_text(
        "import osmleads, osmleads.cli, osmleads.jobs.applying, osmleads.jobs.loading_osm\nprint(osmleads.__file__)"
    )

    ran = subprocess.run(
        [sys.executable, tmp_path / "caller.py"],
        env=os.environ | {"PYTHONPATH": str(installed)},
        capture_output=True,
        text=True,
    )

    assert ran.returncode == 0, ran.stderr
    assert Path(ran.stdout.strip()).is_relative_to(installed)
