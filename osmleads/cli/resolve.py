from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from osmleads.cli.frame import NUMBER, Outcome, cli, command, open_workspace
from osmleads.cli.options import by_option, exactly_one, file_option
from osmleads.deciders import named_person
from osmleads.terminal import counted

if TYPE_CHECKING:
    from osmleads_core.sidecar.connection import Connection, Row

KINDS_WITH_SUGGESTIONS = ["match", "collision", "remap", "duplicate", "reused_id", "handover"]
KINDS = [*KINDS_WITH_SUGGESTIONS, "ended", "tombstone", "removed_lead"]


@command(cli, "resolve")
@by_option
@click.option("--accept", multiple=True, type=NUMBER, metavar="N...", help="Accept these candidates.")
@click.option("--reject", multiple=True, type=NUMBER, metavar="N...", help="Reject these candidates.")
@click.option(
    "--suggested",
    type=click.Choice(KINDS_WITH_SUGGESTIONS),
    help="Accept the suggested candidates of this kind.",
)
@click.option("--reject-all", type=click.Choice(KINDS), help="Reject the open candidates of this kind.")
@file_option
@click.option(
    "--replaced",
    multiple=True,
    type=NUMBER,
    metavar="N...",
    help="These reused_id candidates have a new tenant: close the old lead, and create the new business.",
)
@click.option(
    "--detach",
    type=NUMBER,
    metavar="LEAD",
    help="End this lead's mapping or duplicate link. No plan makes it again.",
)
@click.option("--reattach", type=NUMBER, metavar="LEAD", help="Take --detach or --replaced back.")
@click.option("--reopen", multiple=True, type=NUMBER, metavar="N...", help="Take these answers back.")
@click.option("--rank", "ranks", multiple=True, type=click.IntRange(1, 8), help="In bulk: only these ranks.")
@click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    help="In bulk: from this score [for matches, the setting hold_score].",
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
    replaced: tuple[int, ...],
    detach: int | None,
    reattach: int | None,
    reopen: tuple[int, ...],
    note: str | None,
    **filters: Any,
) -> Outcome:
    """Decide candidates. To accept says that both sides are one business.

    If the object has a lead already, the accepted row is linked as that lead's duplicate. You can change or take
    back an answer until something that followed from it has been written.

    \b
    Example: osmleads resolve --by NAME --accept 12 15 --reject 13
    Example: osmleads resolve --by NAME --suggested match --min-score 0.9 --source gmaps
    Example: osmleads resolve --by NAME --replaced 14
    Example: osmleads resolve --by NAME --file reviews/plan-41/candidates.csv
    """
    exactly_one(
        **{"accept/--reject": accept or reject},
        suggested=suggested,
        reject_all=reject_all,
        file=file,
        replaced=replaced,
        detach=detach,
        reattach=reattach,
        reopen=reopen,
    )
    if not (suggested or reject_all) and any(value not in (None, ()) for value in filters.values()):
        raise click.UsageError(
            "--rank, the scores, --source and --region go with --suggested or --reject-all."
        )
    if both := set(accept) & set(reject):
        raise click.UsageError(f"Candidate {min(both)} is both accepted and rejected; choose one.")
    from osmleads.planning import answering, resolving
    from osmleads.review.decisions import resolve_file

    workspace = open_workspace()
    if filters["region"]:
        workspace.region(filters["region"])
    if suggested == "match" and filters["min_score"] is None:
        filters["min_score"] = workspace.settings.matching.hold_score
    # Before the build, which may take a while.
    by = named_person(by)
    with resolving.connect_for_deciding(workspace) as connection:
        if detach:
            return _detach(connection, by, detach)
        if reattach:
            return _reattach(connection, by, reattach, note)
        if replaced:
            return _replace(connection, by, replaced, note)
        if reopen:
            return _reopen(connection, by, reopen, note)
        if file:
            return _answered(resolve_file(connection, by, file, note))
        if suggested:
            ids = resolving.select_candidates(connection, suggested, suggested=True, **filters)
            return _answered(resolving.accept_in_bulk(connection, by, ids, note))
        if reject_all:
            ids = resolving.select_candidates(connection, reject_all, suggested=False, **filters)
            return _answered(resolving.resolve(connection, by, dict.fromkeys(ids, False), note))
        answers = dict.fromkeys(accept, "accept") | dict.fromkeys(reject, "reject")
        return _answered(answering.answer(connection, by, answers, note))


def _detach(connection: Connection, by: str, lead: int) -> Outcome:
    from osmleads.planning.parting import detach

    result = detach(connection, by, lead)
    if other := result.get("duplicate_of"):
        return Outcome(result, f"Lead {lead} is no longer a duplicate of lead {other}. Plan again.")
    text = f"Lead {lead} stays as it is, and {result['object']} is free. Plan again."
    if released := result["released_duplicates"]:
        text += f"\nIts duplicates are matched anew, and one may be adopted: {', '.join(map(str, released))}."
    return Outcome(result, text)


def _reattach(connection: Connection, by: str, lead: int, note: str | None) -> Outcome:
    from osmleads.planning.parting import reattach

    result = reattach(connection, by, lead, note)
    if other := result.get("duplicate_of"):
        return Outcome(result, f"Lead {lead} is a duplicate of lead {other} again. Plan again.")
    return Outcome(result, f"Lead {lead} belongs to {result['object']} again. Plan again.")


def _replace(connection: Connection, by: str, ids: tuple[int, ...], note: str | None) -> Outcome:
    from osmleads.planning.answering import answer

    result = answer(connection, by, dict.fromkeys(ids, "replaced"), note)
    released = counted(result["replaced"], "lead")
    return Outcome(result, f"{released} released. Plan again to close the old and add the new.")


def _reopen(connection: Connection, by: str, ids: tuple[int, ...], note: str | None) -> Outcome:
    from osmleads.planning.answering import take_back

    result = take_back(connection, by, ids, note)
    again = "".join(f" The earlier answer of {name} stands again." for name in result["standing_again"])
    return Outcome(result, f"{counted(result['reopened'], 'answer')} taken back.{again} Plan again.")


def _answered(result: Row) -> Outcome:
    lines = [
        f"{result['accepted']:,} accepted, {result['rejected']:,} rejected, "
        f"{counted(result['mapped'], 'new mapping')}. Plan again to act on them."
    ]
    if duplicates := result["duplicates"]:
        lines.append(
            f"{counted(len(duplicates), 'row')} linked as a duplicate, such as lead "
            f"{duplicates[0]['noco_record_id']} of lead {duplicates[0]['duplicate_of']}. Nothing is merged or deleted."
        )
    if settled := result["settled"]:
        lines.append(f"This settles {counted(len(settled), 'rival candidate')}, such as {settled[0]}.")
    if left_open := result.get("left_open"):
        lines.append(f"{len(left_open):,} left open, such as {left_open[0]['id']}: {left_open[0]['reason']}.")
    return Outcome(result, "\n".join(lines))
