"""Options that several commands share."""

from pathlib import Path
from typing import Any

import click

DEFAULT_JOBS = 2

jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 64),
    default=DEFAULT_JOBS,
    metavar="N",
    help=f"Regions at once [{DEFAULT_JOBS}].",
)
by_option = click.option("--by", required=True, metavar="NAME", help="Who decides.")
file_option = click.option(
    "--file",
    type=click.Path(path_type=Path),
    metavar="F",
    help="Decisions from `review`, as CSV or .xlsx: at most 1,048,576 rows and 1 GB.",
)


def exactly_one(**choices: Any) -> None:
    if sum(bool(value) for value in choices.values()) != 1:
        raise click.UsageError(
            f"Give exactly one of {', '.join('--' + name.replace('_', '-') for name in choices)}."
        )
