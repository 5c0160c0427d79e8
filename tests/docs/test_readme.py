"""The README's way to a new table, followed line by line from a NocoDB that has nothing but its first user."""

import re
import shlex
import socket
from datetime import date, timedelta
from pathlib import Path

import httpx
import psycopg
import pytest
from psycopg.conninfo import make_conninfo
from psycopg.rows import dict_row

from osmleads.cli import main
from osmleads.demo.extracts import OsmObject, write_extract
from osmleads.sandbox.client import call
from osmleads.sandbox.nocodb import NocoProcess
from osmleads.sandbox.state import NOCO_ROLE
from tests.support.town import BOX

README = Path(__file__).resolve().parents[2] / "README.md"
DATABASE, READER, PASSWORD = "newcomers", "readme_reader", "readme-pass-5c1e"
BOUNDARY = [
    OsmObject("way", 8, {}, 43.5, 7.5, size=1000),
    OsmObject("relation", 5986438, {"type": "boundary"}, 0, 0, members=[("w", 8, "outer")]),
]


def restaurant(number, name, lat, phone):
    return OsmObject("node", number, {"amenity": "restaurant", "name": name, "phone": phone}, lat, 7.5)


@pytest.fixture
def empty_nocodb(sandbox, tmp_path):
    """Its address, its owner's token, and an administrator's connection to its database."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (tmp_path / "noco").mkdir()
    process, url = NocoProcess(tmp_path / "noco"), f"http://127.0.0.1:{port}"
    with psycopg.connect(sandbox.noco_admin_dsn, autocommit=True) as server:
        server.execute(f"create database {DATABASE} owner {NOCO_ROLE}")
        try:
            login = f"u={NOCO_ROLE}&p={sandbox.noco_password}&d={DATABASE}"
            process.start(port, f"pg://127.0.0.1:{sandbox.database_port}?{login}")
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as http:
                user = {"email": "owner@example.org", "password": sandbox.login_password}
                session = {"xc-auth": call(http, "POST", "/api/v1/auth/user/signup", json=user)["token"]}
                token = call(http, "POST", "/api/v1/tokens", json={}, headers=session)["token"]
            dsn = make_conninfo(sandbox.noco_admin_dsn, dbname=DATABASE)
            with psycopg.connect(dsn, autocommit=True, row_factory=dict_row) as database:
                yield url, token, database
        finally:
            process.stop()
            server.execute(f"drop database {DATABASE} (force)")
            server.execute(f"drop role if exists {READER}")


def test_five_commands_fill_a_new_table_with_a_towns_restaurants_and_refresh_it(
    empty_nocodb, sandbox, geofabrik, replaying_programs, tmp_path, monkeypatch, capsys
):
    url, token, database = empty_nocodb
    block = re.search(r"## Start a new table.*?```sh\n(.*?)```", README.read_text(), re.DOTALL)[1]
    for example, real in {
        "https://noco.example.org": url,
        "db.example.org/nocodb": f"127.0.0.1:{sandbox.database_port}/{DATABASE}",
        "osmleads_reader:PASSWORD": f"{READER}:{PASSWORD}",
        "API_TOKEN": token,
        "--by NAME": "--by Ann",
        "LAST_DAY": str(date.today() + timedelta(days=90)),
        "\\\n": " ",
    }.items():
        block = block.replace(example, real)
    assert set(re.findall(r"://(?:\S+@)?([\w.]+)", block)) == {"127.0.0.1"}
    for name in ("OSMLEADS_CONFIG", "OSMLEADS_READ_DSN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    others = [restaurant(2, "Red Kite", 43.55, "+377 93 15 27 02"), restaurant(3, "Next Town", 43.8, "")]
    months = iter([("2026-01-01", "+377 93 15 27 01"), ("2026-02-01", "+377 93 15 27 48")])
    commands, tables, said = [], [], ""

    try:
        for line in block.splitlines():
            program, *arguments = shlex.split(line, comments=True)
            if program == "export":
                monkeypatch.setenv(*arguments[0].split("=", 1))
                continue
            commands.append(line)
            if program == "psql":
                printed = "\n".join(re.findall(r"^(?:create|alter|grant) .*", said, re.MULTILINE))
                database.execute(printed.replace("osmleads_reader", READER))
                database.execute(f"alter role {READER} password '{PASSWORD}'")
                [table] = re.findall(r'grant select on (\S+Leads")', printed)
                with Path("osmleads.toml").open("a") as settings:
                    settings.write(f'[geofabrik]\nbase_url = "{geofabrik.url}"\n')
                continue
            if arguments == ["month"]:
                day, phone = next(months)
                objects = [restaurant(1, "Blue Door", 43.5, phone), *others, *BOUNDARY]
                geofabrik.publish(
                    "europe/monaco", write_extract(tmp_path / "town.osm.pbf", objects, day, BOX)
                )
            exit_code, said = main(arguments), "".join(capsys.readouterr())
            assert exit_code == 0, said
            if arguments == ["month"]:
                tables.append({row["Name"]: row["Phone"] for row in database.execute(f"table {table}")})
        assert main(["doctor"]) == 0
        assert not re.search("^warning", capsys.readouterr().out, re.MULTILINE)
    finally:
        main(["sidecar", "stop"])

    assert len(commands) <= 5
    assert tables == [
        {"Blue Door": "+377 93 15 27 01", "Red Kite": "+377 93 15 27 02"},
        {"Blue Door": "+377 93 15 27 48", "Red Kite": "+377 93 15 27 02"},
    ]
