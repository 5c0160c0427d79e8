"""A short run of `python -m benchmarks.decisions`."""

from benchmarks.decisions.history import explore
from benchmarks.decisions.world import world_in

MUST_REACH = [
    *(f"written: {kind}" for kind in ("create", "refresh", "closure", "delete")),
    *(f"written by: {how}" for how in ("named", "kind", "sample", "standing approval")),
    *(f"written on: {answer}" for answer in ("reused_id, accept", "reused_id, replaced", "remap, reject")),
    *(f"taken back: {kind}" for kind in ("reused_id", "remap", "duplicate", "match", "tombstone")),
    *(f"approved, then its answer withdrawn: reused_id, {kind}" for kind in ("refresh", "closure", "create")),
    *(f"approved, then its answer withdrawn: remap, {kind}" for kind in ("refresh", "delete", "create")),
    *(f"not taken back, as it is written: {what}" for what in ("action", "candidate")),
    "taken back: a decision",
    "taken back: a sample's rest",
    "taken back: to a colleague's word",
    "changed: an answer",
    "redrawn after a rejection",
    "slips",
    "approve, exit 3",
]


def test_in_random_histories_only_what_people_still_stand_by_is_written(sandbox, postgres, tmp_path):
    with world_in(sandbox, postgres, tmp_path) as world:
        tally = explore(world, seed=1, histories=8, steps=25, builds=3)

    assert [situation for situation in MUST_REACH if not tally[situation]] == [], tally
