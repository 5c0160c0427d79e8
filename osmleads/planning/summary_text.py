"""A plan's summary in a few lines: what changes, what is held, what is new, and what to do next."""

from collections.abc import Mapping
from typing import Any

from osmleads.planning.summary import ACTION_KINDS
from osmleads.scoring.wording import kinds_in_words
from osmleads.standing.covering import describe_cover
from osmleads.terminal import counted
from osmleads.words import words

SHOWN_HOLDS = 8


def describe_plan(summary: Mapping[str, Any]) -> str:
    plan_id = summary["plan_id"]
    title = "Report" if plan_id is None else f"Plan {plan_id}"
    purpose = {"cleanup": ", a clean-up", "undo": f", to undo plan {summary.get('undoes_plan_id')}"}
    lines = [
        f"{title} for {summary['region']}{purpose.get(summary['kind'], '')} "
        f"(OSM data of {str(summary['data_time'])[:10]}): {plan_counts(summary)}.",
        *describe_coverage(summary["coverage"]),
        *_new_leads(summary["new_leads"]),
        *_left_out(summary["outside_area"]),
        *_adoptions(summary),
        *_duplicates(summary),
        *_holds(summary["held"]),
        *(_line("Suspicious", f"{count:,}: {why}") for why, count in summary["suspicious"].items()),
        *_questions(summary),
        *_comparison(summary),
        *(_line("Standing", text) for text in describe_cover(summary["standing"])),
        *_next_steps(summary),
    ]
    return "\n".join(lines)


def plan_counts(summary: Mapping[str, Any]) -> str:
    """The same words wherever a plan is told."""
    actions = {kind: summary["actions"].get(kind, 0) for kind in ACTION_KINDS}
    counts = [f"{count:,} to {kind}" for kind, count in actions.items() if count or kind != "restore"]
    if summary["kind"] != "undo":
        counts.append(f"{sum(hold['count'] for hold in summary['held']):,} held")
        counts += [counted(summary["questions"], "question"), counted(summary["findings"], "finding")]
    return ", ".join(counts)


def describe_coverage(coverage: Mapping[str, Any]) -> list[str]:
    if not (leads := coverage["osm_leads"]):
        return []
    kept = coverage["kept_current"]
    lines = [_line("Kept current", f"{kept:,} of {counted(leads, 'OSM lead')} ({100 * kept // leads}%)")]
    for limit in coverage["limits"]:
        lines += [_line("", f"{limit['leads']:,} not: {limit['reason']}"), _line("", f"  {limit['remedy']}")]
    if outside := coverage["outside_profiles"]:
        text = (
            f"{counted(outside, 'lead')} of kinds that no profile takes, so new ones like them are not added"
        )
        lines += [
            _line("No profile", text),
            _line("", "  If you want them, give one of the region's profiles a rule for them."),
        ]
    return lines


def _new_leads(counts: Mapping[str, int]) -> list[str]:
    if not counts["creates"]:
        return []
    shares = (
        f"{100 * counts[f'with_{part}'] // counts['creates']}% with a {part}"
        for part in ("contact", "city", "street")
    )
    return [_line("New leads", ", ".join(shares))]


def _left_out(count: int) -> list[str]:
    text = f"{counted(count, 'business', 'businesses')} without a lead, outside the region's area"
    return [_line("Left out", text)] if count else []


def _adoptions(summary: Mapping[str, Any]) -> list[str]:
    if not summary["adopted"]:
        return []
    ranks = ", ".join(f"{count:,} at {rule.replace('_', ' ')}" for rule, count in summary["adopted"].items())
    label = "Would adopt" if summary["plan_id"] is None else "Adopted"
    return [_line(label, f"{counted(sum(summary['adopted'].values()), 'lead')}: {ranks}")]


def _duplicates(summary: Mapping[str, Any]) -> list[str]:
    count = sum(summary["duplicates"].values())
    if not count:
        return []
    return [_line("Duplicates", f"{counted(count, 'row')} linked to another lead of the same business")]


def _holds(held: list[dict[str, Any]]) -> list[str]:
    most = sorted(held, key=lambda hold: -hold["count"])
    texts = [
        f"{counted(hold['count'], hold['kind'], 'refreshes' if hold['kind'] == 'refresh' else '')}: "
        # An undo's reasons are codes; those of other plans are words already.
        + words("setback", hold["reason"])
        for hold in most[:SHOWN_HOLDS]
    ]
    if rest := sum(hold["count"] for hold in most[SHOWN_HOLDS:]):
        texts.append(f"{rest:,} for other reasons; --json lists them")
    return [_line("" if number else "Held", text) for number, text in enumerate(texts)]


def _questions(summary: Mapping[str, Any]) -> list[str]:
    lines = []
    if waiting := {kind: count for kind, count in summary["open_candidates"].items() if count}:
        lines.append(_line("Candidates", f"behind the questions and findings ({kinds_in_words(waiting)})"))
    if pending := summary.get("eligibility", {}).get("pending_review"):
        lines.append(_line("Pending", f"{pending:,}; see `osmleads profile pending {summary['region']}`"))
    if unmatched := summary["candidates"]["unmatched"]:
        lines.append(_line("Unmatched", f"{counted(unmatched, 'lead')}, left alone"))
    if (doubts := summary.get("mappings_in_doubt")) and doubts["count"]:
        leads = ", ".join(str(doubt["noco_record_id"]) for doubt in doubts["first"][:5])
        lines.append(
            _line("In doubt", f"{counted(doubts['count'], 'mapping')} would not be made today: {leads}")
        )
    return lines


def _comparison(summary: Mapping[str, Any]) -> list[str]:
    if not (last := summary["since_last_plan"]):
        return []
    parts = [f"{last['new']:,} new", f"{last['same']:,} the same", f"{last['dropped']:,} no longer proposed"]
    if carried := summary["approvals_carried"]:
        parts.append(f"{counted(carried, 'approval')} carried over")
    return [_line(f"Since plan {last['plan_id']}", ", ".join(parts))]


def command_for_again(summary: Mapping[str, Any]) -> str:
    """What makes a new plan of the same kind."""
    if summary["kind"] == "undo":
        return f"undo {summary['undoes_plan_id']}"
    if summary["kind"] == "sync":
        return f"plan {summary['region']}"
    uncovered = " --include-uncovered" * summary["include_uncovered"]
    return f"plan {summary['region']} --cleanup {summary['cleanup_profile']}{uncovered}"


def _next_steps(summary: Mapping[str, Any]) -> list[str]:
    plan_id = summary["plan_id"]
    if plan_id is None:
        return [f"Nothing was recorded. Next: osmleads {command_for_again(summary)}"]
    kinds = [kind for kind, count in summary["actions"].items() if count]
    if not kinds:
        waits = summary["questions"]
        return ["Nothing to apply." + (f" Next: osmleads review {plan_id}" if waits else "")]
    if summary["approvals_carried"] + summary["standing"]["approved"] >= sum(summary["actions"].values()):
        return [f"All of it is approved. Next: osmleads apply {plan_id}"]
    choice = "--file actions.csv" if summary["kind"] == "cleanup" else f"--kind {' '.join(kinds)}"
    return [
        f"Next: osmleads review {plan_id}",
        f"      osmleads approve {plan_id} --by NAME {choice}",
        f"      osmleads apply {plan_id}",
    ]


def _line(label: str, text: str) -> str:
    return f"  {label:<14} {text}"
