"""Downloads, from a loopback server."""

import pytest

from osmleads.demo.extracts import write_poly

pytestmark = pytest.mark.quick

MONACO = "europe/monaco"


@pytest.fixture
def latest(desk, geofabrik):
    """Publishes January's extract, and gives its path on the server."""
    desk.configure(geofabrik.url)
    geofabrik.list_region(MONACO, parent="europe", countries=["MC"])
    poly = write_poly(desk.folder / "monaco.poly", [[(7.40, 43.72), (7.45, 43.72), (7.45, 43.76)]])
    return geofabrik.publish(MONACO, desk.extract("2026-01-01", desk.cafe("n1")), poly)


def download(desk, *options):
    return desk.run("load", "osm", "monaco", *options)


def cached(desk):
    return sorted(path.name for path in (desk.folder / ".osmleads/extracts/monaco").iterdir())


def test_a_download_brings_the_extract_and_its_polygon_once(desk, geofabrik, latest):
    assert download(desk).data["outcome"] == "new"
    assert download(desk).data["outcome"] == "same"

    assert set(desk.live()) == {"n1"}
    assert desk.last_attempt()["source_url"] == geofabrik.url + latest
    assert desk.sql("select origin from ledger.snapshot_boundary") == [("polygon",)]
    assert geofabrik.ranges_asked(latest) == [0]


@pytest.mark.parametrize(
    ("setting", "path", "countries"),
    [
        ("monaco", MONACO, ["MC"]),
        (MONACO, MONACO, ["MC"]),
        ("fontvieille", "europe/monaco/fontvieille", ["MC"]),
        ("us/ohio", "north-america/us/ohio", ["US"]),
    ],
)
def test_the_index_gives_the_path_and_the_countries(desk, geofabrik, latest, setting, path, countries):
    geofabrik.list_region("europe/monaco/fontvieille", parent="monaco")
    geofabrik.list_region("north-america/us/ohio", id="us/ohio", subdivisions=["US-OH"])
    geofabrik.publish(path, desk.extract("2026-01-01"))
    desk.configure(geofabrik.url, geofabrik=setting, countries=[])

    assert download(desk).exit_code == 0
    assert desk.last_attempt()["extract_metadata_json"]["countries"] == countries

    desk.month("2026-02-01")
    assert desk.last_attempt()["extract_metadata_json"]["countries"] == countries


def test_a_misspelt_region_is_a_wrong_call(desk, geofabrik, latest):
    desk.configure(geofabrik.url, geofabrik="monako")

    reply = download(desk)

    assert reply.exit_code == 2
    assert 'perhaps "monaco"' in reply.said
    assert desk.last_attempt() is None


def test_a_base_url_that_is_no_address_is_a_wrong_call(desk):
    desk.configure("http://127.0.0.1:port")

    assert download(desk).exit_code == 2


def test_a_wrong_checksum_changes_no_count(desk, geofabrik, latest):
    download(desk)
    before, files = desk.evidence(), cached(desk)
    geofabrik.publish(MONACO, desk.extract("2026-02-01"))
    geofabrik.files[f"{latest}.md5"] = b"0" * 32

    reply = download(desk)

    assert reply.exit_code == 1
    assert "does not match its checksum" in desk.last_attempt()["failure_reason"]
    assert "load again" in reply.said
    assert geofabrik.ranges_asked(latest) == [0] * 4
    assert (desk.evidence(), cached(desk)) == (before, files)


def test_latest_may_change_between_the_checksum_and_the_file(desk, geofabrik, latest):
    geofabrik.misbehave(
        latest, lambda: geofabrik.publish(MONACO, desk.extract("2026-01-02", desk.cafe("n2")))
    )

    assert download(desk).exit_code == 0
    assert set(desk.live()) == {"n2"}
    assert geofabrik.ranges_asked(latest) == [0]


def test_a_latest_that_lags_behind_its_checksum_is_fetched_again(desk, geofabrik, latest):
    lagging, newer = geofabrik.files[latest], desk.extract("2026-01-02", desk.cafe("n2"))
    geofabrik.publish(MONACO, newer)
    geofabrik.files[latest] = lagging
    geofabrik.misbehave(latest, None, lambda: geofabrik.publish(MONACO, newer))

    assert download(desk).exit_code == 0
    assert set(desk.live()) == {"n2"}


def test_only_a_dated_extract_may_lack_a_checksum(desk, geofabrik, latest):
    dated = geofabrik.publish(MONACO, desk.extract("2015-01-01", desk.cafe("n6")), day="150101")
    whole = geofabrik.files[dated]
    del geofabrik.files[f"{dated}.md5"], geofabrik.files[f"{latest}.md5"]
    geofabrik.files[dated] = whole[:-20]

    assert f"{latest}.md5" in download(desk).said
    assert "cut short" in download(desk, "--date", "2015-01-01").said

    geofabrik.files[dated] = whole
    geofabrik.misbehave(dated, "cut")

    assert download(desk, "--date", "2015-01-01").exit_code == 0
    assert set(desk.live()) == {"n6"}


def test_halves_of_two_versions_are_never_joined(desk, geofabrik, latest):
    newer = desk.extract("2026-01-02", desk.cafe("n2"))
    geofabrik.misbehave(latest, "cut", lambda: geofabrik.publish(MONACO, newer))

    assert download(desk).exit_code == 0
    assert set(desk.live()) == {"n2"}


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_download_goes_on_after_a_redirect_a_busy_server_and_a_cut(desk, geofabrik, latest, takes_ranges):
    geofabrik.takes_ranges = takes_ranges
    geofabrik.files["/moved"] = geofabrik.files[latest]
    geofabrik.redirects[latest] = "/moved"
    geofabrik.misbehave("/moved", 503, "cut")

    assert download(desk).exit_code == 0
    assert geofabrik.ranges_asked("/moved") == [0, 0, len(geofabrik.files[latest]) // 2]


def test_the_next_load_resumes_a_download_that_was_given_up(desk, geofabrik, latest):
    geofabrik.misbehave(latest, "cut", 503, 503, 503)

    assert "HTTP 503" in download(desk).said
    assert desk.last_attempt()["completeness_status"] == "failed"

    assert download(desk).exit_code == 0
    assert geofabrik.ranges_asked(latest)[-1] == len(geofabrik.files[latest]) // 2


def test_a_date_chooses_the_dated_extract(desk, geofabrik, latest):
    geofabrik.publish(MONACO, desk.extract("2025-06-01", desk.cafe("n6")), day="250601")

    assert "first-of-month" in download(desk, "--date", "2025-06-17").said
    assert download(desk, "--date", "2025-06-01").exit_code == 0
    assert set(desk.live()) == {"n6"}


def test_the_cache_prunes_its_own_files_only(desk, geofabrik, latest):
    download(desk)
    [oldest] = cached(desk)
    (desk.folder / ".osmleads/extracts/monaco/mine.osm.pbf").touch()

    for day in ("2026-02-01", "2026-03-01"):
        geofabrik.publish(MONACO, desk.extract(day, desk.cafe("n1")))
        download(desk)

    assert len(cached(desk)) == 3
    assert "mine.osm.pbf" in cached(desk)
    assert oldest not in cached(desk)


@pytest.mark.parametrize("name", ["/index-v1.json", f"/{MONACO}.poly", f"/{MONACO}-latest.osm.pbf.md5"])
def test_an_error_page_in_place_of_a_small_file_fails_the_attempt(desk, geofabrik, latest, name):
    desk.configure(geofabrik.url, countries=[])
    geofabrik.files[name] = b"<html>\n<body>Sorry</body>\n</html>"

    assert download(desk).exit_code == 1
    assert name in desk.last_attempt()["failure_reason"]
    assert desk.live() == {}


def test_a_mirrors_password_is_shown_and_stored_nowhere(desk, geofabrik, latest):
    desk.configure(geofabrik.url.replace("//", "//ada:hunter2@"))
    geofabrik.misbehave(latest, 403)

    reply = download(desk)

    assert "HTTP 403" in reply.said
    assert "hunter2" not in f"{reply} {desk.last_attempt()}"
