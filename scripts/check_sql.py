"""Runs dbt's unit and data tests, and sqlfluff, on a throwaway sidecar, as an analyst would.

python scripts/check_sql.py [--fix] [PATH...]   With paths it only lints those.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from osmleads.dbt_runner import dbt_variables
from sidecar.connection import connect
from sidecar.migrate import migrate
from sidecar.server import ANALYST, EmbeddedServer

SQL_FOLDERS = ("models", "functions", "tests/dbt")


@click.command()
@click.option("--fix", is_flag=True, help="Let sqlfluff mend what it can.")
@click.argument("paths", nargs=-1)
def main(fix: bool, paths: tuple[str, ...]) -> None:
    commands = [["sqlfluff", "fix" if fix else "lint", "--disable-progress-bar", *(paths or SQL_FOLDERS)]]
    if not paths:
        commands.insert(0, ["dbt", "build", "--vars", "{region: check}", "--quiet"])
    with tempfile.TemporaryDirectory(prefix="osmleads-sql-") as folder:
        server = EmbeddedServer(Path(folder, "sidecar"))
        server.start()
        try:
            with connect(server.dsn()) as connection:
                migrate(connection, server.dsn())
            environment = dict(os.environ) | dbt_variables(server.dsn(user=ANALYST), "dev_check", threads=2)
            environment |= {"DBT_TARGET_PATH": folder, "DBT_LOG_PATH": folder, "DBT_PROFILES_DIR": "."}
            for program, *arguments in commands:
                click.echo(f"{program} {' '.join(arguments)}")
                path = Path(sys.executable).with_name(program)
                if exit_code := subprocess.run([path, *arguments], env=environment, check=False).returncode:
                    sys.exit(exit_code)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
