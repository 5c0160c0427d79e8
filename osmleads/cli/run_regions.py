"""`run`."""

import click

from osmleads.cli.frame import Outcome, as_user_error, cli, command, open_workspace
from osmleads.cli.options import jobs_option


@command(cli, "run")
@click.argument("regions", nargs=-1, metavar="[REGION]...")
@click.option("--all", "every_region", is_flag=True, help="Every region of the settings that is not retired.")
@click.option("--report-only", is_flag=True, help="Record no plan; only write each region's review files.")
@jobs_option
def run_command(regions: tuple[str, ...], every_region: bool, report_only: bool, jobs: int) -> Outcome:
    """Snapshot the lead table once, then load and plan each region. It never writes to NocoDB.

    A region that has no plan yet first gets the extracts of each 1 January, back to its oldest OSM lead.
    A region is refused if it would fill the disk, or if another osmleads is working on it.

    One region's failure stops no other.
    It exits with 0 if every region is done, with 3 if every one is refused, and with 1 if only some are done.

    \b
    Example: osmleads run monaco andorra
             osmleads --log-format json run --all --jobs 4
    """
    if bool(regions) == every_region:
        raise click.UsageError("Give either regions or --all.")
    import logging

    from osmleads.alerts.failures import alert_on_error, alert_on_regions
    from osmleads.jobs.region_run import describe_run
    from osmleads.jobs.running import run_regions

    structured = click.get_current_context().find_root().params["log_format"] == "json"
    try:
        workspace = open_workspace()
        with alert_on_error(workspace, "run", names_its_work=bool(regions)):
            result = run_regions(
                workspace, regions or None, report_only=report_only, jobs=jobs, structured=structured
            )
    except Exception as error:
        if not structured or (known := as_user_error(error)) is None:
            raise
        # Whatever collects the log must get the cause as an entry too.
        logging.getLogger("osmleads").error("%s", known)
        return Outcome({"error": str(known), "exit_code": known.exit_code}, "", known.exit_code)
    alert_on_regions(workspace, result["regions"])
    text = describe_run(result)
    outcomes = {run["outcome"] for run in result["regions"].values()}
    if "planned" in outcomes:
        text += "\nNothing was written to NocoDB. Next: osmleads review PLAN, or osmleads status"
    elif "reported" in outcomes:
        text += (
            f"\nNo plan was recorded. If the reports are right: osmleads run {' '.join(regions) or '--all'}"
        )
    return Outcome(result, text, result["exit_code"])
