from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from osmleads.cli.frame import NUMBER, Outcome, cli, command, open_workspace
from osmleads.terminal import counted

KINDS = ["match", "collision", "remap", "duplicate", "reused_id", "tombstone", "removed_lead"]
by_option = click.option("--by", required=True, metavar="NAME", help="Who decides.")
file_option = click.option(
    "--file",
    type=click.Path(path_type=Path),
    metavar="F",
    help="Decisions from `review`, as CSV or .xlsx: at most 1,048,576 rows and 1 GB.",
)


def _exactly_one(**choices: Any) -> None:
    if sum(bool(value) for value in choices.values()) != 1:
        raise click.UsageError(
            f"Give exactly one of {', '.join('--' + name.replace('_', '-') for name in choices)}."
        )


@command(cli, "approve")
@click.argument("plan_id", metavar="PLAN", type=NUMBER)
@by_option
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(["create", "refresh", "delete", "restore"]),
    help="All actions of these kinds. Deletes are never implied.",
)
@click.option("--id", "ids", multiple=True, type=NUMBER, metavar="N...", help="These actions.")
@file_option
@click.option("--reject", is_flag=True, help="Reject them; later plans then leave them out.")
def approve_command(
    plan_id: int, by: str, kinds: tuple[str, ...], ids: tuple[int, ...], file: Path | None, reject: bool
) -> Outcome:
    """Approve or reject a plan's actions.

    \b
    Example: osmleads approve 41 --by NAME --kind create refresh
    Example: osmleads approve 41 --by NAME --file reviews/plan-41/actions.csv
    """
    _exactly_one(kind=kinds, id=ids, file=file)
    if file and reject:
        raise click.UsageError("A file says for each row whether it is rejected; leave --reject out.")
    from osmleads.planning.approving import approve
    from osmleads.review.decisions import approve_file

    with open_workspace().connect() as connection:
        if file:
            result = approve_file(connection, plan_id, by, file)
        else:
            result = approve(connection, plan_id, by, kinds=kinds, ids=ids, reject=reject)
    text = "Plan {plan_id}: {approved:,} approved, {rejected:,} rejected, {undecided:,} undecided.".format(
        **result
    )
    text += f" Next: osmleads apply {plan_id}" if result["approved"] else ""
    if result.get("rows_for_resolve"):
        text += "\nThe file also has candidates; give it to `osmleads resolve --file` too."
    return Outcome(result, text)


@command(cli, "resolve")
@by_option
@click.option("--accept", multiple=True, type=NUMBER, metavar="N...", help="Accept these candidates.")
@click.option("--reject", multiple=True, type=NUMBER, metavar="N...", help="Reject these candidates.")
@click.option(
    "--suggested", type=click.Choice(KINDS[:3]), help="Accept the suggested candidates of this kind."
)
@click.option("--reject-all", type=click.Choice(KINDS), help="Reject the open candidates of this kind.")
@file_option
@click.option(
    "--detach", type=NUMBER, metavar="LEAD", help="End this lead's mapping, and bar the pair for good."
)
@click.option("--rank", "ranks", multiple=True, type=click.IntRange(1, 8), help="In bulk: only these ranks.")
@click.option(
    "--min-score", type=click.FloatRange(0, 1), help="In bulk: from this score; for matches, hold_score."
)
@click.option("--max-score", type=click.FloatRange(0, 1), help="In bulk: up to this score.")
@click.option("--source", help="In bulk: only leads of this source.")
@click.option("--region", help="In bulk: only this region's candidates.")
@click.option("--note", help="Why; it is kept with the decision.")
def resolve_command(
    by: str,
    accept: tuple[int, ...],
    reject: tuple[int, ...],
    suggested: str | None,
    reject_all: str | None,
    file: Path | None,
    detach: int | None,
    note: str | None,
    **filters: Any,
) -> Outcome:
    """Decide candidates. To accept says that both sides are one business.

    \b
    Example: osmleads resolve --by NAME --accept 12 15 --reject 13
    Example: osmleads resolve --by NAME --suggested match --min-score 0.9 --source gmaps
    Example: osmleads resolve --by NAME --file reviews/plan-41/candidates.csv
    """
    _exactly_one(
        **{"accept/--reject": accept or reject},
        suggested=suggested,
        reject_all=reject_all,
        file=file,
        detach=detach,
    )
    if not (suggested or reject_all) and any(value not in (None, ()) for value in filters.values()):
        raise click.UsageError(
            "--rank, the scores, --source and --region go with --suggested or --reject-all."
        )
    if both := set(accept) & set(reject):
        raise click.UsageError(f"Candidate {min(both)} is both accepted and rejected; choose one.")
    from osmleads.planning import resolving
    from osmleads.review.decisions import resolve_file

    workspace = open_workspace()
    if filters["region"]:
        workspace.region(filters["region"])
    if suggested == "match" and filters["min_score"] is None:
        filters["min_score"] = workspace.settings.matching.hold_score
    with workspace.connect() as connection:
        if detach:
            result = resolving.detach(connection, by, detach)
            return Outcome(
                result, f"Lead {detach} stays as it is, and {result['object']} is free. Plan again."
            )
        if file:
            result = resolve_file(connection, by, file, note)
        elif suggested:
            ids = resolving.select_candidates(connection, suggested, suggested=True, **filters)
            result = resolving.accept_in_bulk(connection, by, ids, note)
        else:
            if reject_all:
                reject = tuple(
                    resolving.select_candidates(connection, reject_all, suggested=False, **filters)
                )
            result = resolving.resolve(
                connection, by, dict.fromkeys(accept, True) | dict.fromkeys(reject, False), note
            )
    lines = [
        f"{result['accepted']:,} accepted, {result['rejected']:,} rejected, "
        f"{counted(result['mapped'], 'new mapping')}. Plan again to act on them."
    ]
    if left_open := result.get("left_open"):
        lines.append(f"{len(left_open):,} left open, such as {left_open[0]['id']}: {left_open[0]['reason']}.")
    if result.get("rows_for_approve"):
        lines.append(
            "The file also has actions; give it to `osmleads approve PLAN --file` before planning again."
        )
    return Outcome(result, "\n".join(lines))
