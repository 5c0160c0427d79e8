"""Lints the statements that Python runs. A `.sqlfluff` in a `sql/` folder gives its Jinja names example values.

python scripts/check_statements.py [--fix] [PATH...]
"""

import subprocess
import sys
from pathlib import Path

import click

PACKAGES = ("osmleads", "core", "loader", "writer")


@click.command()
@click.option("--fix", is_flag=True, help="Let sqlfluff mend what it can.")
@click.argument("paths", nargs=-1)
def main(fix: bool, paths: tuple[str, ...]) -> None:
    folders = paths or [str(folder) for package in PACKAGES for folder in sorted(Path(package).rglob("sql"))]
    sqlfluff = Path(sys.executable).with_name("sqlfluff")
    config = Path(__file__).with_name("statements.cfg")
    options = ["--templater", "jinja", "--config", str(config), "--disable-progress-bar"]
    sys.exit(subprocess.run([sqlfluff, "fix" if fix else "lint", *options, *folders], check=False).returncode)


if __name__ == "__main__":
    main()
