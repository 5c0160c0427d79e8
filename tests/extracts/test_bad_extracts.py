"""A bad load leaves the evidence as it was, records why, and says what to do."""

import os
import random
import resource
import subprocess
import sys
import time

import osmium
import pytest

from osmleads.demo.extracts import write_poly
from osmleads_loader.osm.blocks import read_blob

pytestmark = pytest.mark.quick


def block_ends(path):
    with path.open("rb") as file:
        return [file.tell() for _ in iter(lambda: read_blob(file), None)]


def saved(desk, content):
    path = desk.folder / "saved.osm.pbf"
    path.write_bytes(content)
    return path


def command(desk, file):
    return [
        sys.executable,
        "-m",
        "osmleads",
        "--config",
        desk.config,
        "load",
        "osm",
        "monaco",
        "--file",
        file,
    ]


def has_lock(desk, condition):
    here = "database = (select oid from pg_database where datname = current_database())"
    return bool(desk.sql(f"select pid from pg_locks where {here} and {condition}"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("spoil", "status", "why"),
    [
        pytest.param(lambda pbf, ends: pbf[: ends[2] - 100], "failed", "cut short", id="cut inside a block"),
        pytest.param(
            lambda pbf, ends: pbf[: ends[2]], "partial", "has no ways", id="cut at a block boundary"
        ),
        pytest.param(
            lambda pbf, ends: pbf[: ends[-2]], "partial", "no relations", id="cut before the last block"
        ),
        pytest.param(lambda pbf, ends: pbf[: ends[0]], "failed", "no objects", id="cut after its header"),
        pytest.param(lambda pbf, ends: pbf[:-900] + bytes(900), "failed", "damaged", id="zeros at its end"),
        pytest.param(lambda pbf, ends: b"", "failed", "is empty", id="empty"),
        pytest.param(
            lambda pbf, ends: b"<!DOCTYPE html><h1>502</h1>", "failed", "HTML page", id="error page"
        ),
    ],
)
def test_a_broken_download_changes_no_count(desk, real, spoil, status, why):
    desk.load(real("monaco-2021-04-21"))
    before, whole = desk.evidence(), real("monaco-2022-07-19")

    reply = desk.load(saved(desk, spoil(whole.read_bytes(), block_ends(whole))))

    assert (reply.exit_code, desk.last_attempt()["completeness_status"]) == (1, status)
    assert why in desk.last_attempt()["failure_reason"]
    assert "download it again" in reply.said
    assert desk.evidence() == before


@pytest.mark.parametrize("monaco", ["monaco-2021-04-21", "monaco-2022-07-19"], ids=["newer", "older"])
def test_andorra_loaded_as_monaco_changes_no_count(desk, real, monaco):
    desk.load(real(monaco))
    before = desk.evidence()

    reply = desk.load(real("andorra-2021-06-22"))

    assert reply.exit_code == 1
    assert "another region's file" in desk.last_attempt()["failure_reason"]
    assert "load the extract of monaco" in reply.said
    assert desk.evidence() == before


def test_andorra_as_monacos_first_file_is_told_by_its_addresses(desk, real):
    assert "its addresses are in AD" in desk.load(real("andorra-2021-06-22")).said
    assert desk.load(real("andorra-2021-06-22"), region="andorra").exit_code == 0


def test_a_file_that_lies_outside_its_polygon_fails(desk):
    poly = write_poly(desk.folder / "andorra.poly", [[(1.4, 42.4), (1.8, 42.4), (1.8, 42.7)]])

    assert "another region's file" in desk.load(desk.extract("2026-01-01"), "--poly", poly).said


def test_a_neighbours_file_is_told_by_its_objects(desk):
    desk.month("2026-01-01", *(desk.cafe(f"n{number}") for number in range(1, 101)))

    reply = desk.month("2026-02-01", *(desk.cafe(f"n{number}") for number in range(97, 200)))

    assert "it holds 4 of the 100 objects known in monaco" in reply.said


def test_a_load_killed_half_way_changes_no_count(desk):
    desk.month("2026-01-01", desk.cafe("n1"))
    before, file = desk.evidence(), desk.extract("2026-02-01", desk.cafe("n2"))

    # The boundary is written after the objects, so the load stops with those changed but not committed.
    with desk.connection.transaction():
        desk.sql("lock ledger.snapshot_boundary")
        with subprocess.Popen(command(desk, file)) as load:
            try:
                wait_until(lambda: has_lock(desk, "not granted"))
            finally:
                load.kill()
    wait_until(lambda: not has_lock(desk, "locktype = 'advisory'"))

    assert desk.evidence() == before
    assert desk.load(file).exit_code == 0
    [(status, reason)] = desk.sql(
        "select completeness_status, failure_reason from ledger.source_snapshot where id = 'monaco-2'"
    )
    assert status == "failed"
    assert "load the file again" in reason


@pytest.mark.parametrize("suffix", [".osm.pbf", ".osm"], ids=["in Python", "in libosmium"])
def test_a_full_disk_under_the_temporary_files_changes_no_count(desk, suffix):
    chance = random.Random(1)
    large = [desk.cafe(f"n{number}", name=chance.randbytes(100).hex()) for number in range(1, 1000)]
    desk.month("2026-01-01", desk.cafe("n1"))
    before, file = desk.evidence(), desk.extract("2026-02-01", *large, suffix=suffix)

    load = subprocess.run(
        [*command(desk, file), "--as-of", "2026-02-01"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )

    assert load.returncode == 1
    assert "free some space" in load.stderr
    assert "disk is full" in desk.last_attempt()["failure_reason"]
    assert desk.evidence() == before
    assert not any((desk.folder / ".osmleads/extracts/monaco").iterdir())


def test_a_full_disk_under_the_sidecar_changes_no_count(desk):
    desk.month("2026-01-01", desk.cafe("n1"))
    before = desk.evidence()
    desk.sql(
        """
        create function no_room() returns trigger language plpgsql as
        'begin raise disk_full using message = ''could not extend file''; end';
        create trigger no_room before insert on raw.osm_watch execute function no_room()
        """
    )

    reply = desk.month("2026-02-01", desk.cafe("n2"))

    assert reply.exit_code == 1
    assert "free some space" in reply.said
    assert "disk is full" in desk.last_attempt()["failure_reason"]
    assert desk.evidence() == before


def test_a_zero_byte_in_a_name_fails_the_load_without_a_crash(desk):
    plain = desk.folder / "plain.pbf"
    with osmium.SimpleWriter(osmium.io.File(str(plain), "pbf,pbf_compression=none")) as writer:
        osmium.apply(desk.extract(None, desk.cafe("n1", name="Blue Door")), writer)
    file = saved(desk, plain.read_bytes().replace(b"Blue Door", b"Blue\x00Door"))

    load = subprocess.run([*command(desk, file), "--as-of", "2026-01-01"], capture_output=True, text=True)

    assert load.returncode == 1
    assert "is damaged" in desk.last_attempt()["failure_reason"]


def test_data_needs_a_time_that_has_come(desk):
    undated = desk.extract(None, desk.cafe("n1"))

    assert "--as-of" in desk.load(undated).said
    assert "in the future" in desk.load(undated, "--as-of", "2999-01-01").said
    assert desk.month("2999-01-01").exit_code == 3
    assert desk.evidence() == ([], [])
    assert (
        desk.load(undated, "--as-of", "2026-01-01T01:00+02:00").data["data_time"].startswith("2025-12-31T23")
    )


def test_the_headers_time_outranks_as_of(desk):
    reply = desk.load(desk.extract("2026-01-01"), "--as-of", "2026-05-01")

    assert reply.data["data_time"].startswith("2026-01-01")


def test_a_wrong_call_records_nothing(desk):
    file = desk.extract("2026-01-01")

    replies = [
        desk.load(desk.folder / "nowhere.osm.pbf"),
        desk.load(desk.folder),
        desk.load(file, region="atlantis"),
        desk.load(file, "--poly", desk.config),
        desk.load(file, "--as-of", "yesterday"),
        desk.load(file, "--date", "2026-01-01"),
        desk.run("load", "osm", "andorra"),
    ]

    assert [reply.exit_code for reply in replies] == [2] * len(replies)
    assert desk.last_attempt() is None
