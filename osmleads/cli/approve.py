from __future__ import annotations

from pathlib import Path

import click

from osmleads.cli.frame import NUMBER, Outcome, cli, command, open_workspace
from osmleads.cli.options import by_option, exactly_one, file_option
from osmleads.terminal import counted


@command(cli, "approve")
@click.argument("plan_id", metavar="[PLAN]", type=NUMBER, required=False)
@click.option(
    "--all", "every_plan", is_flag=True, help="Every region's current plan, except clean-ups and undos."
)
@by_option
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(["create", "refresh", "delete", "restore"]),
    help="All actions of these kinds. Deletes only if you name them.",
)
@click.option("--id", "ids", multiple=True, type=NUMBER, metavar="N...", help="These actions.")
@file_option
@click.option("--reject", is_flag=True, help="Reject them; later plans then leave them out.")
def approve_command(
    plan_id: int | None,
    every_plan: bool,
    by: str,
    kinds: tuple[str, ...],
    ids: tuple[int, ...],
    file: Path | None,
    reject: bool,
) -> Outcome:
    """Approve or reject a plan's actions.

    A decision holds for the same action in every plan and region. --kind never overturns a rejection,
    and leaves out suspicious changes. --file never overturns a decision that the file did not show. --id
    overturns any decision, even if the action's plan is superseded.

    With --all, the ids or the file's rows may belong to any plan. If one of them is refused, nothing is
    recorded.

    \b
    Example: osmleads approve 41 --by NAME --kind create refresh
    Example: osmleads approve 41 --by NAME --file reviews/plan-41/actions.csv
    Example: osmleads approve --all --by NAME --kind refresh
    """
    if (plan_id is None) != every_plan:
        raise click.UsageError("Give either a plan's number or --all.")
    exactly_one(kind=kinds, id=ids, file=file)
    if file and reject:
        raise click.UsageError("A file says for each row whether it is rejected; leave --reject out.")
    from osmleads.planning.approving import approve, approve_all, find_plan
    from osmleads.planning.summary_text import command_for_again
    from osmleads.review.decisions import approve_file

    with open_workspace().connect() as connection:
        if file:
            result = approve_file(connection, plan_id, by, file)
        elif plan_id:
            result = approve(connection, plan_id, by, kinds=kinds, ids=ids, reject=reject)
        else:
            result = approve_all(connection, by, kinds=kinds, ids=ids, reject=reject)
        plan = find_plan(connection, plan_id) if plan_id else None
    line = "Plan {plan_id}: {approved:,} approved, {rejected:,} rejected, {undecided:,} undecided."
    text = "\n".join(line.format(**each) for each in result.get("plans", [result])) or "Nothing to decide."
    if result["approved"] and plan:
        again = command_for_again(plan["summary_json"])
        text += f" Next: osmleads {again if plan['superseded_by_plan_id'] else f'apply {plan_id}'}"
    elif result["approved"]:
        text += "\nNext: osmleads apply --all"
    if result["taken_back"]:
        text += f"\nThat takes back {counted(result['taken_back'], 'rejection')}."
    if result["sent_already"]:
        text += f"\nLeft as they are, since they have been sent to NocoDB: {result['sent_already']:,}."
    if suspicious := result["suspicious"]:
        text += (
            f"\nLeft out as suspicious: {suspicious:,}. Read them in `osmleads serve` or `osmleads review`."
        )
    if outdated := result["outdated"]:
        text += f"\nLeft out, since a later decision has outdated them: {outdated:,}. Plan again."
    return Outcome(result, text)
