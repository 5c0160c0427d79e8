"""`region add` writes settings and loads no extract; `run` starts only what the disk can hold."""

import shutil
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from osmleads.demo.extracts import write_extract
from osmleads.regions.census import Leads
from osmleads.regions.disks import Disks
from osmleads.regions.forecast import Forecast
from tests.support._serving import serving
from tests.support.geofabrik import Geofabrik
from tests.support.town import BOX

COUNTRIES = {
    "europe/monaco": "MC",
    "europe/malta": "MT",
    "europe/andorra": "AD",
    "asia/malaysia-singapore-brunei": "MY",
}
NOTE = "# Société's own note\n"


@pytest.fixture(scope="module")
def world(story_town, replaying_programs):
    town = story_town
    town.scraped_lead(town.add("n1", name="Blue Door"), scraped_at="2024-03-01")
    town.lead(source="OSM", country="Singapore")
    town.lead(source="OSM", country="Peru", scraped_at="2025-03-01")
    town.lead(source="gmaps", country="Malta")
    with serving(Geofabrik()) as server:
        for continent in ("europe", "asia"):
            server.list_region(continent)
        for path, code in COUNTRIES.items():
            server.list_region(path, parent=path.partition("/")[0], countries=[code])
            server.files[f"/{path}-latest.osm.pbf"] = b"x" * 1000
        for day, name in {"2024-01-01": "240101", "2025-01-01": "250101", "2026-02-01": "latest"}.items():
            extract = write_extract(town.folder / "monaco.osm.pbf", town.objects.values(), day, BOX)
            server.publish("europe/monaco", extract, day=name)
        town.configure(geofabrik={"base_url": server.url, "retries": 0}, regions=None)
        yield SimpleNamespace(town=town, server=server)


@pytest.fixture
def town(world):
    world.town.configure()
    world.server.requests.clear()
    return world.town


def downloads(world):
    return [path for path, _ in world.server.requests if path.endswith(".pbf")]


def free_space(monkeypatch, size):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=size))


def test_without_an_id_it_proposes_the_countries_of_the_osm_leads(town, world):
    before = town.config.read_bytes()

    said = town.run("region", "add", "--profile", "luxeillum").stdout

    assert "osmleads region add monaco malaysia-singapore-brunei --profile luxeillum" in said
    assert "1 OSM lead in PE" in said and "2024 to 2025" in said
    assert (town.config.read_bytes(), downloads(world)) == (before, [])


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")])
def test_a_continent_is_added_beside_what_the_settings_have(town, world, encoding, line_end):
    own = '[regions.riviera]\ngeofabrik = "monaco"\nprofiles = ["saas_redesign"]\n'
    town.config.write_text(NOTE + town.config.read_text() + own, encoding=encoding, newline=line_end)
    town.config.chmod(0o640)

    added = town.must("region", "add", "Europe", "malta")

    text = town.config.read_text(encoding="utf-8")
    assert text.startswith(NOTE) and town.config.stat().st_mode & 0o777 == 0o640
    assert tomllib.loads(text)["regions"] == {
        name: {"geofabrik": path, "profiles": ["saas_redesign"]}
        for name, path in {"riviera": "monaco", "malta": "europe/malta", "andorra": "europe/andorra"}.items()
    }
    assert (added["present"], added["download_bytes"], downloads(world)) == (["riviera"], 2000, [])


def test_a_name_that_is_taken_and_a_part_of_a_new_region_are_told_apart(town):
    own = {"malta": "europe/andorra/malta", "town": "europe/monaco"}
    town.config.write_text(
        town.config.read_text()
        + "".join(
            f'[regions.{name}]\ngeofabrik = "{path}"\nprofiles = ["luxeillum"]\n'
            for name, path in own.items()
        )
    )

    added = town.must("region", "add", "europe")

    assert (list(added["regions"]), added["present"]) == (["europe-malta", "andorra"], ["town"])
    assert added["overlaps"] == [["europe/andorra/malta", "europe/andorra"]]
    # The lead in Peru, which the index does not name, may lie anywhere.
    assert added["regions"]["andorra"]["oldest_year"] == 2025


def test_settings_that_cannot_be_extended_are_left_as_they_are(town):
    town.config.write_text(before := 'regions.own.profiles = ["luxeillum"]\n' + town.config.read_text())

    ran = town.run("region", "add", "malta")

    assert (ran.exit_code, town.config.read_text()) == (1, before)
    assert 'by hand:\n[regions.malta]\ngeofabrik = "europe/malta"' in ran.stderr


def test_a_wrong_call_names_its_remedy_and_writes_nothing(town):
    before = town.config.read_bytes()
    for arguments, remedy in [
        (["malta"], "--profile: luxeillum"),
        (["malta", "--profile", "luxe"], "luxeillum"),
        (["malta", "monako", "--profile", "luxeillum"], 'perhaps "monaco"'),
        (["malta", "europe/atlantis", "--profile", "luxeillum"], "has no extract europe/atlantis"),
    ]:
        ran = town.run("region", "add", *arguments)

        assert (ran.exit_code, town.config.read_bytes()) == (2, before) and remedy in ran.stderr


def test_a_region_that_would_fill_the_disk_is_not_started(town, world, monkeypatch):
    free_space(monkeypatch, 100_000)

    assert "cannot see the sidecar's disk" in town.run("region", "add").stdout
    monkeypatch.setenv("OSMLEADS_SIDECAR_DISK", str(town.folder))
    assert "`run` will refuse" in town.run("region", "add", "monaco", "--profile", "luxeillum").stdout
    ran = town.run("run", "--all")

    assert ran.exit_code == 3 and "which has 0.1 MB free. Nothing was loaded" in ran.stdout
    assert downloads(world) == []
    assert "did not count. It needs about" in town.run("status").stdout


def test_regions_that_fit_only_one_at_a_time_take_turns(town, monkeypatch):
    free_space(monkeypatch, 200)
    disks, forecast = Disks(town.workspace), Forecast([], Leads(), 0, 0, 100, 0, 0, 0)
    has_started = threading.Event()

    def second():
        with disks.room_for("second", forecast):
            has_started.set()

    with ThreadPoolExecutor(1) as pool:
        with disks.room_for("first", forecast):
            waiting = pool.submit(second)
            assert not has_started.wait(0.2)
        waiting.result()


def test_todays_extract_waits_for_an_old_one_that_failed(town, world):
    town.must("region", "add", "monaco", "--profile", "luxeillum")
    world.server.misbehave("/europe/monaco-250101.osm.pbf", 503)

    failed, resumed = town.run("run", "monaco"), town.run("run", "monaco", "--report-only")

    assert failed.exit_code == 1 and "the extract of 2025-01-01" in failed.stdout
    assert [path.split("-")[-1][:6] for path in downloads(world)] == ["240101", "250101", "250101", "latest"]
    assert resumed.exit_code == 0 and "Kept current   1 of 1 OSM lead (100%)" in resumed.stdout
