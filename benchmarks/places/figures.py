"""Precision and recall. A pair without a label counts neither for nor against."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from benchmarks.places.sets import Pair, Places

SURE_FROM = 0.95
F1_FROM = 0.5
BANDS = (0.95, 0.8, 0.5, 0.2, 0)


@dataclass(frozen=True)
class Matches:
    adopted: Collection[Pair]
    scores: Mapping[Pair, float]
    """Of the candidates, each lead's best first among equals."""


def tally(places: Places, matches: Matches) -> Counter[str]:
    """Counts that can be added up over several sets."""
    offered = defaultdict(list)
    for pair in sorted(matches.scores, key=lambda pair: -matches.scores[pair]):
        offered[pair[0]].append(pair)
    adopted_leads = {lead for lead, _ in matches.adopted}
    best = [pairs[0] for lead, pairs in offered.items() if lead not in adopted_leads]
    shown = [*matches.adopted, *(pair for pairs in offered.values() for pair in pairs[:3])]
    counts = Counter(
        adoptions=len(matches.adopted),
        findable=len(places.findable_leads),
        found=len({pair[0] for pair in shown if places.labels.get(pair)}),
    )
    for name, least in (("adopted", 2), ("sure", SURE_FROM), ("likely", F1_FROM)):
        taken = [*matches.adopted, *(pair for pair in best if matches.scores[pair] >= least)]
        verdicts = [places.labels[pair] for pair in taken if pair in places.labels]
        counts.update({name: len(verdicts), f"{name} rightly": sum(verdicts)})
    for pair, score in matches.scores.items():
        if pair in places.labels:
            band = next(least for least in BANDS if score >= least)
            counts.update({f"from {band}": 1, f"from {band} rightly": int(places.labels[pair])})
    return counts


def figures(counts: Counter[str]) -> dict[str, float | None]:
    def share(part: int, whole: int) -> float | None:
        return part / whole if whole else None

    return {
        "adoptions": counts["adoptions"],
        "precision": share(counts["adopted rightly"], counts["adopted"]),
        "automatic_recall": share(counts["adopted rightly"], counts["findable"]),
        "precision_from_0.95": share(counts["sure rightly"], counts["sure"]),
        "f1": share(2 * counts["likely rightly"], counts["likely"] + counts["findable"]),
        "recall_with_review": share(counts["found"], counts["findable"]),
        **{
            f"right_from_{band}": share(counts[f"from {band} rightly"], counts[f"from {band}"])
            for band in BANDS
        },
    }
