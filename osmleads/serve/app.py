"""The page and what it asks. A GET runs on a connection that cannot write."""

import threading
from contextlib import ExitStack
from pathlib import Path

import psycopg
from flask import Blueprint, Flask, Response, abort, current_app, g, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as BaseResponse

from osmleads.config.workspace import Workspace
from osmleads.explain import finding
from osmleads.review.page_frame import common_facts, render_page
from osmleads.sampling import groups, progress, samples
from osmleads.serve import deciding, home, requests, rows, sample_routes, stories
from osmleads.serve.access import Access
from osmleads.serve.connections import Connections
from osmleads.serve.context import asked_as, current_workspace, sidecar
from osmleads.serve.health import Health
from osmleads.serve.planning import Planner, job_for
from osmleads.terminal import one_line
from osmleads_core.sidecar.connection import Row, first_line
from osmleads_core.sidecar.errors import OsmleadsError, WrongCall
from osmleads_core.sidecar.locks import recording_lock

MAX_BODY = 64 * 1024
MOST_AT_ONCE = 16

_PAGE = Path(__file__).with_name("page") / "serve.html"
_FILES = (
    "serve.css",
    "sample.css",
    "story.css",
    "ledger.js",
    "home.js",
    "next.js",
    "finding.js",
    "story.js",
    "sample.js",
    "queue.js",
    "deciding.js",
    "bulk.js",
    "main.js",
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_STATUS_BY_EXIT_CODE = {1: 422, 2: 400, 3: 409}
_REFUSALS = {
    404: "There is no such page.",
    405: "That address does not take this method.",
    413: f"A request may hold {MAX_BODY // 1024} kB at most, so nothing was recorded.",
}
_UNBUILT = (
    psycopg.errors.InvalidSchemaName,
    psycopg.errors.UndefinedFunction,
    psycopg.errors.UndefinedTable,
)

routes = Blueprint("review", __name__)


def create_app(workspace: Workspace, access: Access) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY)
    connections, places = Connections(workspace), threading.Semaphore(MOST_AT_ONCE)

    def try_everything() -> None:
        current = Workspace(workspace.path)
        with connections.lend(current, may_write=False):
            _ = current.rules

    health = Health(try_everything)
    app.extensions["planner"] = Planner(workspace.path)

    @app.get("/healthz")
    def healthz() -> Response:
        return _plain(200, "ok") if health.is_good() else _plain(503, "unavailable")

    @app.before_request
    def prepare() -> BaseResponse | None:
        """Reads the settings anew, since regions, rules and the sidecar may change while the server runs."""
        g.held = held = ExitStack()
        if request.endpoint == "healthz":
            return None
        if (signed_in := access.admit()) or request.routing_exception:
            return signed_in
        if not places.acquire(blocking=False):
            abort(503, "Too many requests wait for the sidecar, so nothing was recorded; try again.")
        held.callback(places.release)
        try:
            g.workspace = Workspace(workspace.path)
            g.sidecar = held.enter_context(connections.lend(g.workspace, may_write=request.method == "POST"))
        except (OsmleadsError, OSError) as error:
            abort(503, f"Nothing can be shown or recorded. {error}")
        return None

    app.teardown_request(lambda _: g.pop("held", ExitStack()).close())
    app.register_blueprint(routes)
    app.register_blueprint(sample_routes.routes)
    return app


def planner_of(app: Flask) -> Planner:
    planner: Planner = app.extensions["planner"]
    return planner


@routes.get("/")
def page() -> str:
    facts = common_facts(sidecar(), current_workspace()) | {"by": g.by, "mostRows": requests.MAX_ROWS}
    return "".join(render_page(_PAGE, _FILES, facts, "connect-src 'self'", by=g.by))


@routes.get("/api/groups")
def waiting() -> Row:
    connection, tolerance = sidecar(), current_workspace().settings.sampling.tolerance
    found = groups.open_groups(connection, asked_as(requests.OfRegion).region)
    return {"groups": [sample_routes.described_group(each, tolerance) for each in found]}


@routes.get("/api/regions")
def regions() -> Row:
    connection = sidecar()
    drawn = [sample_routes.described(sample) for sample in progress.samples(connection, limit=20)]
    return home.regions(connection, current_workspace(), asked_as(requests.OfRegion).region) | {
        "samples": drawn,
        "planning": planning(),
    }


@routes.get("/api/list")
def listed() -> Row:
    asked = asked_as(requests.Page)
    return rows.page(sidecar(), asked.group, asked.after)


@routes.get("/api/unwritten")
def unwritten() -> Row:
    asked = asked_as(requests.Unwritten)
    return rows.unwritten(sidecar(), asked.state, asked.region, asked.after)


@routes.get("/api/planning")
def planning() -> Row:
    return planner_of(current_app).state()


@routes.post("/api/planning")
def plan_again() -> Row:
    workspace = current_workspace()
    jobs = [job_for(sidecar(), workspace, each.region, each.plan) for each in asked_as(requests.Plans).plans]
    planner_of(current_app).add(jobs)
    return planning()


@routes.get("/api/latest")
def latest() -> Row:
    return rows.latest(sidecar())


@routes.get("/api/rows")
def standing() -> Row:
    asked = asked_as(requests.Rows)
    return rows.packed(sidecar(), asked.actions, asked.candidates)


@routes.get("/api/surroundings")
def surroundings() -> Row:
    asked, connection = asked_as(requests.Rows), sidecar()
    for row in rows.actions(connection, asked.actions) + rows.candidates(connection, asked.candidates):
        return rows.surroundings(connection, row)
    raise WrongCall("There is no such row; reload the page.")


@routes.get("/api/find")
def find() -> Row:
    return finding.find(sidecar(), asked_as(requests.Search).text)._asdict()


@routes.get("/api/story")
def story() -> Row:
    return stories.story(sidecar(), current_workspace(), asked_as(requests.Search).text)


@routes.post("/api/decisions")
def decide() -> Row:
    """Answers with the rows as they stand now. The answer to a sample's row moves the sample on."""
    asked, connection = asked_as(requests.Decisions), sidecar()
    with recording_lock(connection), connection.transaction():
        sample = progress.progress(connection, asked.sample) if asked.sample else None
        decisions = [_in_current_plan(each, sample) for each in asked.decisions]
        actions, candidates = (
            [each.id for each in decisions if each.table == table] for table in ("action", "candidate")
        )
        deciding.decide(connection, g.by, decisions)
        if sample and sample.shown_id in (actions if sample.group.is_of_actions else candidates):
            sample = samples.move_on(connection, g.by, sample.id, sample.shown_id)
        elif sample:
            sample = progress.progress(connection, sample.id)
    return rows.packed(connection, actions, candidates) | {
        "sample": sample and sample_routes.described(sample)
    }


def _in_current_plan(decision: requests.Decision, sample: progress.Sample | None) -> requests.Decision:
    """A page may still show a sample's row under the number that it had before a new plan."""
    if sample and (decision.table == "action", decision.id) == (
        sample.group.is_of_actions,
        sample.first_shown_id,
    ):
        return decision.model_copy(update={"id": sample.shown_id})
    return decision


@routes.after_app_request
def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _plain(status: int, text: str) -> Response:
    return Response(f"{text}\n".encode(errors="replace"), status, content_type="text/plain; charset=utf-8")


@routes.app_errorhandler(HTTPException)
def _on_http_error(error: HTTPException) -> Response:
    status = error.code or 500
    return _plain(status, _REFUSALS.get(status) or error.description or error.name)


@routes.app_errorhandler(ValidationError)
def _on_bad_request(error: ValidationError) -> Response:
    fault = error.errors()[0]
    place = one_line(".".join(map(str, fault["loc"])) or "the request")
    return _plain(400, f"Nothing was recorded, as {place} is wrong: {one_line(fault['msg'], 200)}.")


@routes.app_errorhandler(OsmleadsError)
def _on_refusal(error: OsmleadsError) -> Response:
    return _plain(_STATUS_BY_EXIT_CODE[error.exit_code], str(error))


@routes.app_errorhandler(psycopg.Error)
def _on_database_error(error: psycopg.Error) -> Response:
    if "sidecar" in g:
        # So that no lock stays behind.
        sidecar().close()
    if isinstance(error, psycopg.errors.LockNotAvailable):
        return _plain(423, "A plan or other work is being recorded.")
    if isinstance(error, _UNBUILT):
        return _plain(503, "The rules are not built, so nothing was recorded; run `osmleads load noco`.")
    current_app.logger.error("PostgreSQL stopped a request", exc_info=error)
    return _plain(503, f"PostgreSQL stopped the work ({first_line(error)}). Mend that, and try again.")
