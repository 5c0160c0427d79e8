"""Writes report.html: the files under page/, with the rows as JSON that the browser never runs."""

import base64
import hashlib
import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import resources
from typing import Any, TextIO

import jinja2

from osmleads.review import queries, sheets, wording
from osmleads.settings import NocoSettings
from sidecar.connection import Connection, Row, scalar

MAX_ACTIONS = 100_000
MAX_CANDIDATES = 25_000
BLOCK_ROWS = 2000
CHARTED_PLANS = 24

_SCRIPTS = ("text.js", "plan.js", "decisions.js", "overview.js", "plot.js", "detail.js", "list.js", "main.js")
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_STYLES = ("frame.css", "rows.css")


def write_page(
    file: TextIO,
    connection: Connection,
    subject: queries.Subject,
    noco: NocoSettings,
    totals: Mapping[str, int],
) -> None:
    shared = _Shared()

    def blocks(query: str, limit: int, shape: Callable[[Row, _Shared], list[Any]]) -> Iterator[str]:
        found = queries.stream(connection, f"{query} limit {limit}", subject.parameters)
        while block := [shape(row, shared) for row in itertools.islice(found, BLOCK_ROWS)]:
            yield _as_data(block)

    script = '"use strict";\n' + "\n".join(map(_read, _SCRIPTS))
    style = "\n".join(map(_read, _STYLES))
    template = jinja2.Template(_read("report.html"), autoescape=True, undefined=jinja2.StrictUndefined)
    file.writelines(
        template.generate(
            summary=subject.summary,
            plan=subject.plan,
            script=script,
            style=style,
            policy=f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
            "img-src data:; base-uri 'none'; form-action 'none'",
            facts=_as_data(_facts(connection, subject, noco) | {"totals": totals}),
            action_blocks=blocks(subject.actions_query, MAX_ACTIONS, _action),
            candidate_blocks=blocks(subject.candidates_query, MAX_CANDIDATES, _candidate),
            shared_values=lambda: f"[{','.join(shared.places)}]",
        )
    )


class _Shared:
    """Values that many rows repeat are written once, and rows give their place."""

    def __init__(self) -> None:
        self.places: dict[str, int] = {}

    def __call__(self, value: Any) -> int:
        return self.places.setdefault(_as_data(value), len(self.places))


# page/plan.js reads these two lists by position.
def _action(action: Row, shared: _Shared) -> list[Any]:
    evidence = {name: action[name] for name in ("reasons", "checks", "presence", "kept", "waives_staleness")}
    return [
        action["id"],
        action["seal"],
        shared([action["kind"], wording.action_pattern(action), action["status"]]),
        action["name"],
        action["noco_record_id"],
        wording.object_of(action),
        action["lat"],
        action["lon"],
        _packed(action["fields"]),
        shared(evidence),
        action["changes"] or 0,
    ]


def _candidate(candidate: Row, shared: _Shared) -> list[Any]:
    evidence = candidate["evidence"]
    lead, found = evidence.get("lead") or {}, evidence.get("object") or {}
    position = (evidence.get("normalized") or {}).get("object", {})
    return [
        candidate["id"],
        candidate["seal"],
        shared([candidate["kind"], wording.candidate_pattern(candidate), sheets.STATUSES[0]]),
        lead.get("name") or found.get("name"),
        candidate["noco_record_id"],
        wording.object_of(candidate),
        position.get("lat"),
        position.get("lon"),
        _packed(map(lead.get, queries.COMPARED_FIELDS)),
        shared(
            {"reasons": wording.candidate_reasons(candidate), "agreeing": wording.agreeing_fields(candidate)}
        ),
        {
            "fields": [found.get(field, "") for field in queries.COMPARED_FIELDS],
            "rank": candidate["match_rank"],
            "score": candidate["confidence"],
            "source": lead.get("source"),
            "suggested": candidate["is_suggested"],
            "maps": candidate["proposed_outcome"] is not None,
            "takenBy": wording.taken_by(candidate),
        },
    ]


def _packed(values: Iterable[str | None]) -> str:
    """A browser parses one string a row much faster than eight."""
    return "\t".join([value.replace("\t", " ") if value else "" for value in values])


def _facts(connection: Connection, subject: queries.Subject, noco: NocoSettings) -> dict[str, Any]:
    summary, plan = subject.summary, subject.plan
    return {
        "summary": summary,
        "runId": plan and plan["run_id"],
        "writtenAt": scalar(connection, "select now()::text"),
        "supersededBy": plan and plan["superseded_by_plan_id"],
        "leadUrl": _lead_url(connection, noco, plan["noco_table_id"] if plan else noco.table_id),
        "shownFields": queries.SHOWN_FIELDS,
        "ridingFields": queries.RIDING_FIELDS,
        "comparedFields": queries.COMPARED_FIELDS,
        "statuses": sheets.STATUSES,
        "meanings": wording.MEANINGS,
        "history": _presence_history(connection, summary),
        "snapshots": connection.execute(
            """
            select data_time::date::text as date, completeness_status as status from ledger.source_snapshot
            where region_id = %(region)s and data_time <= %(data_time)s::timestamptz
                and (is_in_sequence or completeness_status = 'partial')
            order by data_time
            """,
            {"region": summary["region"], "data_time": summary["data_time"]},
        ).fetchall(),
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


def _lead_url(connection: Connection, noco: NocoSettings, table_id: str) -> str:
    """NocoDB's audit names the base. Without it, a base's own schema bears its id."""
    base_id = scalar(
        connection, "select detail_json #>> '{audit,base_id}' from raw.lead_snapshot order by id desc limit 1"
    )
    without_login = re.sub("(?<=://)[^/]*@", "", noco.url)
    return f"{without_login}/dashboard/#/nc/{base_id or noco.db_schema}/{table_id}?rowId="


def _as_data(value: Any) -> str:
    """With no `<`, no text can end the element that holds it."""
    return _JSON.encode(value).replace("<", "\\u003c")


def _read(name: str) -> str:
    return (resources.files("osmleads.review") / "page" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
