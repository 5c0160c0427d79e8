"""The command line. Each module here adds its commands, and imports what is heavy only when one runs."""

import importlib
import pkgutil
import sys
from collections.abc import Sequence

import click

from osmleads.cli.frame import cli, run


def all_commands() -> click.Group:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return cli


def main(arguments: Sequence[str] | None = None) -> int:
    return run(all_commands(), list(sys.argv[1:] if arguments is None else arguments))
