"""`worker`."""

import shlex
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from osmleads.cli.frame import Outcome, cli, command, config_option
from osmleads.cli.month import month
from osmleads_core.sidecar.errors import WrongCall


@command(cli, "worker")
@click.option(
    "--schedule",
    envvar="OSMLEADS_SCHEDULE",
    default="0 2 3 * *",
    metavar="CRON",
    help="When a month is due, in UTC, or `off` [0 2 3 * *].",
)
@click.option(
    "--month-options",
    envvar="OSMLEADS_MONTH_OPTIONS",
    default="",
    metavar="TEXT",
    help="Options for `month`.",
)
@click.option(
    "--grace-minutes",
    envvar="OSMLEADS_GRACE_MINUTES",
    type=click.IntRange(0, 1440),
    default=10,
    metavar="N",
    help="Apply once nobody has approved or rejected anything for N minutes [10].",
)
@click.option(
    "--heartbeat",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="F",
    help="A file that it touches while all is well, for a health check.",
)
def worker(schedule: str, month_options: str, grace_minutes: int, heartbeat: Path | None) -> Outcome:
    """Run `month` on a schedule, and between months write what people approve to NocoDB.

    It waits until there are settings, and catches up a month that was missed or cut off. It lifts no guard.
    On Ctrl-C or SIGTERM it lets a running apply finish its batch.

    \b
    Example: osmleads worker --schedule '30 1 5 * *' --month-options '--jobs 4'
    """
    from cronsim import CronSimError

    from osmleads.config.settings_file import settings_path
    from osmleads.worker.rounds import Orders, Worker, next_month

    if schedule != "off":
        try:
            next_month(schedule, datetime.now(UTC))
        except (CronSimError, StopIteration) as error:
            raise WrongCall(
                f"The schedule {schedule!r} names no time ({str(error) or 'it never comes'}); "
                "give a cron expression such as '0 2 3 * *', or off."
            ) from None
    try:
        # A slip must show today, and not when the month is due.
        options = shlex.split(month_options)
        month.make_context("month", list(options), help_option_names=[]).close()
    except (ValueError, click.UsageError) as error:
        why = error.format_message() if isinstance(error, click.UsageError) else error
        raise WrongCall(f"`month` would not take the options {month_options!r}: {why}") from None
    log_format = click.get_current_context().find_root().params["log_format"]
    config, grace = settings_path(config_option()), timedelta(minutes=grace_minutes)
    orders = Orders(config, schedule, grace, options, heartbeat, log_format)
    return Outcome({"config": str(config), "schedule": schedule}, "", then=Worker(orders).run)
