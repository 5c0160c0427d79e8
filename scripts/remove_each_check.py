"""Takes each of the twelve safety checks out of `lead_safety` in turn, and shows a dbt unit test that then fails.

Run it from the checkout: python scripts/remove_each_check.py. It changes the function in a database of its own.
"""

import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from dbt.cli.main import dbtRunner

from osmleads.dbt.runner import dbt_variables
from osmleads_core.sidecar.connection import Connection, connect, scalar
from osmleads_core.sidecar.migrate import migrate
from osmleads_core.sidecar.server import ANALYST, EmbeddedServer

PROJECT = str(Path(__file__).parents[1])
BUILD = ["build", "--select", "+lead_assessments", "--exclude-resource-types", "test", "unit_test"]
TEST = ["test", "--select", "lead_assessments,test_type:unit", "--fail-fast"]
DEFINITION = "select pg_get_functiondef('dev_shared.lead_safety'::regproc)"
CHECK = re.compile(r"'(\w+)' as safety_check,.*?from \1\b", re.DOTALL)


def first_failure(dbt: dbtRunner) -> str | None:
    """A test that cannot run has caught nothing."""
    results: Any = dbt.invoke([*TEST, "--log-level", "none"]).result
    return next((result.node.name for result in results if result.status == "fail"), None)


def remove_each_check(connection: Connection) -> dict[str, str | None]:
    manifest: Any = dbtRunner().invoke(["parse", "--quiet"]).result
    for command in (BUILD, TEST):
        if not dbtRunner(manifest).invoke([*command, "--quiet"]).success:
            sys.exit(f"`dbt {' '.join(command)}` fails with all checks in place.")
    definition = scalar(connection, DEFINITION)
    caught = {}
    for check in CHECK.finditer(definition):
        connection.execute(f"{definition[: check.end()]} where false{definition[check.end() :]}")
        caught[check[1]] = first_failure(dbtRunner(manifest))
    return caught


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        server = EmbeddedServer(Path(folder, "sidecar"), settings={"fsync": "off"})
        server.start()
        os.environ.update(
            dbt_variables(server.dsn(user=ANALYST), "dev", threads=1),
            DBT_PROJECT_DIR=PROJECT,
            DBT_PROFILES_DIR=PROJECT,
            DBT_TARGET_PATH=f"{folder}/target",
            DBT_LOG_PATH=f"{folder}/logs",
        )
        try:
            with connect(server.dsn()) as connection:
                migrate(connection, server.dsn())
                caught = remove_each_check(connection)
        finally:
            server.stop()
    for check, test in caught.items():
        print(f"without {check:<17} {f'{test} fails' if test else 'NO TEST FAILS'}")
    return 0 if len(caught) == 12 and all(caught.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
