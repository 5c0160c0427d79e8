"""A short run of `python -m benchmarks.decisions`."""

from benchmarks.decisions import World, explore


def test_in_random_histories_only_approved_changes_are_written(sandbox, postgres, tmp_path):
    world = World(sandbox, postgres, tmp_path)

    tally = explore(world, seed=1, histories=4, steps=40, builds=0)
    tally += explore(world, seed=1, histories=2, steps=50, builds=1)

    assert all(tally[f"written: {kind}"] for kind in ("create", "refresh", "delete")), tally
    assert tally["approve, exit 3"] and tally["plan, exit 0"], tally
