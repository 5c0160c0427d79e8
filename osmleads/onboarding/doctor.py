"""`doctor`: tries every connection and right that the settings name. It writes nothing to NocoDB."""

from collections.abc import Iterator
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass
from functools import partial

from osmleads.config.settings import Settings
from osmleads.config.workspace import Workspace
from osmleads.jobs.loading_leads import sources_of
from osmleads.onboarding import coverage_checks, database_checks
from osmleads.onboarding.checks import Check, Finding, run_check
from osmleads.onboarding.completing import complete_settings
from osmleads.onboarding.discovery import DownstreamGuess, Model, are_certain, guess_downstream
from osmleads.onboarding.downstream_checks import DownstreamMatches
from osmleads.onboarding.grants import restricted_role, role_sql
from osmleads.onboarding.meta_api import LOOPBACK, MetaApi
from osmleads.onboarding.survey import Survey, listed_as, take_survey
from osmleads.profiles.catalog import check_version, region_profiles
from osmleads.regions.areas import area_file
from osmleads.terminal import counted
from osmleads_core.noco.shape import Shape
from osmleads_core.sidecar.connection import connect, scalar
from osmleads_core.sidecar.errors import OsmleadsError
from osmleads_loader.leads.columns import observe
from osmleads_loader.leads.links import link_tables
from osmleads_loader.leads.snapshot import newest_snapshot
from osmleads_loader.leads.sources import Sources
from osmleads_loader.osm.index import Index
from osmleads_loader.osm.transfer import Server

_WRITING_ROLES = {"owner", "creator", "editor"}
_ABOUT_RIGHTS = {"lead table", "read role", "comments", "audit", "users"}


@dataclass(frozen=True)
class Diagnosis:
    checks: list[Check]
    survey: Survey | None
    role_sql: str
    next_step: str

    @property
    def is_healthy(self) -> bool:
        return all(check.status != "failed" for check in self.checks)

    @property
    def needs_grants(self) -> bool:
        return any(
            check.name in _ABOUT_RIGHTS and (check.status == "failed" or "SQL below" in check.message)
            for check in self.checks
        )


def diagnose(workspace: Workspace, *, downloads: bool = False) -> Diagnosis:
    settings, survey = workspace.settings, None
    checks = [run_check("sidecar", _sidecar, workspace)]
    has_sidecar = checks[0].status != "failed"
    if settings.sidecar.has_secret("analyst_dsn"):
        checks.append(run_check("analyst", _analyst, settings))
    checks.append(run_check("regions", _regions, workspace, has_sidecar))
    checks += _download_checks(settings, downloads)
    try:
        sources = sources_of(settings)
    except OsmleadsError as error:
        checks.append(Check("lead table", "failed", str(error)))
    else:
        with closing(sources):
            survey = _check_sources(workspace, sources, has_sidecar, checks)
    if has_sidecar:
        checks += coverage_checks.last_plans(workspace)
    checks.append(run_check("NocoDB", _server, settings))
    if checks[-1].status != "failed":
        checks.append(run_check("token", _token, settings))
    next_step = _next_step(workspace) if has_sidecar else ""
    return Diagnosis(checks, survey, role_sql(settings, restricted_role(settings)), next_step)


def fix_settings(workspace: Workspace) -> list[str]:
    """What cannot be read is left for the checks to tell."""
    survey, guesses = None, []
    with suppress(OsmleadsError), closing(sources_of(workspace.settings)) as sources:
        guesses = _guessed_downstream(sources)
        with workspace.connect() as connection:
            shape = observe(connection, sources).shape
        if not shape.why_unusable():
            survey = coverage_checks.survey_with_roles(workspace, sources, shape)
    return complete_settings(workspace.path, survey, guesses)


def _guessed_downstream(sources: Sources) -> list[DownstreamGuess]:
    return guess_downstream(sources.leads.database, sources.leads.schema, sources.leads.table)


def _next_step(workspace: Workspace) -> str:
    if not workspace.settings.regions:
        return "osmleads region add"
    with workspace.connect() as connection:
        if scalar(connection, "select exists (select from ledger.plan)"):
            return "osmleads status"
    has_a_report = any(
        workspace.review_folder(f"report-{name}").exists() for name in workspace.settings.regions
    )
    return "osmleads run --all" if has_a_report else "osmleads run --all --report-only"


def _check_sources(
    workspace: Workspace, sources: Sources, has_sidecar: bool, checks: list[Check]
) -> Survey | None:
    settings, meta, survey, can_load = workspace.settings, sources.meta, None, False
    checks.append(run_check("lead table", database_checks.lead_table, sources))
    if is_readable := checks[-1].status == "ok":
        with workspace.connect() if has_sidecar else nullcontext() as connection:
            observed = observe(connection, sources)
        can_load = has_sidecar and not observed.drift and not observed.shape.why_unusable()
        checks.append(run_check("columns", database_checks.columns, observed))
        checks.append(run_check("read role", database_checks.read_only, sources))
        checks.append(run_check("table id", database_checks.table_id, sources))
        for links in link_tables(sources, observed):
            checks.append(run_check(links.name, database_checks.downstream_table, links, None, False))
        if not observed.shape.why_unusable():
            survey = _survey(workspace, sources, observed.shape, has_sidecar, checks)
    # What shares the lead table's database would only repeat its failure.
    if is_readable or meta.database is not sources.leads.database:
        has_scraped_leads = survey is None or any(author.scraped for author in survey.authors)
        checks += [
            run_check("comments", database_checks.comments, meta),
            run_check("audit", database_checks.audit_table, meta, sources.leads if survey else None),
            run_check("field stamps", database_checks.column_ids, meta),
            run_check("users", database_checks.named_users, meta, settings.users, has_scraped_leads),
            run_check("webhooks", database_checks.webhooks, meta),
        ]
    checks += _downstream_checks(workspace, sources, is_readable, can_load)
    return survey


def _survey(
    workspace: Workspace, sources: Sources, shape: Shape, has_sidecar: bool, checks: list[Check]
) -> Survey | None:
    try:
        if not has_sidecar:
            checks.append(Check("roles", "skipped", "They are judged once the sidecar works."))
            return take_survey(sources, shape, workspace.settings.users, workspace.rules)
        survey = coverage_checks.survey_with_roles(workspace, sources, shape)
    except OsmleadsError as error:
        checks.append(Check("authors", "failed", str(error)))
        return None
    checks.append(run_check("roles", coverage_checks.roles, survey))
    return survey


def _downstream_checks(
    workspace: Workspace, sources: Sources, is_readable: bool, can_load: bool
) -> Iterator[Check]:
    settings, matches = workspace.settings, DownstreamMatches(workspace)
    for source, table in zip(sources.downstream, settings.downstream or [], strict=True):
        if is_readable or source.database is not sources.leads.database:
            prove = partial(matches.check, table) if can_load else None
            yield run_check(f"downstream {table.name}", database_checks.downstream_table, source, prove)
    if settings.downstream is None:
        found = is_readable and _guessed_downstream(sources)
        offer = f" Tables that may be such: {', '.join(each.table for each in found)}." if found else ""
        offer += " `osmleads doctor --fix` writes them." if found and are_certain(found) else ""
        yield Check(
            "downstream",
            "failed",
            "No lead is kept current (0%): every refresh and delete is held until the settings list the "
            f"[[downstream]] tables, or say `downstream = []` above the first section.{offer}",
        )


def _sidecar(workspace: Workspace) -> Finding:
    with workspace.connect() as connection:
        newest_snapshot(connection, workspace.settings.noco.table_id)
        for right in ("create", "temporary"):
            if not scalar(connection, "select has_database_privilege(current_database(), %s)", [right]):
                return "failed", f"Its role needs the right {right.upper()} on the database; grant it."
        version = connection.info.server_version // 10_000
    return "ok", f"PostgreSQL {version}, {'embedded' if workspace.is_embedded else 'external'}."


def _analyst(settings: Settings) -> Finding:
    with connect(settings.sidecar.secret("analyst_dsn", "[sidecar]")) as connection:
        rights = connection.execute("""
            select
                bool_and(has_schema_privilege(relnamespace, 'usage') and has_table_privilege(oid, 'select'))
                    and has_database_privilege(current_database(), 'create') as may_build,
                bool_or(has_table_privilege(oid, 'insert, update, delete, truncate')) as may_write
            from pg_class where relkind = 'r' and relnamespace::regnamespace::text in ('raw', 'ledger')
        """).fetchall()[0]
    if rights["may_write"]:
        return "warning", "This role can write to raw or ledger; let it only read them."
    if not rights["may_build"]:
        return "warning", "Grant this role CREATE on the database, and USAGE and SELECT on raw and ledger."
    return "ok", "This role reads raw and ledger, and cannot write to them."


def _regions(workspace: Workspace, has_sidecar: bool) -> Finding:
    regions = workspace.settings.regions
    profiles = {profile.id: profile for region in regions for profile in region_profiles(workspace, region)}
    for region in regions:
        area_file(workspace, region)
    if not regions:
        return "skipped", "There are none yet."
    if has_sidecar:
        with workspace.connect() as connection:
            for profile in profiles.values():
                if not check_version(connection, profile):
                    return (
                        "warning",
                        f"{profile.id} creates no leads until `osmleads profile approve {profile.id}`.",
                    )
    return "ok", f"{counted(len(regions), 'region')}, with the profiles {', '.join(profiles) or 'none'}."


def _download_checks(settings: Settings, downloads: bool) -> Iterator[Check]:
    extracts = {name: region for name, region in settings.regions.items() if region.geofabrik}
    if extracts and not downloads:
        yield Check("downloads", "skipped", "Pass --downloads to ask the download server for each extract.")
        return
    for name, region in extracts.items():
        yield run_check(f"download {name}", _download, settings, region.geofabrik, region.countries)


def _download(settings: Settings, extract: str, countries: list[str]) -> Finding:
    with closing(Server(settings.geofabrik.base_url, retries=0, retry_wait_seconds=0)) as server:
        path = Index(server).look_up(extract, countries).extract(None)
        server.text(f"{path}.md5")
    return "ok", f"{server.url}/{path} is there."


def _server(settings: Settings) -> Finding:
    api = MetaApi(settings.noco.url)
    api.check_health()
    if api.address.scheme == "http" and api.address.host not in LOOPBACK:
        return "warning", "It answers, but over http the token travels unencrypted; use https if you can."
    return "ok", "It answers."


def _token(settings: Settings) -> Finding:
    noco = settings.noco
    if (token := noco.secret_if_set("token", "[noco]")) is None:
        return "skipped", "None is set; only `osmleads apply` needs one."
    api = MetaApi(noco.url, token)
    table = api.table(noco.table_id)
    model = Model(table["id"], table["base_id"], table["title"], table["table_name"])
    if not model.is_stored_as(noco.db_schema, noco.table):
        return "failed", f"Table {model.id} is stored as {model.table_name}; correct table_id or table."
    user = api.user(model.base_id)
    roles = {role for role, is_held in (user.get("base_roles") or {}).items() if is_held}
    if roles and not roles & _WRITING_ROLES:
        return "failed", f"{user['email']} may not write to the base; make that user an editor."
    if (kind := listed_as(settings.users, user["id"], user["email"])) != "person":
        return "warning", f"{user['email']} is also named as a {kind} user; give osmleads a user of its own."
    return "ok", f"It is {user['email']}'s, {'who may write to' if roles else 'and opens'} {model.title}."
