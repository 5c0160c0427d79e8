"""Takes each of the twelve safety checks out of `lead_objections` in turn, and shows a dbt unit test that then fails.

Run it from the checkout: python scripts/remove_each_check.py. It changes a copy of the project.
"""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from dbt.cli.main import dbtRunner

from osmleads.dbt.rules import prepare_rules, shipped_project
from osmleads.dbt.runner import dbt_variables
from osmleads_core.sidecar.connection import connect
from osmleads_core.sidecar.migrate import migrate
from osmleads_core.sidecar.server import ANALYST, EmbeddedServer

BUILD = ["build", "--select", "+lead_objections", "--exclude-resource-types", "test", "unit_test"]
TEST = ["test", "--select", "lead_objections,test_type:unit", "--fail-fast"]


def first_failure() -> str | None:
    """A test that cannot run has caught nothing."""
    results: Any = dbtRunner().invoke([*TEST, "--log-level", "none"]).result
    return next((result.node.name for result in results if result.status == "fail"), None)


def remove_each_check(project: Path) -> dict[str, str | None]:
    for command in (BUILD, TEST):
        if not dbtRunner().invoke([*command, "--quiet"]).success:
            sys.exit(f"`dbt {' '.join(command)}` fails with all checks in place.")
    listed = (
        (project / "macros/evidence.sql").read_text().partition("macro safety_checks")[2].partition("]")[0]
    )
    model = project / "models/safety/lead_objections.sql"
    whole, caught = model.read_text(), {}
    for check in re.findall(r"'(\w+)'", listed):
        model.write_text(
            f"with objections as ({whole}) select * from objections where safety_check <> '{check}'"
        )
        caught[check] = first_failure()
    return caught


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        shutil.copytree(prepare_rules(None, shipped_project() / "seeds").folder, project)
        server = EmbeddedServer(Path(folder, "sidecar"), settings={"fsync": "off"})
        server.start()
        os.environ.update(
            dbt_variables(server.dsn(user=ANALYST), "dev", threads=1),
            DBT_PROJECT_DIR=str(project),
            DBT_PROFILES_DIR=str(project),
            DBT_TARGET_PATH=f"{folder}/target",
            DBT_LOG_PATH=f"{folder}/logs",
        )
        try:
            with connect(server.dsn()) as connection:
                migrate(connection, server.dsn())
            caught = remove_each_check(project)
        finally:
            server.stop()
    for check, test in caught.items():
        print(f"without {check:<17} {f'{test} fails' if test else 'NO TEST FAILS'}")
    return 0 if len(caught) == 12 and all(caught.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
