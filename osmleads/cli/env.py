"""`env`."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "env")
@click.option("--prefix", metavar="NAME", help="The prefix of the build's schemas [dev_<user>].")
def env(prefix: str | None) -> Outcome:
    """Print the variables that a bare dbt or sqlfluff needs.

    They name a role that can only read the evidence, and schemas of your own, so no experiment reaches a
    plan. A password goes to a private file, and is not printed.

    \b
    Example: eval "$(osmleads env)"
             dbt build --exclude-resource-type unit_test --vars '{region: monaco}'
    """
    import shlex

    from osmleads.analyst.environment import dbt_environment, development_prefix

    variables = dbt_environment(open_workspace(), development_prefix(prefix))
    exports = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    return Outcome(variables, "\n".join(exports))
