"""`doctor`'s checks of how many OSM leads the settings let osmleads keep current."""

from collections.abc import Iterator
from dataclasses import replace

from osmleads.config.workspace import Workspace
from osmleads.onboarding.checks import Check, Finding
from osmleads.onboarding.survey import Author, OwnWrites, Survey, take_survey
from osmleads.terminal import counted
from osmleads_core.noco.shape import Shape
from osmleads_core.sidecar.connection import scalar
from osmleads_core.statements import statement
from osmleads_loader.leads.changes import writer_user
from osmleads_loader.leads.sources import Sources

LIMITS_SHOWN = 3


def survey_with_roles(workspace: Workspace, sources: Sources, shape: Shape) -> Survey:
    """With the role that a plan gives each user, and with osmleads' own writes told apart."""
    with workspace.connect() as connection:
        created = connection.execute(statement(__file__, "own_leads"), {})
        own = OwnWrites(writer_user(connection), {row["user_id"]: row["leads"] for row in created})
        survey = take_survey(sources, shape, workspace.settings.users, workspace.rules, own)
        role = "select raw.user_role(%s, %s)"
        authors = [
            replace(a, named_as=scalar(connection, role, [a.user_id, a.email])) for a in survey.authors
        ]
    return replace(
        survey,
        authors=[
            replace(a, named_as="osmleads")
            if (a.user_id, a.named_as, a.scraped) == (own.user_id, "person", 0)
            else a
            for a in authors
        ],
    )


def roles(survey: Survey) -> Finding:
    """A lead that a person or a workflow created is protected, so the creators decide what can be kept current."""
    creators = [a for a in survey.authors if a.named_as in ("person", "workflow") and a.scraped]
    protected = sum(author.scraped for author in creators)
    if protected * 10 > survey.osm_leads:
        main = max(creators, key=lambda author: author.scraped)
        who = f"{main.name}, who counts as a {main.named_as}"
        if len(creators) > 1:
            who = f"users who count as people or workflows, most by {main.name}"
        return "failed" if protected * 2 > survey.osm_leads else "warning", (
            f"{_share(protected, survey.osm_leads)} were created by {who}, so they are protected and not "
            f"kept current. {_remedy(survey, main)}"
        )
    if advice := survey.advice():
        return "warning", " ".join(advice)
    for author in survey.authors:
        is_stranger = author.named_as == "person" and author.user_id != survey.own_user
        if is_stranger and author.last_updated_osm * 2 > survey.osm_leads:
            return "warning", (
                f"{_share(author.last_updated_osm, survey.osm_leads)} were last updated by {author.name}, who "
                "counts as a person. If scripts write as that user, name it under [users]."
            )
    if not survey.osm_leads:
        return "ok", "There is no OSM lead yet."
    return "ok", f"People and workflows created {_share(protected, survey.osm_leads)}."


def last_plans(workspace: Workspace) -> Iterator[Check]:
    """Never a failure, since the settings may have been mended since the plan."""
    with workspace.connect() as connection:
        plans = connection.execute(
            """
            select distinct on (region_id) region_id, id, summary_json -> 'coverage' as coverage
            from ledger.plan where kind = 'sync' and region_id = any(%s) order by region_id, id desc
            """,
            [list(workspace.settings.regions)],
        ).fetchall()
    for plan in plans:
        if not (coverage := plan["coverage"])["osm_leads"]:
            continue
        kept, leads = coverage["kept_current"], coverage["osm_leads"]
        limits = "".join(
            f" {limit['leads']:,}: {limit['reason'].rstrip('.')}."
            + (f" {limit['remedy'].rstrip('.')}." if limit["remedy"] else "")
            for limit in coverage["limits"][:LIMITS_SHOWN]
        )
        yield Check(
            f"coverage {plan['region_id']}",
            "warning" if kept * 2 < leads else "ok",
            f"Plan {plan['id']} keeps {_share(kept, leads)} current." + (limits and f" Of the rest,{limits}"),
        )


def _remedy(survey: Survey, author: Author) -> str:
    if author == survey.unnamed_scraper():
        return f'`osmleads doctor --fix` writes shared = ["{author.name}"] under [users].'
    move = "take it out of workflows, and " if author.named_as == "workflow" else ""
    if sign := survey.sign_of_sharing(author):
        return f'That user {sign}: {move}write shared = ["{author.name}"] under [users].'
    return (
        f'Under [users], {move}write scrapers = ["{author.name}"] if only the OSM scraper writes as that user, '
        "or name it under shared if other jobs or people do too."
    )


def _share(part: int, osm_leads: int) -> str:
    return f"{part:,} of {counted(osm_leads, 'OSM lead')} ({part * 100 // osm_leads}%)"
