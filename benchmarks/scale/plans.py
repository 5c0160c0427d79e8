"""What a plan costs as the table, the region and the history grow."""

import logging

from benchmarks.scale import answers
from benchmarks.scale.bench import OBJECTS, ROWS, Bench, Comparison, Figure, Planned
from benchmarks.scale.installation import REGION, Site
from osmleads_core.sidecar.connection import scalar

MONTHS = 12
HISTORY_SHARE = 0.02
ANSWERS = 100
_OPEN_MATCHES = """
    select distinct on (candidate_osm_id) id
    from ledger.adoption_candidate inner join ledger.open_candidate on candidate_id = id
    where kind = 'match' and review_outcome is null and not evidence_json ? 'mapped_record_id' and {}
    order by candidate_osm_id, id limit %s
"""

log = logging.getLogger("benchmark")


def plan_table(bench: Bench) -> Comparison:
    whole, world = bench.first_plan, bench.world
    own = bench.planned(Site("own", world, bench.rules, world.own_country()).create(), month=1)
    answers.expect("what the whole table leads to", whole.decisions, own.decisions)
    own.site.drop()
    return Comparison(
        f"{world.objects:,} objects; {world.rows:,} leads, {2 * world.objects:,} of them in the country",
        {"plan, whole table": whole.measured, "plan, own country": own.measured},
        [Figure("whole / own", whole.measured.seconds / own.measured.seconds, at_most=1.5)],
        _outcome(whole),
    )


def second_month(bench: Bench) -> Comparison:
    first = bench.first_plan
    bench.world.enrich()
    second = bench.planned(first.site, month=2)
    return Comparison(
        f"{bench.world.objects:,} objects; {bench.world.rows:,} leads",
        {"plan, first month": first.measured, "plan, second month": second.measured},
        [],
        _outcome(second),
    )


def replan(bench: Bench) -> Comparison:
    """A reviewer answers some questions, and plans again with no new data."""
    first = bench.first_plan
    site = first.site
    with site.connect() as connection:
        accepted, rejected = (
            [str(row["id"]) for row in connection.execute(_OPEN_MATCHES.format(which), [ANSWERS // 2])]
            for which in ("is_suggested and confidence > 0.9", "confidence < 0.1")
        )
    site.run("resolve", "--by", "benchmark", "--accept", *accepted, "--reject", *rejected)
    measured, summary = site.run("plan", REGION)
    answers.expect("the number of accepted matches", summary["mappings"].get("accepted_match"), len(accepted))
    in_full, rebuilt = site.run("plan", REGION, "--full")
    answers.expect("the report's hash", summary["report_hash"], rebuilt["report_hash"])
    return Comparison(
        f"{bench.world.objects:,} objects; {len(accepted) + len(rejected)} answers",
        {"plan, first month": first.measured, "plan, after resolve": measured, "plan --full": in_full},
        [],
    )


def plan_size(bench: Bench) -> Comparison:
    small, large = (
        bench.planned(Site("sized", bench.generated(objects), bench.rules).create(), month=1)
        for objects in (100_000, 1_000_000)
    )
    large.site.run("prune", "--drop-builds")
    pruned, millions = large.site.gigabytes(), large.site.world.objects / 1e6
    large.site.drop()
    return Comparison(
        f"{large.site.world.objects:,} and {small.site.world.objects:,} objects, with twice as many leads",
        {"plan, large": large.measured, "plan, small": small.measured},
        [
            Figure("large / small", large.measured.seconds / small.measured.seconds, at_most=12),
            Figure("Python's peak in MB", large.measured.process_mb, at_most=500),
            Figure("GB at the peak, for a million objects", large.peak_gigabytes / millions, at_most=10),
            Figure("GB kept, for a million objects", large.gigabytes / millions, at_most=5),
        ],
        {"GB after `prune --drop-builds`, for a million objects": round(pruned / millions, 1)},
    )


def storage(bench: Bench) -> Comparison:
    """Nothing is applied, so every month's plan proposes all that is still open."""
    world = bench.generated(round(OBJECTS * HISTORY_SHARE), round(ROWS * HISTORY_SHARE))
    site = Site("history", world, bench.rules).create()
    runs, sizes = {}, []
    for month in range(1, MONTHS + 1):
        planned = bench.planned(site, month)
        site.run("prune", "--keep-months", "0")
        sizes.append(_table_bytes(site))
        if month in (1, MONTHS):
            runs[f"plan, month {month}"] = planned.measured
        world.enrich()
    site.drop()
    world.drop()
    first, last = sizes[0], sizes[-1]
    growth = {table: size - first.get(table, 0) for table, size in last.items()}
    return Comparison(
        f"{world.objects:,} objects; {world.rows:,} leads",
        runs,
        [Figure(f"month {MONTHS} / month 1", sum(last.values()) / sum(first.values()), at_most=1.5)],
        {
            "MB by month": [round(sum(size.values()) / 1e6) for size in sizes],
            "MB grown": {
                table: round(growth[table] / 1e6, 1) for table in sorted(growth, key=lambda t: -growth[t])[:5]
            },
        },
    )


def _table_bytes(site: Site) -> dict[str, int]:
    with site.connect() as connection:
        sizes: dict[str, int] = scalar(
            connection,
            "select json_object_agg(relid::regclass, pg_total_relation_size(relid)) from pg_stat_user_tables",
        )
    return sizes


def _outcome(planned: Planned) -> dict[str, object]:
    counts = {key: planned.summary[key] for key in ("actions", "mappings", "open_candidates")}
    return counts | {"sidecar in GB": planned.gigabytes, "at the peak": planned.peak_gigabytes}
