"""Lints the dbt project with sqlfluff, which compiles it against a throwaway sidecar.

python scripts/check_sql.py [--fix] [PATH...]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import yaml

from osmleads.dbt.runner import dbt_variables
from osmleads_core.sidecar.connection import connect
from osmleads_core.sidecar.migrate import migrate
from osmleads_core.sidecar.server import ANALYST, EmbeddedServer

SQL_FOLDERS = ("models", "functions", "tests/dbt")


def lint_commands(verb: str, paths: tuple[str, ...]) -> list[list[str]]:
    files = [
        file
        for path in map(Path, paths)
        for file in (sorted(path.rglob("*.sql")) if path.is_dir() else [path])
    ]
    # sqlfluff cannot parse PL/pgSQL. tests/dbt_project/test_plpgsql.py lints those functions.
    unparsable = {
        function["name"]
        for file in Path("functions").rglob("*.yml")
        for function in yaml.safe_load(file.read_text()).get("functions", [])
        if function.get("config", {}).get("meta", {}).get("language") == "plpgsql"
    }
    by_templater = {
        "dbt": [file for file in files if file.parts[0] != "functions"],
        "jinja": [file for file in files if file.parts[0] == "functions" and file.stem not in unparsable],
    }
    return [
        ["sqlfluff", verb, "--templater", templater, "--disable-progress-bar", *map(str, chosen)]
        for templater, chosen in by_templater.items()
        if chosen
    ]


def run(command: list[str], environment: dict[str, str]) -> int:
    click.echo(" ".join(command[:4]))
    program = Path(sys.executable).with_name(command[0])
    return subprocess.run([program, *command[1:]], env=environment, check=False).returncode


@click.command()
@click.option("--fix", is_flag=True, help="Let sqlfluff mend what it can.")
@click.argument("paths", nargs=-1)
def main(fix: bool, paths: tuple[str, ...]) -> None:
    # The seeds' values are compiled into some of the SQL.
    commands = [["dbt", "seed", "--quiet"], *lint_commands("fix" if fix else "lint", paths or SQL_FOLDERS)]
    with tempfile.TemporaryDirectory(prefix="osmleads-sql-") as folder:
        server = EmbeddedServer(Path(folder, "sidecar"))
        server.start()
        try:
            with connect(server.dsn()) as connection:
                migrate(connection, server.dsn())
            environment = dict(os.environ) | dbt_variables(server.dsn(user=ANALYST), "dev_check", threads=2)
            environment |= {"DBT_TARGET_PATH": folder, "DBT_LOG_PATH": folder, "DBT_PROFILES_DIR": "."}
            exit_codes = [run(command, environment) for command in commands]
        finally:
            server.stop()
    sys.exit(any(exit_codes))


if __name__ == "__main__":
    main()
