"""Fits the score to labelled sets, and scores each pair by weights that were fitted without it."""

from collections.abc import Sequence

from benchmarks.places.planning import Planned
from benchmarks.places.sets import Pair
from osmleads.dbt.rules import shipped_project
from osmleads.profiles.catalog import seed_path
from osmleads.scoring.weights import SEED, Example, Weights, fit, read_weights, values_of

SHIPPED_SEED = seed_path(shipped_project(), SEED)
FOLDS = 5
SPREAD = 0.5
_AGAINST = ("base", "other_", "far_", "better_", "equal_object", "has_namesakes", "rare_differing_words")

Examples = dict[Planned, list[Example]]


def unfitted_weights() -> Weights:
    """One for or against, so that no labelled pair has a say in which pairs are rivals, or in the prior."""
    signs = {feature: -1.0 if feature.startswith(_AGAINST) else 1.0 for feature in read_weights(SHIPPED_SEED)}
    return signs | {"base": -5, "name_likeness": 2, "name_within": 2}


def examples_of(sets: Sequence[Planned]) -> Examples:
    return {planned: _examples(planned) for planned in sets}


def _examples(planned: Planned) -> list[Example]:
    places = planned.places
    # A city comes twice, with positions and without. Only the few worldwide pairs teach about phones and sites.
    share = 0.5 if places.city else 2
    return [
        Example(pair[0], values_of(row["weights"]), places.labels.get(pair, False), share)
        for pair, row in planned.candidates(unfitted_weights(), "weights").items()
        # The labels leave out the plainly different. A lead whose object is known is taken not to be another.
        if pair in places.labels or pair[0] in places.findable_leads
    ]


def fit_weights(examples: Sequence[Example]) -> Weights:
    """A weight that comes out against its own meaning tells how the pairs were sampled, and is set to zero."""
    prior = unfitted_weights()
    while True:
        weights = fit(examples, prior, SPREAD)
        kept = {feature: weight for feature, weight in prior.items() if weight * weights[feature] >= 0}
        if kept == prior:
            return dict.fromkeys(unfitted_weights(), 0.0) | weights
        prior = kept


def held_out_scores(planned: Planned, examples: Examples) -> dict[Pair, float]:
    """Without the whole set. The one set with phones and sites cannot be spared, so it is left out by folds."""
    folder = planned.places.folder
    others = [example for other, its in examples.items() if other.places.folder != folder for example in its]
    if planned.places.city:
        return scores_under(planned, fit_weights(others))
    leads = sorted({lead for lead, _ in planned.places.labels})
    fold_of = {lead: place % FOLDS for place, lead in enumerate(leads)}
    scores: dict[Pair, float] = {}
    for fold in range(FOLDS):
        own = [example for example in examples[planned] if fold_of[example.lead] != fold]
        scored = scores_under(planned, fit_weights(others + own))
        scores |= {pair: score for pair, score in scored.items() if fold_of.get(pair[0], 0) == fold}
    return scores


def scores_under(planned: Planned, weights: Weights) -> dict[Pair, float]:
    return {pair: float(row["score"]) for pair, row in planned.candidates(weights).items()}
