"""Fits the shipped seed `score_weights` to all labelled places: `python -m scripts.fit_score`."""

from benchmarks.places.fitting import SHIPPED_SEED, examples_of, fit_weights
from benchmarks.places.planning import planned
from benchmarks.places.sets import SETS
from osmleads.scoring.weights import seed_with

if __name__ == "__main__":
    with planned(SETS) as sets:
        examples = [example for its in examples_of(sets).values() for example in its]
    SHIPPED_SEED.write_text(seed_with(SHIPPED_SEED, fit_weights(examples)), encoding="utf-8")
    print(f"Fitted {SHIPPED_SEED} to {len(examples):,} pairs.")
