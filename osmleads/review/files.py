"""Writes the review files of a plan, or of a report-only build, without losing anyone's work."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from osmleads.config.workspace import Workspace
from osmleads.planning.approving import find_plan
from osmleads.planning.summary import open_now
from osmleads.planning.summary_text import plan_counts
from osmleads.review import overwriting, queries, sheets
from osmleads.review.page_writer import write_page
from osmleads_core.sidecar.connection import Connection

_PLAN_FILES = {"report": "report.html", "actions": "actions.csv", "candidates": "candidates.csv"}
_REPORT_FILES = _PLAN_FILES | {"protections": "protections.csv", "held": "held.csv"}


def review_plan(workspace: Workspace, plan_id: int, out: Path | None = None) -> dict[str, Any]:
    """Reads the ledger alone. Returns the folder, each file's path, and the rows of each CSV."""
    with workspace.connect() as connection:
        subject = queries.plan_subject(find_plan(connection, plan_id))
        folder = out or workspace.review_folder(f"plan-{plan_id}")
        counts = plan_counts({**subject.summary, **open_now(connection, subject.summary["region"])})
        return {"plan_id": plan_id, "counts": counts} | _write(workspace, connection, subject, folder)


def plan_report(
    workspace: Workspace,
    region: str,
    out: Path | None = None,
    cleanup_profile: str | None = None,
    **options: Any,
) -> dict[str, Any]:
    """`plan --report-only`: builds the region, records nothing, and returns its summary with the files."""
    from osmleads.planning import plan

    workspace.region(region)
    folder = out or workspace.review_folder(f"report-{region}")
    overwriting.check_folder(folder, _REPORT_FILES.values())
    written: dict[str, Any] = {}

    def write(connection: Connection, summary: Mapping[str, Any]) -> None:
        written.update(_write(workspace, connection, queries.report_subject(summary), folder))

    summary = plan(
        workspace, region, report_only=True, cleanup_profile=cleanup_profile, on_build=write, **options
    )
    return summary | written


def _write(
    workspace: Workspace, connection: Connection, subject: queries.Subject, folder: Path
) -> dict[str, Any]:
    names = _PLAN_FILES if subject.plan else _REPORT_FILES
    overwriting.check_folder(folder, names.values())
    folder.mkdir(parents=True, exist_ok=True)
    paths = {name: (folder / file_name).absolute() for name, file_name in names.items()}
    region, rows, digests = subject.summary["region"], {}, {}
    with ExitStack() as drafts, connection.transaction():
        connection.execute("set transaction isolation level repeatable read, read only")
        files = {name: drafts.enter_context(draft_of(path)) for name, path in paths.items()}
        for name, columns, values, query in (
            ("actions", sheets.ACTION_COLUMNS, sheets.action_values, subject.actions_query),
            ("candidates", sheets.CANDIDATE_COLUMNS, sheets.candidate_values, subject.candidates_query),
            ("protections", sheets.PROTECTION_COLUMNS, dict, queries.protections_query(region)),
            ("held", sheets.HELD_COLUMNS, dict, queries.held_query(region)),
        ):
            if name in files:
                found = queries.stream(connection, query, subject.parameters)
                rows[name] = sheets.write_sheet(files[name], columns, map(values, found))
                files[name].flush()
                digests[names[name]] = overwriting.digest_of(Path(files[name].name))
        write_page(files["report"], connection, subject, workspace, rows, digests)
        for file in files.values():
            file.flush()
        # A large plan takes a while, and someone may have saved meanwhile.
        overwriting.check_folder(folder, names.values())
    files_written = {name: str(path) for name, path in paths.items()}
    return {"out": str(folder.absolute()), "files": files_written, "rows": rows}


@contextmanager
def draft_of(path: Path) -> Iterator[TextIO]:
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
