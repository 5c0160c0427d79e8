"""A backup brings a whole sidecar back, and a restore overwrites nothing."""

import stat

import pytest

from osmleads_core.sidecar.locks import region_lock
from osmleads_core.sidecar.server import EmbeddedServer
from tests.operations.story import digest


@pytest.fixture(scope="module")
def backup(story, tmp_path_factory):
    file = tmp_path_factory.mktemp("backups") / "sidecar's backup.dump"
    assert story.town.must("sidecar", "backup", file)["plans"] == 3
    return file


def test_a_backup_is_private_and_replaces_no_file(story, backup):
    content = backup.read_bytes()

    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert story.town.run("sidecar", "backup", backup).exit_code == 3
    assert (list(backup.parent.iterdir()), backup.read_bytes()) == ([backup], content)


def test_a_restore_brings_back_every_row_and_its_guards(story, copies, backup):
    town = copies(story.town, empty=True)
    town.must("status")

    town.must("sidecar", "restore", backup)

    for schema in ("ledger", "raw"):
        assert digest(town, schema) == digest(story.town, schema)
    assert town.must("status") == story.town.must("status")
    assert town.sql("select nextval('ledger.plan_id_seq')") == [{"nextval": story.june.id + 1}]
    assert town.must("env")["OSMLEADS_DBT_USER"] == "osmleads_analyst"
    with pytest.raises(Exception, match="is history"):
        town.sql("delete from ledger.write_journal")


def test_a_sidecar_in_use_is_never_restored_over(story, copies, backup):
    town = copies(story.town)
    town.approve(story.june.id)
    before = digest(town, "ledger")

    ran = town.run("sidecar", "restore", backup)

    assert (ran.exit_code, "nothing was restored" in ran.stderr) == (3, True)
    assert digest(town, "ledger") == before


@pytest.mark.parametrize("kept_share", [0, 0.98])
def test_a_backup_that_was_cut_short_restores_nothing(story, copies, backup, kept_share):
    town, content = copies(story.town, empty=True), backup.read_bytes()
    (town.folder / "cut.dump").write_bytes(content[: int(len(content) * kept_share)])

    assert town.run("sidecar", "restore", town.folder / "cut.dump").exit_code == 1
    assert digest(town, "ledger") == {}
    assert town.run("sidecar", "backup", town.folder / "empty.dump").exit_code == 3


def test_an_external_sidecar_moves_into_an_embedded_one_which_stops_when_idle(story, copies, backup):
    town = copies(story.town, empty=True)
    assert town.run("sidecar", "stop").exit_code == 2
    town.configure(sidecar=None)
    server = EmbeddedServer(town.workspace.settings.sidecar.dir)
    try:
        assert town.must("sidecar", "restore", backup)["plans"] == 3
        assert town.must("env")["OSMLEADS_DBT_USER"] == "osmleads_analyst"
        with town.workspace.connect() as connection, region_lock(connection, "town"):
            assert town.run("sidecar", "stop").exit_code == 3

        assert [town.must("sidecar", "stop")["stopped"] for _ in range(2)] == [True, False]
        assert not server.is_running()
    finally:
        server.stop()
