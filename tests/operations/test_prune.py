"""`prune` frees space, and changes neither the ledger nor any decision."""

import os
import time
from types import SimpleNamespace

import pytest

from osmleads.dbt.rules import target_folder
from osmleads.upkeep.retention import DAY, unused_rule_copies
from osmleads_core.sidecar.locks import region_lock
from tests.operations.story import NEIGHBOURS, digest


@pytest.fixture(scope="module", autouse=True)
def own_cache(story, tmp_path_factory):
    """Pruning must not reach the real cache, so this one borrows the rules as a link."""
    rules, cache = story.town.workspace.rules.folder, tmp_path_factory.mktemp("cache")
    (cache / "rules").mkdir()
    (cache / "rules" / rules.name).symlink_to(rules)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OSMLEADS_CACHE_DIR", str(cache))
        yield cache


@pytest.fixture(scope="module")
def pruned(story, copies):
    town = copies(story.town)
    town.build()
    town.sql(
        """
        with marked as (
            update raw.osm_span set surroundings_hash = md5(to_char(first_seen_at, 'Mon'))::uuid
            where osm_id = 1
            returning surroundings_hash, jsonb_build_object('of', to_char(first_seen_at, 'Mon'))
        )
        insert into raw.osm_surroundings select * from marked
        """
    )
    ledger, before = digest(town, "ledger"), versions(town)
    dry_run = town.must("prune", "--keep-months", 0, "--drop-builds", "--dry-run")
    assert versions(town) == before
    result = town.must("prune", "--keep-months", 0, "--drop-builds")
    return SimpleNamespace(
        town=town, ledger=ledger, gone=before - versions(town), dry_run=dry_run, result=result
    )


def versions(town):
    rows = town.sql("select osm_type, osm_id, first_seen_at from raw.osm_object")
    return {(f"{row['osm_type'][0]}{row['osm_id']}", f"{row['first_seen_at']:%b}") for row in rows}


def age(path, days):
    os.utime(path, (time.time() - days * DAY,) * 2)
    return path


def test_only_superseded_versions_go(pruned):
    assert pruned.gone == {("n1", "Jan"), ("n1", "Feb"), ("w5", "Feb")}
    assert (pruned.result["object_versions"], pruned.result["builds"]) == (3, ["town"])
    assert pruned.dry_run == pruned.result | {"dry_run": True}
    assert digest(pruned.town, "ledger") | {"osm_tags": None} == pruned.ledger | {"osm_tags": None}


def test_the_tags_of_those_versions_go_unless_a_baseline_has_them(story, pruned):
    def held(town):
        return [row["tags"] for row in town.sql("select tags from ledger.osm_tags")]

    baselines = "select * from ledger.noco_source_baseline order by id"

    assert len(held(pruned.town)) < len(held(story.town))
    assert pruned.town.sql(baselines) == story.town.sql(baselines)
    assert pruned.town.sql("select from raw.osm_object where tags is null") == []


def test_the_surroundings_of_those_versions_go(pruned):
    assert pruned.town.sql("select surroundings from raw.osm_surroundings") == [
        {"surroundings": {"of": "May"}}
    ]


def test_the_last_version_as_a_business_and_the_survivors_of_a_crowd_stay(pruned):
    assert {("w5", "Jan"), *((name, "Jan") for name in NEIGHBOURS)} <= versions(pruned.town)


def test_explain_still_knows_when_an_object_was_first_seen(pruned):
    first = pruned.town.must("explain", "n1")["timeline"][0]

    assert (first["at"][:10], "first seen" in first["text"]) == ("2026-01-01", True)


def test_presence_and_the_next_plan_are_the_same(story, pruned):
    after = pruned.town.plan(report_only=True)

    assert after.presence == story.june.presence
    assert after.presence["n100"]["source_presence_state"] == "stale_confirmed"
    assert after.summary["report_hash"] == story.june.summary["report_hash"]


def test_months_are_counted_back_from_the_newest_data(story):
    def would_remove(months):
        return story.town.must("prune", "--keep-months", months, "--dry-run")["object_versions"]

    assert [would_remove(months) for months in (3, 4, 5)] == [3, 1, 0]


def test_versions_stay_while_a_change_to_their_lead_is_not_planned(story, copies):
    town = copies(story.town)
    town.sql(
        "insert into ledger.lead_change (noco_table_id, noco_record_id, origin) values ('', %s, 'snapshot')",
        [story.leads.refreshed],
    )

    town.must("prune", "--keep-months", 0)

    assert versions(story.town) - versions(town) == {("w5", "Feb")}


def test_old_downloads_go_and_other_files_stay(story, copies):
    town = copies(story.town)
    folder = town.workspace.settings.geofabrik.cache_dir / "town"
    folder.mkdir(parents=True)
    days = {
        "a-0123456789ab.osm.pbf": 100,
        f"{'0' * 32}.part": 100,
        "b-0123456789ab.osm.pbf": 80,
        "own.osm.pbf": 100,
    }
    for name in days:
        (folder / name).write_bytes(b"12345")
        age(folder / name, days[name])

    result = town.must("prune")

    assert (result["downloads"], result["download_bytes"]) == (2, 10)
    assert {path.name for path in folder.iterdir()} == {"b-0123456789ab.osm.pbf", "own.osm.pbf"}


def test_a_busy_region_is_left_alone(story, copies):
    town = copies(story.town)
    with town.workspace.connect() as connection, region_lock(connection, "town"):
        ran = town.run("prune", "--keep-months", 0, "--drop-builds", "--json")

    assert (ran.exit_code, ran.json["busy_regions"], ran.json["builds"]) == (1, ["town"], [])
    assert versions(town) == versions(story.town)


def test_only_copies_of_the_rules_that_nobody_has_read_for_a_month_go(story, copies, own_cache):
    def copy(name, last_read):
        folder = own_cache / "rules" / name
        folder.mkdir()
        target_folder(folder).mkdir()
        (folder / "rules.hash").touch()
        age(folder / "rules.hash", last_read)
        return age(folder, 90)

    unused, recent = copy("a" * 16, last_read=31), copy("b" * 16, last_read=29)
    assert unused_rule_copies(story.town.workspace) == [unused]

    assert copies(story.town).must("prune")["rule_copies"] == 1

    left = {path.with_suffix("") for path in (own_cache / "rules").iterdir()}
    assert left == {recent, story.town.workspace.rules.folder}
