"""Whether a development build can be taken for what the rules decide. macros/build_record.sql writes its record."""

from collections.abc import Sequence
from pathlib import Path

from osmleads.analyst.environment import project_folder
from osmleads.config.workspace import Workspace
from osmleads.dbt.rules import rule_files
from osmleads.terminal import counted
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Refused


def finished_build(connection: Connection, region: str, schema: str, models: Sequence[str]) -> Row:
    command = f"`dbt build --exclude-resource-type unit_test --vars '{{region: {region}}}'`"

    def exists(table: str) -> bool:
        return bool(scalar(connection, "select to_regclass(%s)", [f"{schema}.{table}"]))

    build = connection.execute(f"table {schema}.build_record").fetchone() if exists("build_record") else None
    if build and build["outcome"] is None:
        raise Refused(f"The last build in {schema} is still running or was cut off; let {command} finish.")
    if build and build["outcome"]["unbuilt"]:
        raise Refused(
            f"The last build in {schema} stopped at {_some(build['outcome']['failed'])}, so nothing was compared. "
            f"Mend it and build again; a failing unit test does not stop {command}."
        )
    if not build or not all(map(exists, models)):
        raise Refused(f'There is no whole build in {schema}; run `eval "$(osmleads env)"`, then {command}.')
    return build


def caveats(workspace: Workspace, build: Row) -> list[str]:
    """A build that fails while dbt parses the project leaves no record, but the edit that broke it shows."""
    project, outcome, found = project_folder(workspace), build["outcome"], []
    edited = [
        path.name for path in rule_files(project) if path.stat().st_mtime > build["started_at"].timestamp()
    ]
    if Path(build["project_dir"]).resolve() != project.resolve():
        found.append('The build was made from other rules; run `eval "$(osmleads env)"` and build again.')
    elif edited:
        found.append(f"The build is older than the last edit of {_some(edited)}; build again.")
    if outcome["left_out"]:
        found.append(
            f"The last build left out {_some(outcome['left_out'])}, which earlier rules may have made."
        )
    if outcome["failed"]:
        found.append(f"The build failed at {_some(outcome['failed'])}.")
    return found


def _some(names: Sequence[str], most: int = 3) -> str:
    others = f" and {counted(len(names) - most, 'other')}" if len(names) > most else ""
    return ", ".join(sorted(names)[:most]) + others
