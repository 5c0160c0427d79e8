"""`doctor`."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "doctor")
@click.option("--downloads", is_flag=True, help="Also ask the download server for each region's extract.")
@click.option("--fix", is_flag=True, help="First add to the settings what can be found out.")
def doctor(downloads: bool, fix: bool) -> Outcome:
    """Check every connection and right, and that the settings let OSM leads be kept current.

    It lists who writes to the lead table, its taxonomy and its webhooks. To count the rows of a downstream
    table that match a lead, it takes a snapshot, as `load noco` does. It checks the API token only if one is
    set, and exits with 1 if a check fails.

    --fix adds the OSM scraper's user, the downstream tables if there is no doubt about them, and the variable
    OSMLEADS_ANALYST_DSN if it is set. It changes nothing that the settings say already.

    \b
    Example: osmleads doctor
    """
    from dataclasses import asdict

    from osmleads.onboarding.doctor import diagnose, fix_settings
    from osmleads.terminal import counted, one_line

    added = fix_settings(open_workspace()) if fix else []
    found = diagnose(open_workspace(), downloads=downloads)
    width = max(len(check.name) for check in found.checks)
    lines = [*added, ""] if added else []
    lines += [f"{c.status:<8} {c.name:<{width}}  {one_line(c.message, 2000)}" for c in found.checks]
    if found.survey:
        lines += ["", *found.survey.lines()]
    if found.needs_grants:
        lines += ["", found.role_sql]
    if failed := sum(check.status == "failed" for check in found.checks):
        lines += ["", f"{counted(failed, 'check')} failed. Mend that, then run `osmleads doctor` again."]
    else:
        lines += ["", f"No check failed. Next: {found.next_step}"]
    return Outcome(
        {"healthy": found.is_healthy, "added": added, **asdict(found)}, "\n".join(lines), 1 if failed else 0
    )
