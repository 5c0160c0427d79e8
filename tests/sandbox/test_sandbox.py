import json
import shutil
import socket
import stat
import subprocess
import tomllib

import psutil
import psycopg
import pytest

from osmleads.cli import main
from osmleads.config.settings import Settings
from osmleads.sandbox import Sandbox, down, provision, up
from osmleads.sandbox.nocodb import NocoProcess
from osmleads_core.sidecar.errors import Failed, WrongCall


def running(sandbox):
    return [part.is_running() for part in (sandbox.sidecar, sandbox.noco_database, sandbox.noco_process)]


def servers(sandbox):
    pids = [json.loads((sandbox.dir / "noco" / "process.json").read_text())["pid"]]
    for server in (sandbox.sidecar, sandbox.noco_database):
        pids.append(int((server.data / "postmaster.pid").read_text().split()[0]))
    return [psutil.Process(pid) for pid in pids]


def secrets(sandbox):
    return [value for name, value in sandbox.model_dump().items() if name.endswith(("_token", "_password"))]


def test_a_sandbox_survives_a_failed_start_a_down_and_the_loss_of_its_ports(tmp_path, monkeypatch, request):
    folder = tmp_path / "my sandbox"
    request.addfinalizer(lambda: down(folder))

    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(provision, "_create_downstream_and_grant", interrupt)
        up(folder)
    assert running(Sandbox.open(folder)) == [False] * 3

    first = up(folder)
    first.client(first.scraper_token).create(name="Blue Door")
    with first.config.open("a") as settings:
        settings.write('\n[regions.monaco]\ncountries = ["MC"]\n')
    started = servers(first)
    down(folder)
    down(folder)
    assert not any(process.is_running() for process in started)

    with (
        socket.create_server(("127.0.0.1", first.noco_port)),
        socket.create_server(("127.0.0.1", first.database_port)),
    ):
        second = up(folder)

    settings = tomllib.loads(second.config.read_text())
    assert [row["name"] for row in second.client(first.person_token).rows()] == ["Blue Door"]
    assert settings["noco"]["url"] == second.noco_url != first.noco_url
    assert settings["regions"] == {"monaco": {"countries": ["MC"]}}
    with psycopg.connect((folder / settings["noco"]["read_dsn_file"]).read_text().strip()) as reader:
        assert reader.execute(f"select name from {second.noco_relation}").fetchall() == [("Blue Door",)]


def test_up_twice_changes_nothing(sandbox):
    before = servers(sandbox), sandbox.config.read_text()

    assert up(sandbox.dir) == sandbox == Sandbox.open(sandbox.dir)
    assert (servers(sandbox), sandbox.config.read_text()) == before


def test_the_command_shows_secrets_only_when_asked_for_json(sandbox, capsys):
    assert main(["sandbox", "up", "--dir", str(sandbox.dir)]) == 0
    text = capsys.readouterr().out
    assert main(["sandbox", "up", "--dir", str(sandbox.dir), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)

    assert sandbox.noco_url in text
    assert [secret for secret in secrets(sandbox) if secret in text] == []
    with psycopg.connect(printed["sidecar_dsn"]), psycopg.connect(printed["noco_admin_dsn"]) as admin:
        admin.execute(f"select from {printed['noco_relation']}, {printed['downstream_relation']}")


def test_its_settings_are_valid_and_lead_to_its_secrets(sandbox):
    settings = Settings.model_validate(
        tomllib.loads(sandbox.config.read_text()), context={"folder": sandbox.dir}
    )

    assert settings.sidecar.dir == sandbox.sidecar.dir
    assert settings.noco.secret("token", "[noco]") == sandbox.writer_token
    assert settings.downstream[0].secret("dsn", "[[downstream]]") == sandbox.noco_read_dsn


def test_down_in_a_copy_leaves_the_original_running(sandbox, tmp_path):
    for name in ("sandbox.json", "noco/process.json", "sidecar/data/postmaster.pid"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(sandbox.dir / name, tmp_path / name)

    down(tmp_path)

    assert running(sandbox) == [True] * 3


def test_a_process_that_got_nocodbs_id_is_not_stopped(sandbox, tmp_path):
    record = json.loads((sandbox.dir / "noco" / "process.json").read_text())
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        reused = {**record, "pid": bystander.pid, "folder": tmp_path.stat().st_ino}
        (tmp_path / "process.json").write_text(json.dumps(reused))

        NocoProcess(tmp_path).stop()

        assert bystander.poll() is None


def test_up_refuses_a_folder_with_someones_settings(tmp_path):
    (tmp_path / "osmleads.toml").write_text("# production")

    with pytest.raises(WrongCall, match=r"already holds osmleads\.toml"):
        up(tmp_path)

    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("osmleads.toml", "# production")
    ]


def test_down_refuses_a_folder_that_is_no_sandbox(tmp_path):
    with pytest.raises(WrongCall, match="holds no sandbox"):
        down(tmp_path / "typo")

    assert not (tmp_path / "typo").exists()


def test_secrets_are_in_private_files_and_nowhere_else(sandbox):
    public = [sandbox.config.read_text(), repr(sandbox), *(" ".join(p.cmdline()) for p in servers(sandbox))]
    public += [log.read_text() for log in (sandbox.noco_process.log, sandbox.noco_database.log)]
    private = [sandbox.dir / "sandbox.json", *(sandbox.dir / "secrets").iterdir()]

    assert [secret for secret in secrets(sandbox) if secret in "".join(public)] == []
    assert [stat.S_IMODE(file.stat().st_mode) for file in private] == [0o600] * 3


def test_it_listens_on_loopback_only(sandbox):
    sockets = [entry for entry in servers(sandbox)[0].net_connections() if entry.status == psutil.CONN_LISTEN]

    assert [tuple(entry.laddr) for entry in sockets] == [("127.0.0.1", sandbox.noco_port)]
    with psycopg.connect(sandbox.noco_admin_dsn) as admin:
        assert admin.execute("show listen_addresses").fetchone() == ("127.0.0.1",)


def test_its_database_wants_the_password(sandbox):
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(sandbox.noco_admin_dsn, password="wrong")


def test_the_three_users_are_told_apart(noco):
    for client in (noco.writer, noco.scraper, noco.person):
        client.create(name="Blue Door")
    emails = {user["id"]: user["email"] for user in noco.sql("select id, email from nc_users_v2")}

    assert [emails[row["created_by"]].partition("@")[0] for row in noco.rows()] == [
        "writer",
        "scraper",
        "person",
    ]


def test_the_client_says_why_nocodb_refused(noco):
    with pytest.raises(Failed, match=r"404.*ERR_RECORD_NOT_FOUND"):
        noco.person.update(2_000_000_000, name="Nobody's")


@pytest.mark.parametrize(
    "statement",
    [
        "insert into {leads} (name) values ('x')",
        "update {leads} set name = 'x'",
        "delete from {leads}",
        "delete from saas_leads",
        "delete from nc_comments",
        "create table mine (id integer)",
        "select password from nc_users_v2",
        "select token from nc_api_tokens",
    ],
)
def test_the_read_role_can_neither_write_nor_read_secrets(sandbox, statement):
    with psycopg.connect(sandbox.noco_read_dsn, autocommit=True) as reader:
        assert reader.execute("show transaction_read_only").fetchone() == ("on",)
        reader.execute("set default_transaction_read_only = off")

        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            reader.execute(statement.format(leads=sandbox.noco_relation))
