import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.places import fitting
from benchmarks.places.figures import BANDS, F1_FROM, SURE_FROM, figures, tally
from benchmarks.places.planning import REGION, Planned, planned
from benchmarks.places.sets import DATA, SETS, Places
from benchmarks.scale import matching
from osmleads.dbt.runner import region_schema
from osmleads_core.sidecar.connection import connect

TITLES = {
    "precision": "Automatic precision",
    "automatic_recall": "Automatic recall",
    "precision_from_0.95": f"Precision from a score of {SURE_FROM}",
    "f1": f"F1, from a score of {F1_FROM}",
    "recall_with_review": "Recall with review",
} | {f"right_from_{band}": f"Right in the score's band from {band}" for band in BANDS}

Results = dict[str, dict[str, dict[str, float | None]]]


def measure(sets: Sequence[Planned], are_fitted_on: bool) -> Results:
    """For osmleads and Splink, the figures of each group of sets and of each set."""
    examples = fitting.examples_of(sets) if are_fitted_on else None
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for one in sets:
        click.echo(f"Scoring {one.places.title}", err=True)
        scores = fitting.held_out_scores(one, examples) if examples else fitting.scores_under(one, {})
        matches = {"osmleads": one.matches(scores)}
        if matching.has_splink():
            with connect(one.town.sidecar_dsn) as sidecar:
                matches["Splink"] = matching.splink(sidecar, region_schema(REGION), "osm_id")[1]
        for matcher, found in matches.items():
            for column in (one.places.group, one.places.title):
                counts[matcher][column].update(tally(one.places, found))
    return {matcher: {column: figures(its[column]) for column in its} for matcher, its in counts.items()}


def table(results: Results, columns: Sequence[str]) -> str:
    def cell(column: str, key: str) -> str:
        shares = [result[column][key] for result in results.values()]
        ours, *theirs = ("none" if share is None else f"{share:.1%}" for share in shares)
        return ours + "".join(f" ({other})" for other in theirs)

    rows = [
        ["", *columns],
        *([title, *(cell(column, key) for column in columns)] for key, title in TITLES.items()),
    ]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


@click.command()
@click.option(
    "--set",
    "given",
    type=(click.Path(path_type=Path), str, str),
    multiple=True,
    metavar="FOLDER CITY COUNTRY",
    help=f"Another labelled set, scored by the shipped weights; '' '' if its rows name their cities. Else {DATA}.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def main(given: tuple[tuple[Path, str, str], ...], as_json: bool) -> None:
    """Print precision and recall on labelled places, with Splink's in brackets if it is installed."""
    with planned([Places(*one) for one in given] or SETS) as sets:
        results = measure(sets, are_fitted_on=not given)
    if as_json:
        click.echo(json.dumps(results))
        return
    for columns in ([one.places.group for one in sets], [one.places.title for one in sets]):
        click.echo(table(results, list(dict.fromkeys(columns))) + "\n")
    if "Splink" not in results:
        click.echo("For Splink's figures, run `pip install -r requirements-bench.lock`.")


if __name__ == "__main__":
    main()
