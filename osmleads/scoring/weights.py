"""The seed `score_weights`, and fitting it. The score itself is computed in `similar_pairs`."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

SEED = "score_weights"
# A made-up pair has so little of its one feature that its pull on the weight is that of a normal distribution.
_MADE_UP_VALUE = 0.05

Weights = dict[str, float]


@dataclass(frozen=True)
class Example:
    """A pair whose answer is known. `share` is how much it counts."""

    lead: int
    values: Mapping[str, float]
    is_same: bool
    share: float = 1


def values_of(listed_weights: Iterable[Mapping[str, Any]]) -> dict[str, float]:
    """The features in a candidate's `weights`."""
    return {entry["feature"]: float(entry["value"]) for entry in listed_weights}


def read_weights(seed: Path) -> Weights:
    return {row["feature"]: float(row["weight"]) for row in _rows(seed)}


def seed_with(seed: Path, weights: Weights) -> str:
    """The seed's text with these weights in place of its own."""
    rows, text = _rows(seed), io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(row | {"weight": f"{weights[row['feature']]:.2f}"} for row in rows)
    return text.getvalue()


def _rows(seed: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(seed.read_text(encoding="utf-8"))))


def fit(examples: Sequence[Example], prior: Weights, spread: float) -> Weights:
    """Logistic regression in which each weight is expected within about `spread` of the prior's.

    scikit-learn can only shrink towards zero. So the prior enters as made-up pairs, two for each feature, whose
    answers are in the proportion that the prior predicts. A feature that no example has keeps the prior's weight.
    """
    made_up = _MADE_UP_VALUE * np.eye(len(prior))
    predicted = _probability(made_up @ np.array(list(prior.values())))
    count = 1 / ((_MADE_UP_VALUE * spread) ** 2 * predicted * (1 - predicted))
    model = LogisticRegression(C=np.inf, fit_intercept=False, solver="newton-cholesky", tol=1e-10).fit(
        np.vstack([_table(examples, prior), made_up, made_up]),
        [*(example.is_same for example in examples), *[True] * len(prior), *[False] * len(prior)],
        sample_weight=[
            *(example.share for example in examples),
            *count * predicted,
            *count * (1 - predicted),
        ],
    )
    # Adding zero turns -0.0 into 0.0.
    return {
        feature: round(float(weight), 2) + 0 for feature, weight in zip(prior, model.coef_[0], strict=True)
    }


def scores(examples: Sequence[Example], weights: Weights) -> NDArray[np.float64]:
    return _probability(_table(examples, weights) @ np.array(list(weights.values())))


def _table(examples: Sequence[Example], weights: Weights) -> NDArray[np.float64]:
    rows = [[example.values.get(feature, 0) for feature in weights] for example in examples]
    return np.array(rows, dtype=np.float64).reshape(len(examples), len(weights))


def _probability(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))
