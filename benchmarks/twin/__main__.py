"""`python -m benchmarks.twin --extracts FOLDER`."""

import json
import logging
import tempfile
from dataclasses import asdict
from pathlib import Path

import click

from benchmarks.twin.operating import Operator
from benchmarks.twin.walk import Figures, Tally, Walk
from osmleads.demo.legacy.rates import Rates
from osmleads.sandbox import down, up
from osmleads_core.sidecar.errors import OsmleadsError


@click.command()
@click.option("--extracts", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--place", default="monaco", show_default=True, help="How the extracts' file names begin.")
@click.option("--seed", default=Rates().seed, show_default=True)
@click.option("--answers/--no-answers", default=True, help="Whether the operator answers questions.")
@click.option("--older/--no-older", default=True, help="Whether the table's own extracts are loaded too.")
@click.option(
    "--misses", is_flag=True, help="List the first plan's questions, each suspicion, and each miss."
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures and the misses as one object.")
@click.option(
    "--keep", type=click.Path(path_type=Path), help="A new folder, in which the stopped servers stay."
)
def main(
    extracts: Path,
    place: str,
    seed: int,
    answers: bool,
    older: bool,
    misses: bool,
    as_json: bool,
    keep: Path | None,
) -> None:
    """Carry an imitation of production's table through a place's extracts, and print what stayed true."""
    if not (paths := sorted(extracts.glob(f"{place}*.osm*"))):
        raise click.UsageError(f"{extracts} holds no extract whose name begins with {place}.")
    if keep and keep.exists():
        raise click.UsageError(f"{keep} exists; give a new folder.")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("benchmarks.twin").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (keep or Path(scratch)).resolve()
        sandbox = up(folder / "sandbox")
        try:
            figures = Walk(Operator(sandbox, folder), paths, Rates(seed)).run(answers, older)
        except OsmleadsError as error:
            raise click.ClickException(str(error)) from error
        finally:
            down(sandbox.dir)
    click.echo(json.dumps(asdict(figures)) if as_json else "\n".join(describe(figures, misses)))


def describe(figures: Figures, with_misses: bool) -> list[str]:
    lines = [
        "The twin: " + ", ".join(f"{count} {what}" for what, count in figures.table.items()),
        f"doctor {'passed' if figures.doctor_passed else 'failed'}. Answers given: {figures.answers or 'none'}",
        "",
        f"Changed fields that nobody owns, refreshed (target 90%): {_share(figures.refreshed)}",
        f"  with those that a workflow only relies on: {_share(figures.refreshed_though_claimed)}",
        f"Ended businesses, deleted or marked closed (target 90%): {_share(figures.retired)}",
        f"  of those that ended before the first loaded extract: {_share(figures.retired_from_before)}",
        f"  live businesses deleted or marked closed: {figures.live_but_retired}",
        f"Others' values lost (target 0): {len(figures.lost)} of {figures.owned_values}",
        f"  among these values, hand edits that agree with OSM at some time: {figures.agreeing_values}",
        f"Refreshes marked suspicious (target under 2%): {_share(figures.suspicious_refreshes)}",
        f"  and creates: {_share(figures.suspicious_creates)}",
        f"Questions per 1,000 leads in the first plan (target at most 60): {figures.questions_per_1000:.1f}",
        *(f"Right suggestions, {kind}: {_share(tally)}" for kind, tally in figures.right_suggestions.items()),
    ]
    for plan in figures.plans:
        coverage = plan["coverage"]
        actions = ", ".join(f"{count} to {kind}" for kind, count in plan["actions"].items() if count)
        lines += [
            "",
            f"{plan['data_time'][:10]}: {plan['questions']} questions; {actions or 'no action'}; "
            f"OSM leads kept current: {_share(Tally(coverage['kept_current'], coverage['osm_leads']))}",
            *(f"  {limit['leads']:>5} {limit['reason']}" for limit in coverage["limits"]),
        ]
    lines += [f"LOST: lead {lead}, {column}" for lead, column in figures.lost]
    for question in figures.plans[0]["asked"] if with_misses else ():
        lines.append(
            "First plan, {kind}: lead {lead} {lead_name!r} of {source}, {object} {object_name!r}; "
            "{reasons}".format(**question)
        )
    for action in (each for plan in figures.plans for each in plan["suspicious"]) if with_misses else ():
        lines.append("Suspicious {kind}: {name!r}; {reasons}".format(**action))
    for miss in figures.misses if with_misses else ():
        lines.append(
            "{extract} {kind}: lead {lead} {name!r} {course}, {field} is {held!r} and not {wanted!r}; "
            "{quirks}; {reason}".format(**miss)
        )
    return lines


def _share(tally: Tally) -> str:
    return f"{tally.done} of {tally.due}" + (f" ({tally.done / tally.due:.1%})" if tally.due else "")


if __name__ == "__main__":
    main()
