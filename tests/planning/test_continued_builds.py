"""A plan that works out only what changed equals a full build. OSMLEADS_TEST_SEED picks another history."""

import os
from collections import Counter
from contextlib import contextmanager

import pytest
from psycopg.conninfo import conninfo_to_dict

from osmleads.dbt import region_build, runner
from osmleads.planning import plan, planner
from tests.operations.story import copy_of, digest
from tests.planning.changing_town import ChangingTown

SCHEMA = "ops_r_town"
# Their sync times come from the clock. The report's hash covers them.
STAMPED = ("actions",)
WATCHED = {
    "chains": "select count(*) from {}.int_objects_chained",
    "namesakes": "select sum(namesakes) from {}.int_objects_named where name like '%sixteen'",
    "full blocks": "select count(*) from {}.int_object_blocks where members is null",
    "exact pairs": "select count(*) from {}.int_pairs_exact",
}


class CutOff(Exception):
    pass


@pytest.fixture
def builds(monkeypatch):
    """For each regional build, whether it continued the last one."""
    continued = []

    def build(workspace, select, variables):
        continued.append(variables["continues_last_build"])
        return runner.dbt_build(workspace, select, variables)

    monkeypatch.setattr(region_build, "dbt_build", build)
    return continued


@contextmanager
def twin_of(town, postgres, folder):
    name = conninfo_to_dict(town.sidecar_dsn)["dbname"]
    postgres._run(f"create database twin template {name}")
    yield copy_of(town, postgres.dsn("twin"), folder)
    postgres.drop_database("twin")


def cut_build_off(town):
    def half_a_build(workspace, select, variables):
        runner.dbt_build(workspace, ["+int_pairs_blocked,tag:regional"], variables)
        raise CutOff

    with pytest.MonkeyPatch.context() as patch, pytest.raises(CutOff):
        patch.setattr(region_build, "dbt_build", half_a_build)
        town.plan()


def cut_recording_off(town):
    def freeze(*arguments, **options):
        raise CutOff

    with pytest.MonkeyPatch.context() as patch, pytest.raises(CutOff):
        patch.setattr(planner, "freeze_plan", freeze)
        town.plan()


def crash_sidecar(town):
    """As PostgreSQL does when it recovers, but only to the region's tables."""
    tables = town.sql(
        "select oid::regclass::text as name from pg_class "
        f"where relnamespace = '{SCHEMA}'::regnamespace and relkind = 'r' and relpersistence = 'u'"
    )
    town.sql(f"truncate {', '.join(table['name'] for table in tables)}")


def differences(town, twin):
    ours, theirs = plan(town.workspace, "town"), plan(twin.workspace, "town", full=True)
    tables, full_tables = digest(town, SCHEMA), digest(twin, SCHEMA)
    # A list of what to work out again is empty in a full build.
    lists = [
        name
        for name in tables
        if name.endswith(("_to_block", "_to_compare", "_to_score", "_to_pair", "_about"))
    ]
    differing = [
        name for name in tables if name not in (*STAMPED, *lists) and tables[name] != full_tables[name]
    ]
    return differing + [key for key in ours if ours[key] != theirs[key]]


def test_over_random_months_a_continued_plan_equals_a_full_build(noco_town, postgres, tmp_path, builds):
    town = noco_town
    world = ChangingTown(town, os.environ.get("OSMLEADS_TEST_SEED", "1"))
    town.plan()
    events = (
        [world.pass_month] * 4 + [world.edit_leads, world.decide] * 2 + [world.load_neighbour, world.apply]
    )
    steps = [[event] for event in world.random.sample(events, len(events))]
    for crash, step in zip(
        (cut_build_off, cut_recording_off, crash_sidecar), world.random.sample(steps, 3), strict=True
    ):
        step.append(lambda crash=crash: crash(town))
    steps += [
        [world.apply, world.pass_month],
        [world.undo, world.take_back],
        [world.pass_month, world.edit_leads],
    ]
    seen = {name: set() for name in WATCHED}

    for number, step in enumerate(steps):
        for event in step:
            event()
        with twin_of(town, postgres, tmp_path) as twin:
            assert differences(town, twin) == [], f"step {number}: {[event.__name__ for event in step]}"
        for name, query in WATCHED.items():
            seen[name].add(str(town.sql(query.format(SCHEMA))))

    assert {name for name, values in seen.items() if len(values) > 1} == set(WATCHED)
    # In full: the twins, the first plan, and the plans after a build that was cut off and after the crash.
    assert Counter(builds)[False] == len(steps) + 3
    done = town.sql(
        "select distinct plan.kind from ledger.plan join ledger.action on plan_id = plan.id "
        "join ledger.write_journal on action_id = action.id and event = 'applied'"
    )
    assert {row["kind"] for row in done} == {"sync", "undo"}


def test_a_build_is_in_full_after_new_settings_or_a_cleanup_and_on_request(town, builds):
    town.scraped_lead(town.add("n1", name="Blue Door"))
    town.month("2026-01-01")
    town.plan(report_only=True)
    town.configure(matching={"hold_score": 0.5})
    town.plan()
    town.must("plan", "town", "--full")
    town.plan(cleanup_profile="luxeillum")
    town.plan()

    assert builds == [False, True, False, False, False, False]


def test_a_quiet_month_rewrites_nothing_and_readers_see_new_stamps(town):
    stays, goes = (town.scraped_lead(town.add(f"n{n}", name=name)) for n, name in ((1, "Azur"), (2, "Gone")))
    town.month("2026-01-01")
    versions = " union all ".join(
        f"select xmin::text from {table} where osm_id = 1"
        for table in ("ledger.stored_presence", "ledger.stored_mapping", f"{SCHEMA}.int_objects_resolved")
    )
    stamps = """
        select noco_record_id, last_confirmed_at, last_seen_at::date::text, last_seen_snapshot_id, latest_snapshot_id
        from ledger.noco_lead_mapping join ledger.osm_source_presence using (osm_type, osm_id)
    """
    written, before = town.sql(versions), {row.pop("noco_record_id"): row for row in town.sql(stamps)}
    town.remove("n2")
    town.load("2026-02-01")
    unplanned = {row.pop("noco_record_id"): row for row in town.sql(stamps)}

    town.plan()

    after = {row.pop("noco_record_id"): row for row in town.sql(stamps)}
    assert town.sql(versions) == written
    assert unplanned == before
    assert after[stays].pop("last_confirmed_at") > before[stays]["last_confirmed_at"]
    assert list(after[stays].values()) == ["2026-02-01", "town-2", "town-2"]
    assert after[goes] == before[goes] | {"latest_snapshot_id": "town-2"}


def test_leads_share_an_example_only_if_they_bear_the_same_marks(town):
    plain, alike, blocked, edited, commented, used = (
        town.scraped_lead(town.add(f"n{n}", name=f"Cafe {n}"), Blocked=n == 3) for n in range(1, 7)
    )
    town.table.update(edited, phone="+377 93 01 01 01")
    town.table.comment(commented)
    town.table.send_downstream(source_id=used)

    town.month("2026-01-01")

    examples = town.sql(f"select noco_record_id, example_id from {SCHEMA}.int_leads_patterned")
    assert dict(map(dict.values, examples)) == {alike: plain} | {
        lead: lead for lead in (plain, blocked, edited, commented, used)
    }
