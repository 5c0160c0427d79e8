"""One region: when an absence counts, and when it has lasted long enough."""

from datetime import UTC, datetime


def test_the_ledger_records_when_and_where_an_object_was_seen_and_missed(atlas):
    seen = atlas.load("2025-01-01", atlas.cafe("n1"), atlas.cafe("n2"))
    lacking = atlas.load("2025-12-01", atlas.cafe("n2"))

    atlas.plan()

    assert atlas.standing("n1") == ("missing", 1, "too_few_snapshots")
    assert atlas.standing("n2") == ("present", 0)
    assert atlas.presence("n2")["extract_metadata_json"] == {}
    assert atlas.presence("n1") | {"extract_metadata_json": None} == {
        "region_id": "west",
        "osm_type": "node",
        "osm_id": 1,
        "source_presence_state": "missing",
        "first_seen_at": datetime(2025, 1, 1, tzinfo=UTC),
        "last_seen_at": datetime(2025, 1, 1, tzinfo=UTC),
        "first_missing_at": datetime(2025, 12, 1, tzinfo=UTC),
        "consecutive_missing_snapshots": 1,
        "last_seen_snapshot_id": seen.snapshot_id,
        "first_missing_snapshot_id": lacking.snapshot_id,
        "latest_snapshot_id": lacking.snapshot_id,
        "extract_metadata_json": None,
        "completeness_status": "complete",
    }


def test_the_settings_raise_the_count_and_the_wait(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"))
    atlas.load("2025-02-01")
    atlas.load("2025-04-01")
    atlas.configure(more="[safety]\nmin_missing_snapshots = 3\nmin_missing_days = 91")

    atlas.plan()

    assert atlas.standing("n1") == ("missing", 2, "too_few_snapshots", "too_recent")


def test_a_failed_partial_or_uncertain_snapshot_does_not_increment_missing_counters(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"), atlas.cafe("n2"))
    atlas.load("2025-02-01", atlas.cafe("n2"))
    atlas.load_broken()
    atlas.load("2025-04-01", filler=500)
    atlas.sql(
        "insert into ledger.source_snapshot (id, region_id, source_url, downloaded_at, "
        "completeness_status, extract_metadata_json, data_time, watch_seq) "
        "values ('killed', 'west', 'file:', now(), 'unknown', '{}', '2025-05-01', 99)"
    )

    atlas.plan()
    assert atlas.standing("n1") == ("missing", 1, "too_few_snapshots", "too_recent")
    assert atlas.standing("n2") == ("present", 0)

    atlas.load("2025-06-01", atlas.cafe("n2"))
    atlas.plan()
    assert atlas.standing("n1") == ("stale_confirmed", 2)


def test_a_partial_snapshot_counts_once_a_person_accepts_it(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"))
    atlas.load("2025-02-01")
    shrunken = atlas.load("2025-04-01", filler=500)

    atlas.run("accept-snapshot", shrunken.snapshot_id, "--by", "tester")
    atlas.plan()

    assert atlas.standing("n1") == ("stale_confirmed", 2)


def test_the_same_or_an_older_file_advances_no_count(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"))
    atlas.load("2025-06-01")
    atlas.load("2025-06-01")
    atlas.load("2025-03-01")

    atlas.plan()

    assert atlas.standing("n1") == ("missing", 1, "too_few_snapshots")


def test_an_object_that_returns_is_present_with_its_count_cleared(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"))
    atlas.load("2025-02-01")
    atlas.load("2025-04-01")
    atlas.plan()
    assert atlas.standing("n1") == ("stale_confirmed", 2)

    atlas.load("2025-05-01", atlas.cafe("n1"))
    atlas.plan()
    assert atlas.standing("n1") == ("present", 0)
    assert atlas.presence("n1")["first_missing_at"] is None

    atlas.load("2025-08-01")
    atlas.plan()
    assert atlas.standing("n1") == ("missing", 1, "too_few_snapshots")


def test_an_id_that_no_snapshot_looked_for_is_not_missing(atlas):
    atlas.watch("n1")
    atlas.load("2025-04-01")
    atlas.load("2025-05-01")
    atlas.load("2025-01-01", atlas.cafe("n1"), atlas.cafe("n2"))

    atlas.plan()
    assert atlas.standing("n1") == ("stale_confirmed", 2)
    assert atlas.standing("n2") == ("present", 0, "not_looked_for")
    assert atlas.presence("n2")["completeness_status"] == "unknown"
    assert atlas.built("wanted_objects", "n2") is None

    atlas.load("2025-06-01")
    atlas.plan()
    assert atlas.standing("n2") == ("missing", 1, "too_few_snapshots")


def test_an_id_never_seen_has_no_presence_and_never_becomes_stale(atlas):
    atlas.watch("n1")
    for day in ("2025-01-01", "2025-03-01", "2025-06-01"):
        atlas.load(day, atlas.cafe("w1"))

    atlas.plan()

    assert atlas.sql("select osm_type from ledger.osm_source_presence") == [{"osm_type": "way"}]


def test_a_sighting_in_an_uncounted_snapshot_holds_until_counts_and_wait_have_passed_again(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"))
    atlas.load("2025-02-01")
    atlas.load("2025-04-01")
    atlas.load("2025-04-10", atlas.cafe("n1"), filler=500)
    atlas.load("2025-07-01")

    atlas.plan()
    assert atlas.standing("n1") == ("missing", 3, "seen_in_uncounted_snapshot")

    atlas.load("2025-08-01")
    atlas.plan()
    assert atlas.standing("n1") == ("stale_confirmed", 4)


def test_the_wait_also_runs_from_a_partial_snapshot_that_held_a_live_object(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"))
    atlas.load("2025-02-25", atlas.cafe("n1"), filler=500)
    atlas.load("2025-03-01")
    atlas.load("2025-03-26")

    atlas.plan()

    assert atlas.standing("n1") == ("missing", 2, "seen_in_uncounted_snapshot")


def test_a_planet_deletion_never_shortens_the_wait(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"), atlas.cafe("n2"))
    atlas.delete_in_planet("2025-01-10", "n1", "n2")

    atlas.plan()
    assert atlas.standing("n1") == ("deleted_in_osm", 0, "too_few_snapshots", "too_recent")
    assert atlas.built("wanted_objects", "n1") is None

    atlas.load("2025-02-01", atlas.cafe("n2"))
    atlas.load("2025-03-01", atlas.cafe("n2"))
    atlas.plan()
    assert atlas.standing("n1") == ("deleted_in_osm", 2, "too_recent")
    assert atlas.standing("n2") == ("present", 0)

    atlas.load("2025-03-02", atlas.cafe("n2"))
    atlas.plan()
    assert atlas.standing("n1") == ("stale_confirmed", 2)


def test_pruning_old_spans_keeps_the_first_sighting(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"))
    atlas.load("2025-02-01", atlas.cafe("n1", name="Renamed"))
    atlas.plan()

    atlas.sql("delete from raw.osm_span where last_seen_at is not null")
    atlas.plan()

    assert atlas.presence("n1")["first_seen_at"] == datetime(2025, 1, 1, tzinfo=UTC)
