"""Installs the last commit as a user would, from a wheel and from a git URL, and runs the demo with each.

python scripts/check_install.py [wheel] [git]   Each takes some minutes, and needs the package index.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import click

REPOSITORY = Path(__file__).resolve().parent.parent
FATES = ("adopted", "created", "refreshed", "kept", "remapped", "protected", "deleted")


@click.command()
@click.argument("ways", nargs=-1, type=click.Choice(["wheel", "git"]))
def main(ways: tuple[str, ...]) -> None:
    for way in ways or ("wheel", "git"):
        with tempfile.TemporaryDirectory(prefix="osmleads-install-") as name:
            scratch = Path(name)
            click.echo(f"{way}: installing into a clean environment")
            requirement = _built_wheel(scratch) if way == "wheel" else f"git+{REPOSITORY.as_uri()}"
            osmleads = _installed(requirement, scratch)
            started = time.monotonic()
            counts = _demo(osmleads, scratch / "empty")
            click.echo(f"{way}: the demo ran in {time.monotonic() - started:.0f} s: {counts}")


def _built_wheel(scratch: Path) -> str:
    _run(scratch, "git", "clone", "--quiet", REPOSITORY, "tree")
    _run(scratch, sys.executable, "-m", "build", "--outdir", "dist", "tree")
    (wheel,) = (scratch / "dist").glob("*.whl")
    return str(wheel)


def _installed(requirement: str, scratch: Path) -> Path:
    venv.create(scratch / "env", with_pip=True)
    programs = scratch / "env" / "bin"
    _run(scratch, programs / "pip", "install", "--quiet", "--disable-pip-version-check", requirement)
    return programs / "osmleads"


def _demo(osmleads: Path, folder: Path) -> str:
    folder.mkdir()
    found = json.loads(_run(folder, osmleads, "demo", "--json"))
    try:
        _run(folder, osmleads, "--config", found["config"], "review", str(found["months"][-1]["plan_id"]))
    finally:
        _run(folder, osmleads, "sandbox", "down", "--dir", found["dir"])
    if lacking := [fate for fate in FATES if not found[fate]]:
        raise click.ClickException(f"The demo ran, but no lead was {' or '.join(lacking)}.")
    return ", ".join(f"{len(found[fate])} {fate}" for fate in FATES)


def _run(folder: Path, *command: str | Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if ran.returncode != 0:
        shown = " ".join(map(str, command))
        raise click.ClickException(f"`{shown}` ended with {ran.returncode}:\n{ran.stdout}{ran.stderr}")
    return ran.stdout


if __name__ == "__main__":
    main()
