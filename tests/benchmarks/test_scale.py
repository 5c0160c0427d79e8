"""The benchmark at a tiny size: its answers are checked here, its times never."""

import pytest

from benchmarks.scale import answers
from benchmarks.scale.bench import Bench
from benchmarks.scale.installation import Site
from osmleads_core.sidecar.errors import Failed


@pytest.fixture(scope="module")
def planned(sandbox, tmp_path_factory, replaying_programs):
    bench = Bench(sandbox, tmp_path_factory.mktemp("scale"), scale=0.002, is_served=False)
    site = Site("smoke", bench.world, bench.rules).create()
    bench.world.enrich()
    yield bench.planned(site, month=1)
    site.drop()
    bench.world.drop()


def test_the_loads_hold_what_was_generated(planned):
    answers.check_snapshot(planned.site)
    answers.check_objects(planned.site, month=1)


def test_the_world_gives_a_plan_every_kind_of_work(planned):
    summary = planned.summary

    assert summary["actions"]["create"] > 0 and summary["actions"]["refresh"] > 0
    assert {"rank_1", "rank_2", "rank_3", "rank_6"} <= set(summary["mappings"])
    assert summary["open_candidates"]["collision"] > 0 and summary["open_candidates"]["match"] > 0


def test_the_answers_of_another_month_do_not_pass(planned):
    with pytest.raises(Failed, match=r"new phone is not refreshed.*presence is wrong"):
        answers.check_plan(planned.site, month=12)
    with pytest.raises(Failed, match="lost, invented or wrong"):
        answers.check_objects(planned.site, month=12)
