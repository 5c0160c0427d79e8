"""Refits the score's weights to the candidates that people have decided."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import log_loss

from osmleads.config.workspace import Workspace
from osmleads.dbt.rules import shipped_project
from osmleads.profiles.catalog import seed_path
from osmleads.profiles.decisions import own_seed
from osmleads.scoring.weights import SEED, Example, Weights, fit, read_weights, scores, seed_with, values_of
from osmleads.terminal import counted
from osmleads_core.sidecar.connection import Row
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.statements import statement

LEAST_DECISIONS = 30
LEAST_OF_EACH_ANSWER = 5
FOLDS = 5
# How far a weight is expected to move from the shipped one. More decisions move it further.
SPREAD = 0.5
SHOWN_CHANGES = 8


def calibrate(workspace: Workspace, dry_run: bool = False) -> Row:
    with workspace.connect() as connection:
        rows = connection.execute(statement(__file__, "decided_pairs"), {}).fetchall()
    decisions = [Example(row["noco_record_id"], values_of(row["weights"]), row["is_same"]) for row in rows]
    accepted = sum(decision.is_same for decision in decisions)
    _require_enough(accepted, len(decisions) - accepted)

    shipped_seed = seed_path(workspace.settings.dbt_project or shipped_project(), SEED)
    shipped, current = read_weights(shipped_seed), _current_weights(workspace)
    fitted = fit(decisions, shipped, SPREAD)
    hold_score = workspace.settings.matching.hold_score
    figures = {
        "shipped": _figures(decisions, scores(decisions, shipped), hold_score),
        "current": _figures(decisions, scores(decisions, current), hold_score),
        "fitted": _figures(decisions, _held_out_scores(decisions, shipped), hold_score),
    }
    # Not against the current weights: an earlier run may have fitted those to these very decisions.
    improves = figures["fitted"]["log_loss"] < figures["shipped"]["log_loss"]
    written = _write(workspace, seed_with(shipped_seed, fitted)) if improves and not dry_run else None
    changes = [
        {"feature": feature, "before": current.get(feature, 0), "after": weight}
        for feature, weight in fitted.items()
        if weight != current.get(feature)
    ]
    return {
        "accepted": accepted,
        "rejected": len(decisions) - accepted,
        "hold_score": hold_score,
        "figures": figures,
        "improves": improves,
        "changes": sorted(changes, key=_size_of_change, reverse=True),
        "written": written and str(written),
    }


def _size_of_change(change: Row) -> float:
    return abs(float(change["after"] - change["before"]))


def _require_enough(accepted: int, rejected: int) -> None:
    if accepted + rejected < LEAST_DECISIONS or min(accepted, rejected) < LEAST_OF_EACH_ANSWER:
        raise Refused(
            f"The ledger has {accepted:,} accepted and {rejected:,} rejected candidates of ranks 7 and 8 with their "
            f"evidence. Calibrating needs {LEAST_DECISIONS}, and {LEAST_OF_EACH_ANSWER} of each answer. "
            "Nothing was written; decide more of them with `osmleads resolve`."
        )


def _current_weights(workspace: Workspace) -> Weights:
    try:
        return read_weights(seed_path(workspace.rules.folder, SEED))
    except ValueError as error:
        raise WrongCall(
            f"A weight in {own_seed(workspace, SEED)} is no number ({error}); mend or remove the file."
        ) from None


def _held_out_scores(decisions: Sequence[Example], shipped: Weights) -> NDArray[np.float64]:
    """Each decision's score under weights that were fitted without any decision on its lead."""
    folds = np.unique([decision.lead for decision in decisions], return_inverse=True)[1] % FOLDS
    held_out = np.zeros(len(decisions))
    for fold in range(FOLDS):
        others = [decision for decision, its in zip(decisions, folds, strict=True) if its != fold]
        held_out[folds == fold] = scores(decisions, fit(others, shipped, SPREAD))[folds == fold]
    return held_out


def _figures(decisions: Sequence[Example], scored: NDArray[np.float64], hold_score: float) -> Row:
    is_same = np.array([decision.is_same for decision in decisions])
    return {
        "log_loss": round(float(log_loss(is_same, scored)), 4),
        "accepted_below_hold_score": int((is_same & (scored < hold_score)).sum()),
        "rejected_from_hold_score": int((~is_same & (scored >= hold_score)).sum()),
    }


def _write(workspace: Workspace, text: str) -> Path:
    path = own_seed(workspace, SEED).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and (earlier := path.read_bytes()) != text.encode():
        path.with_name(f"{path.name}.before").write_bytes(earlier)
    draft = path.with_name(f".{path.name}")
    draft.write_bytes(text.encode())
    return draft.replace(path)


def describe_calibration(result: Row) -> str:
    figures, hold_score = result["figures"], result["hold_score"]
    shown = [name for name in figures if name != "current" or figures[name] != figures["shipped"]]
    lines = [
        f"{counted(result['accepted'] + result['rejected'], 'decision')}: {result['accepted']:,} accepted, "
        f"{result['rejected']:,} rejected. Each is scored by weights that were fitted without it; less is better.",
        "",
        f"{'':<36}" + "".join(f"{name:>10}" for name in shown),
    ]
    for key, title in (
        ("accepted_below_hold_score", f"Accepted, but scored under {hold_score:g}"),
        ("rejected_from_hold_score", f"Rejected, but scored from {hold_score:g}"),
        ("log_loss", "Error of the scores (log loss)"),
    ):
        lines.append(f"{title:<36}" + "".join(f"{figures[name][key]:>10,}" for name in shown))
    if "current" in shown:
        lines.append("The current weights may have seen these decisions, which flatters them.")
    if not result["improves"]:
        return "\n".join(
            [*lines, "", "The shipped weights fit these decisions as well, so nothing was written."]
        )
    lines += ["", "The weights that change most:" if result["changes"] else "No weight changes."]
    lines += [
        f"  {change['feature']:<24}{change['before']:>+6.2f} to {change['after']:+.2f}"
        for change in result["changes"][:SHOWN_CHANGES]
    ]
    if result["written"]:
        ending = (
            f"Wrote {result['written']}. Apply no earlier plan; plan again. Decided candidates stay decided."
        )
    else:
        ending = "Nothing was written; leave out --dry-run to use these weights."
    return "\n".join([*lines, "", ending])
