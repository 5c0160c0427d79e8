"""`diff`."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "diff")
@click.argument("region")
@click.option(
    "--prefix",
    envvar="OSMLEADS_DBT_PREFIX",
    metavar="NAME",
    help="The build's prefix [the one that `osmleads env` set, else dev_<user>].",
)
@click.option(
    "--examples",
    type=click.IntRange(0, 10**6),
    default=5,
    metavar="N",
    help="Of each kind of difference [5].",
)
def diff(region: str, prefix: str | None, examples: int) -> Outcome:
    """Show how a development build's decisions differ from the last plan's.

    It compares eligibility, mappings, candidates and actions. It refuses a build that stopped half way,
    and warns of one that was partial, failed a test or is older than an edit of the rules.

    \b
    Example: dbt build --exclude-resource-type unit_test --vars '{region: monaco}'
             osmleads diff monaco
    """
    from osmleads.analyst.comparing import compare
    from osmleads.analyst.comparison_text import describe_comparison
    from osmleads.analyst.environment import development_prefix

    found = compare(open_workspace(), region, development_prefix(prefix), examples)
    return Outcome(found, describe_comparison(found))
