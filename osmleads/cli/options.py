"""Options that the commands for decisions share."""

from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import click


def _look_in_downloads(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """A review page names its download, but cannot know the folder."""
    if path is None or path.exists() or not fnmatch(str(path), "decisions-plan-*-p????????-*.csv"):
        return path
    from platformdirs import user_downloads_path

    saved = user_downloads_path() / path
    return saved if saved.exists() else path


by_option = click.option("--by", required=True, metavar="NAME", help="Who decides.")
file_option = click.option(
    "--file",
    type=click.Path(path_type=Path),
    metavar="F",
    callback=_look_in_downloads,
    help="Decisions from `review`, as CSV or .xlsx: at most 1,048,576 rows and 1 GB.",
)


def exactly_one(**choices: Any) -> None:
    if sum(bool(value) for value in choices.values()) != 1:
        raise click.UsageError(
            f"Give exactly one of {', '.join('--' + name.replace('_', '-') for name in choices)}."
        )
