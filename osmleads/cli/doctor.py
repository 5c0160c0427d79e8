"""`doctor`."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "doctor")
@click.option("--downloads", is_flag=True, help="Also ask the download server for each region's extract.")
def doctor(downloads: bool) -> Outcome:
    """Check every connection and right, and that the settings let OSM leads be kept current.

    It lists who writes to the lead table, its taxonomy and its webhooks. To count the rows of a downstream
    table that match a lead, it takes a snapshot, as `load noco` does. It checks the API token only if one is
    set, and exits with 1 if a check fails.

    \b
    Example: osmleads doctor
    """
    from dataclasses import asdict

    from osmleads.onboarding.doctor import diagnose
    from osmleads.terminal import counted, one_line

    workspace = open_workspace()
    found = diagnose(workspace, downloads=downloads)
    width = max(len(check.name) for check in found.checks)
    lines = [f"{c.status:<8} {c.name:<{width}}  {one_line(c.message, 2000)}" for c in found.checks]
    if found.survey:
        lines += ["", *found.survey.lines()]
    if found.needs_grants:
        lines += ["", found.role_sql]
    if failed := sum(check.status == "failed" for check in found.checks):
        lines += ["", f"{counted(failed, 'check')} failed. Mend that, then run `osmleads doctor` again."]
    else:
        first = "Next" if workspace.settings.regions else "Add a region, then"
        lines += ["", f"No check failed. {first}: osmleads run --all --report-only"]
    return Outcome({"healthy": found.is_healthy, **asdict(found)}, "\n".join(lines), 1 if failed else 0)
