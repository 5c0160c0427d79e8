"""The `standing` commands: approvals given in advance."""

from datetime import datetime

import click

from osmleads.cli.frame import NUMBER, Outcome, cli, command, open_workspace
from osmleads.cli.options import by_option
from osmleads.terminal import one_line


@cli.group("standing")
def standing_group() -> None:
    """Approve patterns of creates and refreshes in advance. A delete always waits for a person."""


@command(standing_group, "add")
@by_option
@click.option("--create", "creates", multiple=True, metavar="PATTERN...", help="Creates of these patterns.")
@click.option(
    "--refresh", "refreshes", multiple=True, metavar="PATTERN...", help="Refreshes with only these changes."
)
@click.option(
    "--region",
    "regions",
    multiple=True,
    metavar="REGION...",
    help="Only these regions; else those that have a plan.",
)
@click.option(
    "--cap", required=True, type=click.IntRange(1, 10**9), metavar="N", help="The most actions in one plan."
)
@click.option(
    "--until",
    required=True,
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DATE",
    help="Its last day (UTC), at most 366 days ahead.",
)
@click.option("--reason", metavar="TEXT", help="Why, for the ledger.")
def add(
    by: str,
    creates: tuple[str, ...],
    refreshes: tuple[str, ...],
    regions: tuple[str, ...],
    cap: int,
    until: datetime,
    reason: str | None,
) -> Outcome:
    """Approve these patterns in the plans that wait now, and in those to come.

    In a pattern, * stands for any text. If a plan has more such actions than the cap, none of them is
    approved, and all wait for a person. So does every suspicious change.

    \b
    Example: osmleads standing add --by NAME --cap 500 --until 2027-06-30 \\
                 --create '*' --refresh 'blanks filled' '* reformatted' 'phone changed'
    """
    from osmleads.standing.approvals import add_approval
    from osmleads.standing.covering import describe_cover

    result = add_approval(
        open_workspace(),
        by,
        creates=creates,
        refreshes=refreshes,
        regions=regions,
        cap=cap,
        until=until.date(),
        reason=reason,
    )
    lines = [f"Standing approval {result['approval_id']} is in force until {until:%Y-%m-%d}."]
    lines += [f"Plan {plan['plan_id']}: {text}." for plan in result["plans"] for text in describe_cover(plan)]
    lines += [
        f'No current plan has the pattern "{one_line(pattern)}"; check it against `osmleads standing patterns`.'
        for pattern in result["unseen_patterns"]
        if result["plans"]
    ]
    return Outcome(result, "\n".join(lines))


@command(standing_group, "list")
def list_command() -> Outcome:
    """List the standing approvals, also those that have expired or were revoked.

    \b
    Example: osmleads standing list
    """
    from osmleads.standing.approvals import describe_approval, list_approvals

    with open_workspace().connect() as connection:
        approvals = list_approvals(connection)
    return Outcome(
        {"approvals": approvals},
        "\n".join(map(describe_approval, approvals)) or "There is no standing approval.",
    )


@command(standing_group, "revoke")
@click.argument("approval_id", metavar="N", type=NUMBER)
@by_option
def revoke(approval_id: int, by: str) -> Outcome:
    """End a standing approval. What it approved and is not sent yet waits for a person again.

    \b
    Example: osmleads standing revoke 3 --by NAME
    """
    from osmleads.standing.approvals import revoke_approval

    with open_workspace().connect() as connection:
        changed = revoke_approval(connection, approval_id, by)
    text = f"Standing approval {approval_id} {'is revoked' if changed else 'was revoked already'}."
    return Outcome({"approval_id": approval_id, "changed": changed}, text)


@command(standing_group, "patterns")
def patterns_command() -> Outcome:
    """List the patterns of the creates and refreshes that wait for a person.

    \b
    Example: osmleads standing patterns
    """
    from osmleads.standing.approvals import waiting_patterns

    with open_workspace().connect() as connection:
        patterns = waiting_patterns(connection)
    lines = [
        f"{row['kind']:<8}{row['actions']:>10,}{row['most_in_a_plan']:>16,}  {one_line(row['pattern'], 300)}"
        for row in patterns
    ]
    head = f"{'Kind':<8}{'Waiting':>10}{'Most in a plan':>16}  Pattern"
    return Outcome(
        {"patterns": patterns}, "\n".join([head, *lines]) if lines else "No create or refresh waits."
    )
