# The throwaway server and the open rows are the tests' own helpers, which have no types.
# mypy: allow-untyped-calls

import json
import random
import tempfile
from pathlib import Path
from types import SimpleNamespace

import click

from benchmarks.reviewer import questions, stopping
from benchmarks.reviewer.reviewing import Reviewer, decisions_by_hand
from osmleads.sampling import bounds
from osmleads_core.sidecar.connection import Row
from tests.support.open_rows import ask
from tests.support.servers import THROWAWAY, Postgres
from tests.support.town import Town, Towns


def measure(town: Town, asked: questions.Asked, tolerance: float) -> Row:
    town.snapshot()
    with town.workspace.connect() as connection:
        ask(connection, asked.questions)
        connection.execute("analyze")
        by_subject = {(row["kind"], row["lead"], row["osm_id"]): row for row in asked.questions}
        stored = connection.execute(
            "select id, kind, noco_record_id, candidate_osm_id from ledger.adoption_candidate"
        )
        by_id = {
            row["id"]: by_subject[row["kind"], row["noco_record_id"], row["candidate_osm_id"]]
            for row in stored
        }
        result = Reviewer(connection, by_id, tolerance).review()
    by_hand = decisions_by_hand(asked.questions)
    return {
        "questions": len(asked.questions),
        "tolerance": tolerance,
        "per_1000_leads_by_hand": round(1000 * by_hand / asked.leads, 1),
        "per_1000_leads_with_samples": round(1000 * result["decisions"] / asked.leads, 1),
        "share_of_decisions": round(result["decisions"] / by_hand, 3),
    } | result


def false_bounds() -> Row:
    """How often someone who knows the truth can stop at a bound below it: with ours, and with the usual one."""
    risks: dict[str, stopping.Risk] = {"osmleads": bounds.risk, "usual": lambda *_: bounds.RISK}
    return {
        name: stopping.share_of_false_bounds(
            10_000, 100, risk, attempts=3, runs=20_000, chance=random.Random(1)
        )
        for name, risk in risks.items()
    }


@click.command()
@click.option("--questions", "size", type=click.IntRange(1), default=100_000, show_default=True)
@click.option("--objects", type=click.IntRange(100), default=20_000, show_default=True, help="Of the world.")
@click.option(
    "--tolerance",
    "tolerances",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    multiple=True,
    default=(0.01, 0.05),
    show_default=True,
)
def main(size: int, objects: int, tolerances: tuple[float, ...]) -> None:
    """Print, as lines of JSON, the decisions that open questions take with samples and without."""
    click.echo(json.dumps({"false_bounds": false_bounds()}))
    sources = {"world": questions.of_generated_world(objects), "labelled": questions.of_labelled_sets()}
    with tempfile.TemporaryDirectory(prefix="osmleads-reviewer-") as scratch:
        postgres = Postgres(Path(scratch) / "postgres", settings=THROWAWAY)
        postgres.start()
        try:
            towns = Towns(postgres, SimpleNamespace(mktemp=lambda _: Path(tempfile.mkdtemp(dir=scratch))))
            for name, asked in sources.items():
                for tolerance in tolerances:
                    result = measure(towns.open(), asked.repeated(size), tolerance)
                    click.echo(json.dumps({"source": name, "distinct": len(asked.questions)} | result))
        finally:
            postgres.stop()


if __name__ == "__main__":
    main()
