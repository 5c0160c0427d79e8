"""`demo`."""

from pathlib import Path

import click

from osmleads.cli.frame import Outcome, cli, command


@command(cli, "demo")
@click.option(
    "--dir",
    "folder",
    metavar="D",
    type=click.Path(file_okay=False, path_type=Path),
    help="The demo's folder; else ./osmleads-demo, with the place's name added for --extract.",
)
@click.option(
    "--extract",
    "extracts",
    metavar="F",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Extracts of one place, in any order, to use instead of the invented town.",
)
def demo(folder: Path | None, extracts: tuple[Path, ...]) -> Outcome:
    """Start a sandbox and carry a lead table through months of OSM history.

    It reads none of your settings and writes only to its own NocoDB. The sandbox stays up for you to look
    at, until `osmleads sandbox down`; a demo that fails or is interrupted stops it. In the folder of a
    finished demo, it starts that sandbox and shows the same summary.

    \b
    Example:
      osmleads demo
      osmleads demo --extract monaco-210101.osm.pbf monaco-250101.osm.pbf
    """
    from osmleads.demo.running import run_demo
    from osmleads.demo.screen import describe_demo

    findings = run_demo(folder, extracts)
    return Outcome(findings, describe_demo(findings))
