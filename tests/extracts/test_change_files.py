"""Only a planet change file proves a deletion."""

import gzip

import pytest

pytestmark = pytest.mark.quick


def change(action, kind, number, version=2, time="2026-01-15T10:00:00Z"):
    return f'<{action}><{kind} id="{number}" version="{version}" timestamp="{time}"/></{action}>'


def change_file(desk, *changes, name="123.osc.gz"):
    path = desk.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(f'<osmChange version="0.6">{"".join(changes)}</osmChange>'.encode()))
    return path


def deletions(desk):
    return desk.sql("select osm_type, osm_id, deleted_at::date::text from ledger.osm_deletion order by 1, 2")


def test_deletions_of_watched_ids_are_recorded_once(desk):
    desk.watch("n1", "w2", "n3", "n4")
    file = change_file(
        desk,
        change("delete", "node", 1),
        change("delete", "node", 2),
        change("delete", "way", 2),
        change("modify", "node", 3),
        change("modify", "node", 4, version=3),
        change("delete", "node", 4),
    )

    assert desk.run("load", "changes", file, "--planet").data["recorded"] == 2
    assert desk.run("load", "changes", file, "--planet").data["recorded"] == 0
    assert deletions(desk) == [("node", 1, "2026-01-15"), ("way", 2, "2026-01-15")]


def test_a_regional_change_file_is_refused(desk):
    desk.watch("n1")
    deleted, box = change("delete", "node", 1), '<bounds minlat="43" minlon="7" maxlat="44" maxlon="8"/>'
    mirrored = change_file(desk, deleted, name="monaco-updates/000/004/123.osc.gz")

    replies = [
        desk.run("load", "changes", change_file(desk, deleted)),
        desk.run("load", "changes", change_file(desk, box, deleted), "--planet"),
        desk.run("load", "changes", mirrored, "--planet"),
    ]

    assert [reply.exit_code for reply in replies] == [3, 3, 3]
    assert deletions(desk) == []


def test_an_extract_or_a_broken_change_file_records_nothing(desk):
    desk.watch("n1")
    cut = change_file(
        desk, *(change("delete", "node", number) for number in range(1, 5000)), name="cut.osc.gz"
    )
    cut.write_bytes(cut.read_bytes()[:-500])
    early = change_file(desk, change("delete", "node", 1, time="2099-01-01T00:00:00Z"))

    assert "no change file" in desk.run("load", "changes", desk.extract("2026-01-01"), "--planet").said
    assert "cut short" in desk.run("load", "changes", cut, "--planet").said
    assert "in the future" in desk.run("load", "changes", early, "--planet").said
    assert deletions(desk) == []
