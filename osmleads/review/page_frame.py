"""What report.html and the served page are both made of: the files under page/, and facts about plans."""

import base64
import hashlib
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from osmleads.config.workspace import Workspace
from osmleads.planning.summary_text import command_for_again
from osmleads.review.fields import COMPARED_FIELDS, SHOWN_FIELDS
from osmleads.review.page_rows import as_data
from osmleads.terminal import program_name
from osmleads.words import columns, wordings
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.statements import statement
from osmleads_writer.guards import delete_limit
from osmleads_writer.journal import MAX_PLAN_AGE

SHARED = Path(__file__).with_name("page")
PAGE_TOPICS = ("question", "status", "check", "presence", "paired")
_FILES = (
    "frame.css",
    "rows.css",
    "text.js",
    "row.js",
    "cards.js",
    "map.js",
    "comparing.js",
    "detail.js",
    "list.js",
    "keys.js",
)


def render_page(
    template: Path, files: Sequence[str], facts: Row, allowed: str = "", **values: Any
) -> Iterator[str]:
    """One document, which may run its own script and nothing else. `files` lie beside the template."""
    paths = [*(SHARED / name for name in _FILES), *(template.with_name(name) for name in files)]
    script, style = (
        "\n".join(path.read_text(encoding="utf-8") for path in paths if path.suffix == suffix)
        for suffix in (".js", ".css")
    )
    script = f'"use strict";\n{script}'
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        f"img-src data:; base-uri 'none'; form-action 'none'; {allowed}"
    )
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, SHARED]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    return templates.get_template(template.name).generate(
        script=script, style=style, policy=policy, facts=as_data(facts), **values
    )


def common_facts(connection: Connection, workspace: Workspace, table_id: str | None = None) -> Row:
    noco = workspace.settings.noco
    # NocoDB's audit names the base. Without it, a base's own schema bears its id.
    base_id = scalar(
        connection, "select detail_json #>> '{audit,base_id}' from raw.lead_snapshot order by id desc limit 1"
    )
    url = re.sub("(?<=://)[^/]*@", "", noco.url)
    return {
        "program": f"{shlex.quote(program_name())} --config {shlex.quote(str(workspace.path.absolute()))}",
        "leadUrl": f"{url}/dashboard/#/nc/{base_id or noco.db_schema}/{table_id or noco.table_id}?rowId=",
        "shownFields": SHOWN_FIELDS,
        "comparedFields": COMPARED_FIELDS,
        "words": {topic: wordings(topic) for topic in PAGE_TOPICS},
        "columns": columns(),
        "planDays": MAX_PLAN_AGE.days,
    }


def plan_facts(connection: Connection, summary: Mapping[str, Any]) -> Row:
    """`summary` is a plan's, or a report's."""
    values = {name: summary[name] for name in ("plan_id", "region", "data_time")}
    [recorded] = connection.execute(statement(__file__, "plan_facts"), values | {"max_age": MAX_PLAN_AGE})
    return recorded["facts"] | {  # type: ignore[no-any-return]
        "id": summary["plan_id"],
        "region": summary["region"],
        "kind": summary["kind"],
        "dataTime": summary["data_time"],
        "deleteLimit": delete_limit(summary["mapped_leads"]),
        "again": command_for_again(summary),
    }


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
