import json
import logging
import os
import tempfile
from dataclasses import asdict
from pathlib import Path

import click
import psutil

from benchmarks.scale import forecasts, history, loads, matching, plans, regions, release, writes
from benchmarks.scale.bench import Bench, Comparison, Figure
from osmleads import sandbox
from osmleads_core.sidecar.errors import Failed, WrongCall

# In the order in which they run: each leaves what the next can use.
COMPARISONS = {
    "load-osm": loads.load_osm,
    "load-noco": loads.load_noco,
    "plan-table": plans.plan_table,
    "second-month": plans.second_month,
    "replan": plans.replan,
    "apply": writes.apply,
    "ranks": matching.ranks,
    "plan-size": plans.plan_size,
    "regions": regions.run_all,
    "forecast": forecasts.first_runs,
    "storage": plans.storage,
    "audit": history.audit,
    "revisited": history.revisited,
    "release": release.beside_release,
}


@click.command()
@click.option(
    "--scale", type=click.FloatRange(0.001, 10), default=1.0, help="A share of production's size [1]."
)
@click.option("--only", is_flag=True, help="Run only the comparisons that are named.")
@click.argument("names", nargs=-1, type=click.Choice(list(COMPARISONS)), metavar="[NAME]...")
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=Path(tempfile.gettempdir()) / "osmleads-scale",
    show_default=True,
    help="Where generated data is kept and found again.",
)
@click.option("--seed", type=click.IntRange(0, 10**6), default=1, help="Another world [1].")
@click.option(
    "--against",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="For `release`: a checkout of an earlier one, with its .venv.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a comparison.")
def main(
    scale: float,
    only: bool,
    names: tuple[str, ...],
    folder: Path,
    seed: int,
    against: Path | None,
    as_json: bool,
) -> None:
    """Measure osmleads beside its peers. A wrong answer fails; a missed target does not.

    A NAME is load-osm, load-noco, plan-table, second-month, replan, apply, ranks, plan-size, regions,
    forecast, storage, audit, revisited or release.

    \b
    Example: python -m benchmarks.scale --scale 0.05 --only load-noco plan-table
    """
    if only != bool(names):
        raise click.UsageError("Name comparisons after --only, or give neither.")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("benchmark").setLevel(logging.INFO)
    click.echo(f"{os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB", err=True)
    faults = 0
    servers = sandbox.up(folder / "sandbox")
    try:
        servers.stop_noco()
        bench = Bench(servers, folder, scale, seed, against=against)
        for name in (
            name for name in COMPARISONS if name in names or (not names and (against or name != "release"))
        ):
            try:
                comparison = COMPARISONS[name](bench)
            except (Failed, WrongCall) as error:
                click.echo(f"{name}: {error}", err=True)
                faults += 1
                continue
            click.echo(_as_json(name, comparison) if as_json else _as_text(name, comparison))
    finally:
        sandbox.down(servers.dir)
    raise SystemExit(1 if faults else 0)


def _as_json(name: str, comparison: Comparison) -> str:
    data = asdict(comparison)
    for run in data["runs"].values():
        del run["stdout"]
    return json.dumps({"name": name, **data})


def _as_text(name: str, comparison: Comparison) -> str:
    lines = [f"\n{name}: {comparison.size}"]
    for title, run in comparison.runs.items():
        lines.append(
            f"  {title:<24}{run.seconds:7.1f} s   CPU {run.cpu_seconds:.1f} s "
            f"(others {run.other_cpu_seconds:.1f} s, load {run.load_average:.1f})   "
            f"peak {run.process_mb} MB (servers {run.server_mb} MB)"
        )
        if run.all_seconds:
            lines.append(f"    the median of {', '.join(map(str, run.all_seconds))} s")
        if run.slowest_models:
            lines.append(
                "    " + ", ".join(f"{model} {taken} s" for model, taken in run.slowest_models.items())
            )
    lines += [f"  {title}: {json.dumps(fact)}" for title, fact in comparison.facts.items()]
    return "\n".join(lines + [_verdict(figure) for figure in comparison.figures])


def _verdict(figure: Figure) -> str:
    bounds = {"at least": figure.at_least, "at most": figure.at_most}
    target = " and ".join(f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None)
    return f"  {figure.name} = {figure.value:.4g}; {target}: {'met' if figure.is_met else 'MISSED'}"


if __name__ == "__main__":
    main()
