import contextlib
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import psycopg
import pytest

from osmleads.cli import main
from osmleads_core.sidecar import account, processes, tuning
from osmleads_core.sidecar.errors import Failed, Refused
from osmleads_core.sidecar.server import ANALYST, EmbeddedServer, program
from tests.support.servers import THROWAWAY

pytestmark = pytest.mark.quick
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="Only root can act as another user.")
NOBODY = 65534
CHECKOUT = Path(__file__).parents[2]


def ask(dsn, query):
    with psycopg.connect(dsn, autocommit=True) as connection:
        cursor = connection.execute(query)
        return cursor.fetchone()[0] if cursor.description else None


def postmaster(server):
    return psutil.Process(int((server.data / "postmaster.pid").read_text().split()[0]))


def remove_ipc(server):
    """As RemoveIPC does, but only this server's files. It spares System V memory that a process has attached."""
    for process in (postmaster(server), *postmaster(server).children()):
        with contextlib.suppress(psutil.NoSuchProcess):
            for mapped in process.memory_maps():
                if mapped.path.startswith("/dev/shm/"):
                    Path(mapped.path).unlink(missing_ok=True)


@pytest.fixture
def server(tmp_path):
    server = EmbeddedServer(tmp_path / "sidecar", settings=THROWAWAY)
    yield server
    server.stop()


def test_data_lasts_in_a_long_oddly_named_private_folder_whose_rights_stay(tmp_path):
    private = tmp_path / 'Zoë\'s "leads", 100% $HOME'
    private.mkdir(mode=0o700)
    server = EmbeddedServer(private / ("long " * 30), settings=THROWAWAY)

    try:
        server.start()
        ask(server.dsn(), "create table kept as select 'café' as word")
        server.stop()
        assert not server.is_running()
        assert not server.socket_dir.exists()

        server.start()
        assert ask(server.dsn(), "select word from kept") == "café"
    finally:
        server.stop()
    assert stat.S_IMODE(private.stat().st_mode) == 0o700
    assert (server.dir / "data" / "base").is_dir()


def test_processes_that_start_it_at_once_share_one_server(server):
    script = (
        "import sys, psycopg; from osmleads_core.sidecar.server import EmbeddedServer;"
        "server = EmbeddedServer(sys.argv[1], settings={'fsync': 'off'}); server.start();"
        "print(psycopg.connect(server.dsn()).execute('select pg_postmaster_start_time()').fetchone())"
    )

    def start(_):
        return subprocess.check_output([sys.executable, "-c", script, server.dir], cwd=CHECKOUT)

    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(start, range(3)))) == 1


def test_it_comes_back_after_a_crash_and_spares_whoever_got_its_process_id(server):
    server.start()
    ask(server.dsn(), "create table kept as select 1 as one")
    crashed = postmaster(server)
    for process in (crashed, *crashed.children()):
        assert processes.end(process, (signal.SIGKILL, 10))
    pid_file = server.data / "postmaster.pid"

    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        pid_file.write_text(pid_file.read_text().replace(str(crashed.pid), str(bystander.pid), 1))
        assert not server.is_running()
        server.stop()
        server.start()
        assert bystander.poll() is None
        bystander.kill()
    assert ask(server.dsn(), "select one from kept") == 1


def test_it_comes_back_when_its_socket_was_swept_away(server):
    server.start()
    shutil.rmtree(server.socket_dir)

    server.start()

    assert ask(server.dsn(), "select 1") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has logind.")
def test_it_outlasts_what_logind_removes_when_its_user_logs_out(server):
    defaults = {"dynamic_shared_memory_type": "posix", "min_dynamic_shared_memory": 0}
    earlier = EmbeddedServer(server.dir, settings=THROWAWAY | defaults)
    earlier.start()
    remove_ipc(earlier)
    with pytest.raises(psycopg.OperationalError, match="could not open shared memory segment"):
        ask(earlier.dsn(), "select 1")
    earlier.stop()

    server.start()
    remove_ipc(server)

    with psycopg.connect(server.dsn()) as connection:
        connection.execute("set debug_parallel_query = on")
        plan = connection.execute("explain analyze select count(*) from pg_class").fetchall()
    assert "Workers Launched: 1" in str(plan)


def test_a_folder_deleted_and_made_again_gets_a_new_server(server):
    server.start()
    ask(server.dsn(), "create table old ()")
    orphan = postmaster(server)
    shutil.rmtree(server.dir)

    server.start()

    assert not processes.is_alive(orphan)
    assert ask(server.dsn(), "select to_regclass('old')") is None


def test_a_renamed_folder_keeps_its_server_and_leaves_its_old_name_free(server, tmp_path):
    server.start()
    ask(server.dsn(), "create table kept as select 1 as one")
    with psycopg.connect(server.dsn()) as at_work:
        at_work.execute("select pg_advisory_lock(1)")
        renamed = EmbeddedServer(server.dir.rename(tmp_path / "renamed"), settings=THROWAWAY)
        with pytest.raises(Refused, match="was moved while another osmleads is at work"):
            renamed.start()
        at_work.execute("select pg_advisory_unlock(1)")

    try:
        renamed.start()
        server.start()

        assert ask(renamed.dsn(), "select one from kept") == 1
        assert ask(server.dsn(), "select to_regclass('kept')") is None
    finally:
        renamed.stop()


def test_status_and_stop_work_after_the_working_folder_is_renamed(lead_table, tmp_path, capsys):
    def run(folder, *arguments):
        assert main(["--config", str(folder / "osmleads.toml"), *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    (first := tmp_path / "first").mkdir()
    (first / "osmleads.toml").write_text(lead_table.settings_toml(tmp_path) + '[sidecar]\ndir = "sidecar"\n')
    run(first, "status")

    second = first.rename(tmp_path / "second")
    run(second, "status")
    running = postmaster(EmbeddedServer(second / "sidecar"))

    third = second.rename(tmp_path / "third")
    assert run(third, "sidecar", "stop") == {"stopped": True}
    assert not processes.is_alive(running)


def test_a_copied_folder_has_no_claim_to_the_originals_server(server, tmp_path):
    server.start()
    copy = EmbeddedServer(tmp_path / "copy")
    copy.data.mkdir(parents=True)
    shutil.copy(server.data / "postmaster.pid", copy.data)

    copy.stop()

    assert (copy.is_running(), server.is_running()) == (False, True)


def test_a_bad_setting_is_named_and_nothing_keeps_running(tmp_path):
    server = EmbeddedServer(tmp_path, settings={**THROWAWAY, "work_mem": "plenty"})

    with pytest.raises(Failed, match=r"did not start.*server\.log"):
        server.start()

    assert "plenty" in server.log.read_text()
    assert not server.is_running()


def test_a_data_folder_that_is_no_cluster_is_left_alone(server):
    server.data.mkdir(parents=True)
    (server.data / "leads.csv").write_text("name\n")

    with pytest.raises(Failed, match="left alone"):
        server.start()

    assert [(file.name, file.stat().st_uid) for file in server.data.iterdir()] == [
        ("leads.csv", os.geteuid())
    ]


def test_a_file_in_place_of_the_folder_gets_a_sentence(tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(Failed, match="choose a folder"):
        EmbeddedServer(tmp_path / "file").start()


def test_it_has_no_port_and_its_socket_is_in_a_private_folder(postgres):
    assert ask(postgres.dsn(), "show listen_addresses") == ""
    assert stat.S_IMODE(postgres.socket_dir.stat().st_mode) == 0o700
    assert postmaster(postgres).uids().real != 0


@as_root
def test_another_user_cannot_connect(postgres):
    psql = [program("psql"), postgres.dsn(), "-XAtc", "select 1"]

    theirs = subprocess.run(psql, user=NOBODY, cwd="/", env={}, capture_output=True, text=True)

    assert "Permission denied" in theirs.stderr
    assert subprocess.check_output(psql, text=True) == "1\n"


@as_root
def test_an_ordinary_user_runs_a_server_of_their_own():
    # Everything is imported first, as the checkout may be out of that user's reach.
    script = f"""
import os, sys, psycopg
from osmleads_core.sidecar.server import EmbeddedServer
os.setgroups([]); os.setgid({NOBODY}); os.setuid({NOBODY})
server = EmbeddedServer(sys.argv[1], settings={{"fsync": "off"}})
server.start()
print(psycopg.connect(server.dsn()).execute("select current_user").fetchone()[0], server.data.stat().st_uid)
server.stop()
print(server.is_running())
"""
    program("postgres")
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        os.chown(home, NOBODY, NOBODY)
        environment = {"HOME": home, "OSMLEADS_CACHE_DIR": str(account.programs_cache())}
        command = [sys.executable, "-c", script, f"{home}/my sidecar"]
        output = subprocess.check_output(command, cwd=CHECKOUT, env=environment, text=True)

    assert output.split() == ["osmleads", str(NOBODY), "False"]


def test_the_analyst_can_make_schemas_and_is_no_superuser(postgres):
    analyst = postgres.dsn(user=ANALYST)

    assert ask(analyst, "select has_database_privilege(current_database(), 'create')")
    assert ask(analyst, "show is_superuser") == "off"


def test_it_speaks_utf8_and_utc_whatever_the_machine_does(postgres):
    assert ask(postgres.dsn(), "select lower('ÉCOLE Ω')") == "école ω"
    assert [ask(postgres.dsn(), f"show {name}") for name in ("timezone", "jit")] == ["UTC", "off"]


@pytest.mark.parametrize(("memory_mb", "cores"), [(1024, 1), (4096, 2), (24_000, 2), (512_000, 64)])
def test_settings_leave_room_for_two_busy_queries(memory_mb, cores):
    settings = tuning.settings_for(memory_mb, cores)
    buffers, reserved, work = (
        int(settings[name].removesuffix("MB"))
        for name in ("shared_buffers", "min_dynamic_shared_memory", "work_mem")
    )
    busy = 2 * (1 + settings["max_parallel_workers_per_gather"])

    assert buffers + reserved + busy * 8 * work < memory_mb / 2
    assert settings["max_parallel_workers"] <= cores
