"""Writes report.html: the files under page/, with the rows as JSON that the browser never runs."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TextIO

from osmleads.config.workspace import Workspace
from osmleads.review import queries
from osmleads.review.page_frame import SHARED, common_facts, plan_facts, render_page
from osmleads.review.page_rows import SharedValues, as_data, pack_action, pack_candidate
from osmleads_core.sidecar.connection import Connection, Row, scalar

MAX_ACTIONS = 100_000
MAX_CANDIDATES = 25_000
BLOCK_ROWS = 2000
CHARTED_PLANS = 24

_SCRIPTS = ("plan.js", "groups.js", "overview.js", "plot.js", "main.js")


def write_page(
    file: TextIO,
    connection: Connection,
    subject: queries.Subject,
    workspace: Workspace,
    totals: Mapping[str, int],
    sheet_digests: Mapping[str, str],
) -> None:
    shared = SharedValues()

    def blocks(query: str, limit: int, pack: Callable[[Row, SharedValues], list[Any]]) -> Iterator[str]:
        found = queries.stream(connection, f"{query} limit {limit}", subject.parameters)
        while block := [pack(row, shared) for row in itertools.islice(found, BLOCK_ROWS)]:
            yield as_data(block)

    file.writelines(
        render_page(
            SHARED / "report" / "report.html",
            _SCRIPTS,
            _facts(connection, subject, workspace) | {"totals": totals},
            summary=subject.summary,
            sheet_digests=sheet_digests,
            action_blocks=blocks(subject.actions_query, MAX_ACTIONS, pack_action),
            candidate_blocks=blocks(subject.candidates_query, MAX_CANDIDATES, pack_candidate),
            shared_values=shared.as_data,
        )
    )


def _facts(connection: Connection, subject: queries.Subject, workspace: Workspace) -> Row:
    summary, plan = subject.summary, subject.plan
    return common_facts(connection, workspace, plan["noco_table_id"] if plan else None) | {
        "summary": summary,
        "plan": plan_facts(connection, summary),
        "writtenAt": scalar(connection, "select to_char(now(), 'YYYY-MM-DD HH24:MI')"),
        "history": _presence_history(connection, summary),
        "boundary": scalar(
            connection,
            """
            select json_agg(translate(ring::text, '()', '[]')::json) from ledger.snapshot_boundary
            where snapshot_id = %(id)s
                and revision = (select max(revision) from ledger.snapshot_boundary where snapshot_id = %(id)s)
            """,
            {"id": summary["snapshot_id"]},
        ),
    }


def _presence_history(connection: Connection, summary: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """One entry a snapshot, from the last plan that was made on it."""
    earlier = connection.execute(
        """
        select summary_json ->> 'data_time' as data_time, summary_json -> 'presence' as presence
        from ledger.plan
        where region_id = %(region)s and (id < %(plan_id)s or %(plan_id)s::bigint is null) order by id
        """,
        {"region": summary["region"], "plan_id": summary["plan_id"]},
    )
    by_date = {row["data_time"][:10]: row["presence"] for row in [*earlier, summary] if row.get("presence")}
    return sorted(by_date.items())[-CHARTED_PLANS:]
