"""A server that runs for months, while settings change and the sidecar comes and goes."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
from psycopg.conninfo import conninfo_to_dict

from osmleads.serve import app, health
from tests.serve.conftest import PROXY_SECRET, Reviewer, wait_until
from tests.support.served_rows import decision


def health_of(reviewer):
    answer = reviewer.client.application.test_client().get("/healthz", headers={"Host": "10.0.0.7:8000"})
    return answer.status_code, answer.text


GOOD, BAD = (200, "ok\n"), (503, "unavailable\n")


def test_a_new_region_shows_at_once_and_no_setting_is_published(desk, ann):
    town = desk.town
    town.configure(regions={"hills": town.settings["regions"]["town"]})
    town.sql("update raw.setting set min_missing_days = 77")

    regions = [each["region"] for each in ann.read("regions")["regions"]]
    ann.decide(ann.rows("delete")[0], "reject")
    assert health_of(Reviewer(town, "Ben")) == GOOD

    assert regions == ["coast", "hills", "town"]
    assert town.sql("select min_missing_days from raw.setting") == [{"min_missing_days": 77}]


def test_broken_settings_are_named_and_nothing_is_recorded_until_they_are_mended(desk, ann, monkeypatch):
    logged = []
    monkeypatch.setattr(health.log, "warning", lambda text, cause: logged.append(cause))
    [row] = ann.rows("delete")
    desk.town.config.write_text("[regions")

    for answer in (ann.client.get("/"), ann.send([row], "accept")):
        assert (answer.status_code, "is not valid TOML" in answer.text) == (503, True)
    assert [health_of(ann), health_of(ann)] == [BAD, BAD]
    assert ["is not valid TOML" in cause for cause in logged] == [True]
    assert desk.decisions() == {}

    desk.town.configure()
    assert health_of(ann) == GOOD
    (desk.town.folder / "seeds").mkdir()
    (desk.town.folder / "seeds/misnamed.csv").write_text("a\n")
    assert (health_of(ann), "replaces no seed" in logged[-1]) == (BAD, True)


def test_it_is_unhealthy_while_the_sidecar_is_away_and_recovers(desk, ann, postgres):
    name = conninfo_to_dict(desk.town.sidecar_dsn)["dbname"]
    assert health_of(ann) == GOOD

    postgres._run(
        f"alter database {name} allow_connections false",
        f"select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = '{name}'",
    )
    assert (health_of(ann), ann.client.get("/api/groups").status_code) == (BAD, 503)

    postgres._run(f"alter database {name} allow_connections true")
    assert (health_of(ann), len(ann.rows("delete"))) == (GOOD, 1)


def test_a_silent_sidecar_holds_up_neither_the_health_check_nor_every_thread(desk, monkeypatch):
    monkeypatch.setattr(app, "MOST_AT_ONCE", 1)
    ann = Reviewer(desk.town, "Ann")

    with ThreadPoolExecutor() as threads, socket.create_server(("127.0.0.1", 0)) as silent:
        dsn = f"host=127.0.0.1 port={silent.getsockname()[1]} connect_timeout=60"
        (desk.town.folder / "dsn").write_text(dsn)
        held_up = threads.submit(ann.client.get, "/api/groups")
        with silent.accept()[0], monkeypatch.context() as patch:
            patch.setattr(health, "PATIENCE_SECONDS", 0.05)
            assert "Too many requests" in ann.client.get("/api/groups").text
            assert (health_of(ann), held_up.done()) == (BAD, False)
            silent.accept()[0].close()
    (desk.town.folder / "dsn").write_text(desk.town.sidecar_dsn)

    wait_until(lambda: health_of(ann) == GOOD)
    assert len(ann.rows("delete")) == 1


def test_decisions_go_to_the_sidecar_that_the_settings_name_now(desk, story, postgres):
    moved = postgres.create_database(template=story.town.sidecar_dsn)
    ann = Reviewer(desk.town, "Ann")
    [row] = ann.rows("delete")

    (desk.town.folder / "dsn").write_text(moved)
    ann.decide(row, "reject")

    assert desk.decisions() == {}
    desk.town.sidecar_dsn = moved
    assert desk.decisions() == {"Gone Fishing": "rejected"}
    postgres.drop_database(moved)


def test_nothing_is_recorded_in_a_sidecar_that_a_later_release_has_upgraded(desk, ann):
    [row] = ann.rows("delete")
    desk.town.sql(
        "insert into migrations._yoyo_migration (migration_hash, migration_id) values ('', '9999_later')"
    )

    answer = ann.send([row], "accept")

    assert (answer.status_code, "start `osmleads serve` again" in answer.text) == (503, True)
    assert (health_of(ann), desk.decisions()) == (BAD, {})


def test_sigterm_lets_a_decision_finish_and_no_secret_is_printed(desk, ann, monkeypatch):
    monkeypatch.setenv("OSMLEADS_PROXY_SECRET", PROXY_SECRET)
    body = {"decisions": [decision(ann.rows("delete")[0], "reject")]}
    desk.town.sql("""
        create function dawdle() returns trigger language plpgsql as 'begin perform pg_sleep(0.5); return new; end';
        create trigger dawdle before insert on ledger.action_decision for each row execute function dawdle()
    """)
    public = "https://review.example.org"
    command = [sys.executable, "-m", "osmleads", "--config", desk.town.config, "serve"]
    command += ["--public-url", public, "--user-header", "X-User"]
    headers = {"Origin": public, "X-User": "Ann", "X-Osmleads-Proxy-Secret": PROXY_SECRET}
    asleep = "select from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()"

    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server,
        ThreadPoolExecutor() as threads,
    ):
        try:
            printed = server.stdout.readline() + server.stdout.readline()
            url = f"http://127.0.0.1:{printed.partition('port ')[2].split()[0]}/api/decisions"
            answer = threads.submit(httpx.post, url, json=body, headers=headers, trust_env=False, timeout=60)
            wait_until(lambda: answer.done() or desk.town.sql(asleep))
        finally:
            server.terminate()
        printed += server.stdout.read()

    assert (server.returncode, answer.result().status_code) == (0, 200)
    assert desk.decisions() == {"Gone Fishing": "rejected"}
    assert printed.startswith(f"Open {public}/\n")
    assert PROXY_SECRET not in printed
