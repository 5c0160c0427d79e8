"""What all commands share: `--config`, `--json`, progress on stderr, and errors as one sentence."""

from __future__ import annotations

import functools
import inspect
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import click

from osmleads.cli.logs import start_logging
from osmleads.terminal import printable
from osmleads_core.sidecar.errors import Failed, OsmleadsError

if TYPE_CHECKING:
    from osmleads.config.workspace import Workspace

# A ledger's or a lead's id.
NUMBER = click.IntRange(1, 2**63 - 1)


@dataclass(frozen=True)
class Outcome:
    """`data` is printed with --json, else `text`. `then` is work that goes on after that."""

    data: dict[str, Any]
    text: str
    exit_code: int = 0
    then: Callable[[], None] | None = None


class _ListingCommand(click.Command):
    """Lets a repeatable option take its values in a row: `--id 1 2` is `--id 1 --id 2`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lists = {name: option for option in self.params if option.multiple for name in option.opts}
        spelt_out: list[str] = []
        for argument in args:
            flag = spelt_out[-2] if len(spelt_out) > 1 else ""
            if flag in lists and not argument.startswith("-") and _fits(lists[flag], argument):
                spelt_out.append(flag)
            spelt_out.append(argument)
        return super().parse_args(ctx, spelt_out)


def _fits(option: click.Parameter, argument: str) -> bool:
    return not isinstance(option.type, click.Choice) or argument in option.type.choices


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option("--config", metavar="FILE", help="The settings; else OSMLEADS_CONFIG, else ./osmleads.toml.")
@click.option("--log-format", type=click.Choice(["text", "json"]), default="text", help="Progress on stderr.")
@click.option("--verbose", is_flag=True, help="Log the quick steps of a build too.")
@click.version_option(package_name="osmleads")
def cli(config: str | None, log_format: str, verbose: bool) -> None:
    """Keep the OpenStreetMap side of a NocoDB lead table true.

    \b
    Try it:  osmleads demo
    A month: osmleads month, then review, approve and apply what waits
    """
    start_logging(log_format, verbose)


@cli.group()
def load() -> None:
    """Bring evidence into the sidecar."""


def config_option() -> str | None:
    config: str | None = click.get_current_context().find_root().params.get("config")
    return config


def open_workspace() -> Workspace:
    from osmleads.config.workspace import Workspace

    return Workspace(config_option())


def command(group: click.Group, name: str) -> Callable[[Callable[..., Outcome]], click.Command]:
    """Adds a function that returns an `Outcome` as a command. Goes above its click options."""

    def add(function: Callable[..., Outcome]) -> click.Command:
        @functools.wraps(function)
        def show(as_json: bool, **options: Any) -> int:
            outcome = function(**options)
            if as_json:
                _print_json(outcome.data)
            elif outcome.text:
                click.echo(printable(outcome.text))
            if outcome.then:
                outcome.then()
            return outcome.exit_code

        added = group.command(name, cls=_ListingCommand)(show)
        added.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object."))
        return added

    return add


def outcome_of(other: click.Command, *arguments: str) -> Outcome:
    """Does what another command does when it is given these arguments, but prints no result."""
    with other.make_context(other.name, list(arguments), click.get_current_context()) as context:
        del context.params["as_json"]
        outcome: Outcome = inspect.unwrap(cast("Callable[..., int]", other.callback))(**context.params)
    return outcome


def run(group: click.Group, arguments: list[str]) -> int:
    try:
        return int(group.main(arguments, prog_name="osmleads", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        message, exit_code = error.format_message(), error.exit_code
    except Exception as error:
        if (known := as_user_error(error)) is None:
            raise
        message, exit_code = str(known), known.exit_code
        click.echo(printable(f"{'Refused' if exit_code == 3 else 'Error'}: {message}"), err=True)
    if "--json" in arguments:
        _print_json({"error": message, "exit_code": exit_code})
    return exit_code


def as_user_error(error: Exception) -> OsmleadsError | None:
    """None for a bug, which deserves its traceback."""
    if isinstance(error, OsmleadsError):
        return error
    if isinstance(error, click.Abort):
        return Failed("Interrupted. Run the command again to go on.")
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return Failed(f"{place}{error.strerror or error}. Mend that and run the command again.")
    psycopg = sys.modules.get("psycopg")
    if psycopg and isinstance(error, psycopg.OperationalError | psycopg.errors.InsufficientPrivilege):
        from osmleads_core.sidecar.connection import first_line

        return Failed(
            f"PostgreSQL stopped the work ({first_line(error)}). Mend that and run the command again."
        )
    return None


def _print_json(data: dict[str, Any]) -> None:
    click.echo(json.dumps(data, default=_plain))


def _plain(value: Any) -> Any:
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return float(value) if hasattr(value, "__float__") else str(value)
