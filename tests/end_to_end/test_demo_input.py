"""What the demo makes of its folder and its extracts, before it starts anything."""

import json

import pytest

from osmleads.cli import main
from osmleads.demo.extracts import OsmObject, write_extract
from osmleads.demo.folder import DemoFolder
from osmleads.demo.real_place import RealPlace

pytestmark = pytest.mark.quick

HERE, ELSEWHERE = (7.0, 43.0, 8.0, 44.0), (1.0, 42.0, 2.0, 43.0)


def extract(path, time="2025-01-01", box=HERE, tags=()):
    objects = [OsmObject(kind, n, tag, box[1], box[0]) for n, (kind, tag) in enumerate(tags, start=1)]
    return write_extract(path, objects, time, box, filler=10)


@pytest.fixture
def refusal(tmp_path, capsys, monkeypatch):
    """Runs a demo that must be refused and touch nothing. Gives its exit code and sentence."""
    monkeypatch.chdir(tmp_path)

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(*arguments):
        before = contents()
        exit_code = main(["demo", "--json", *map(str, arguments)])
        assert contents() == before
        return exit_code, json.loads(capsys.readouterr().out)["error"]

    return run


def test_extracts_are_taken_by_their_datas_time_and_each_date_once(shared_data):
    place = RealPlace(sorted((shared_data / "osm").glob("monaco-*"), reverse=True))

    years = [path.name[7:11] for path in place.extracts(shared_data)]
    assert years == ["2021", "2022", "2023", "2025", "2026"]


@pytest.mark.parametrize(("region", "country"), [("monaco", "MC"), ("andorra", "AD")])
def test_place_and_country_come_from_the_data(shared_data, tmp_path, region, country):
    renamed = tmp_path / "my file.bin"
    renamed.symlink_to(min((shared_data / "osm").glob(f"{region}-*")))

    place = RealPlace([renamed])

    assert (place.region, place.countries) == (region, [country])


def test_addresses_outweigh_a_neighbours_boundary(tmp_path):
    boundary = ("relation", {"ISO3166-2": "FR-06"})
    with_address = extract(tmp_path / "a.osm.pbf", tags=[boundary, ("way", {"addr:country": "it"})])
    without = extract(tmp_path / "b.osm.pbf", tags=[boundary])
    bare = extract(tmp_path / "2025.osm.pbf")

    assert [RealPlace([path]).countries for path in (with_address, without, bare)] == [["IT"], ["FR"], []]
    assert RealPlace([bare]).region == "place"


def test_a_file_that_is_no_extract_is_refused(refusal, tmp_path):
    (tmp_path / "leads.csv").write_text("name,phone\n")

    exit_code, sentence = refusal("--extract", extract(tmp_path / "a.osm.pbf"), "leads.csv")

    assert exit_code == 1
    assert sentence.startswith("leads.csv is no OpenStreetMap file; give")


def test_a_missing_extract_is_refused(refusal):
    assert refusal("--extract", "gone.pbf") == (
        2,
        "gone.pbf is no file that you can read; check the path after --extract.",
    )


def test_an_extract_without_a_time_is_refused(refusal, tmp_path):
    exit_code, sentence = refusal("--extract", extract(tmp_path / "a.osm.pbf", time=None))

    assert exit_code == 2
    assert "does not say when" in sentence


def test_extracts_of_two_places_are_refused(refusal, tmp_path):
    files = extract(tmp_path / "a.osm.pbf"), extract(tmp_path / "b.osm.pbf", "2025-03-01", ELSEWHERE)

    assert refusal("--extract", *files) == (
        2,
        "a.osm.pbf and b.osm.pbf show different places; give one place.",
    )


@pytest.mark.parametrize("name", ["osmleads.toml", "sandbox.json", "osmleads-demo.json"])
def test_a_folder_with_someones_settings_or_sandbox_is_refused(refusal, tmp_path, name):
    (tmp_path / name).write_text("mine")

    exit_code, sentence = refusal("--dir", tmp_path)

    assert exit_code == 2
    assert name in sentence


def test_a_finished_demo_of_other_data_stays(refusal, tmp_path):
    DemoFolder(tmp_path, "another place").mark({"rows": 1})
    (tmp_path / "sandbox.json").write_text("{}")

    exit_code, sentence = refusal("--dir", tmp_path)

    assert exit_code == 2
    assert "other data" in sentence


def test_a_demo_that_is_still_running_is_left_alone(refusal, tmp_path):
    with DemoFolder(tmp_path, "saltmere").claimed():
        exit_code, sentence = refusal("--dir", tmp_path)

    assert exit_code == 3
    assert "A demo is running" in sentence
