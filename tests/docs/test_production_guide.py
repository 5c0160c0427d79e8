"""docs/guide/production.md, followed block by block against a real NocoDB and an external sidecar."""

import io
import re
import shlex
import shutil
import socket
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import psycopg
import pytest
import tomlkit
from psycopg.conninfo import make_conninfo

from osmleads.cli import main
from osmleads.demo.extracts import OsmObject, write_extract
from osmleads.demo.old_scraper import scraped_record
from osmleads_core.sidecar.server import EmbeddedServer
from tests.support.servers import THROWAWAY
from tests.support.town import BOX, _rules_at_start

GUIDE = Path(__file__).resolve().parents[2] / "docs" / "guide" / "production.md"
PASSWORD = "guide-pass-7f3a"
READER = "guide_reader"


def cafe(number, name, **tags):
    return OsmObject("node", number, {"amenity": "cafe", "name": name, **tags}, 43 + number / 10, 7.5)


def merged(settings, added):
    return settings | {
        name: merged(settings.get(name, {}), value) if isinstance(value, dict) else value
        for name, value in added.items()
    }


class Operator:
    """Does what each block says, and notes each command with the state that it left."""

    def __init__(self, noco, server, geofabrik, monkeypatch):
        self.noco, self.server, self.geofabrik, self.monkeypatch = noco, server, geofabrik, monkeypatch
        self.exported, self.steps = set(), []

    def follow(self, guide):
        sandbox = self.noco.sandbox
        for example, real in {
            "sidecar.example.org": f"127.0.0.1:{self.server.port}",
            "db.example.org": f"127.0.0.1:{sandbox.database_port}",
            "https://noco.example.org": sandbox.noco_url,
            "TABLE_ID": sandbox.noco_table_id,
            "WRITER_TOKEN": sandbox.writer_token,
            "OWNER_EMAIL": sandbox.scraper_email,
            "YEAR": "2021",
            "--by NAME": "--by Ann",
            "PASSWORD": PASSWORD,
            "osmleads_reader": READER,
        }.items():
            guide = guide.replace(example, real)
        for language, block in re.findall(r"^```(sql|sh|toml)\n(.*?)^```", guide, re.MULTILINE | re.DOTALL):
            assert set(re.findall(r"://(?:\S+@)?([\w.]+)", block)) <= {"127.0.0.1"}, block
            getattr(self, language)(block)

    def sql(self, block):
        dsn = self.server.dsn("postgres") if "sidecar's server" in block else self.noco.sandbox.noco_admin_dsn
        for line in block.splitlines():
            if line.startswith("\\connect "):
                dsn = make_conninfo(dsn, dbname=line.split()[1])
            elif line and not line.startswith("--"):
                with psycopg.connect(dsn, autocommit=True) as connection:
                    connection.execute(line)

    def toml(self, block):
        path = Path("osmleads.toml")
        settings = tomlkit.loads(path.read_text()).unwrap()
        path.write_text(tomlkit.dumps(merged(settings, tomlkit.loads(block).unwrap())))

    def sh(self, block):
        for line in block.replace("\\\n", " ").splitlines():
            program, *arguments = shlex.split(line, comments=True)
            if program == "export":
                name, _, value = arguments[0].partition("=")
                self.monkeypatch.setenv(name, value)
                self.exported.add(name)
            else:
                assert program == "osmleads", line
                self.osmleads(arguments, fails="# fails" in line)

    def osmleads(self, arguments, fails=False):
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            exit_code = main(arguments)
        assert exit_code == int(fails), f"osmleads {shlex.join(arguments)}\n{output.getvalue()}"
        if arguments[0] == "init":
            self.sql("\n".join(re.findall(r"^grant .*", output.getvalue(), re.MULTILINE)))
            self.toml(tomlkit.dumps({"dbt_project": str(_rules_at_start())}))
            self.toml(tomlkit.dumps({"geofabrik": {"base_url": self.geofabrik.url}}))
        self.steps.append(
            {
                "command": " ".join(arguments),
                "output": output.getvalue(),
                "has_token": "OSMLEADS_NOCO_TOKEN" in self.exported,
                "leads": {row["name"]: row["phone"] for row in self.noco.rows()},
            }
        )

    def step(self, beginning):
        return next(step for step in self.steps if step["command"].startswith(beginning))


@pytest.fixture
def server(tmp_path):
    """A server that asks for passwords, and has none of our roles."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = EmbeddedServer(tmp_path / "server", port=port, settings=THROWAWAY)
    server.start()
    with psycopg.connect(server.dsn("postgres"), autocommit=True) as connection:
        connection.execute("drop database osmleads")
        connection.execute("drop role osmleads_analyst, osmleads_reports")
    yield server
    server.stop()
    shutil.rmtree(server.dir)


@pytest.fixture
def operator(noco, server, geofabrik, monkeypatch, tmp_path):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    for name in ("OSMLEADS_CONFIG", "OSMLEADS_NOCO_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    yield Operator(noco, server, geofabrik, monkeypatch)
    if noco.sql("select 1 from pg_roles where rolname = %s", [READER]):
        noco.sql(f"drop owned by {READER}; drop role {READER}")


def test_the_guide_leads_from_nothing_to_a_first_apply_and_a_restore(
    operator, noco, geofabrik, server, tmp_path
):
    old = [cafe(1, "Blue Door", phone="+377 93 00 00 01"), cafe(3, "Long Gone"), cafe(4, "Enriched")]
    _, _, enriched = (noco.scraper.create(**scraped_record(each, "MC", "Monaco")) for each in old)
    noco.scraper.update(enriched, phone="+377 93 00 00 04", Enriched_Saas=True)
    write_extract(tmp_path / "old.osm.pbf", old, "2021-01-01", BOX)
    geofabrik.publish("europe/monaco", tmp_path / "old.osm.pbf", day="210101")
    at_first = {row["name"]: row["phone"] for row in noco.rows()}
    today = [cafe(1, "Blue Door", phone="+377 93 00 00 02"), cafe(2, "Newcomer", phone="+377 93 00 00 03")]
    today.append(cafe(4, "Enriched", phone="+377 93 00 00 05"))
    write_extract(tmp_path / "monaco.osm.pbf", today, "2026-01-01", BOX)
    geofabrik.publish("europe/monaco", tmp_path / "monaco.osm.pbf")

    operator.follow(GUIDE.read_text())

    steps = operator.steps
    before_apply = steps[: steps.index(operator.step("apply"))]
    assert not any(step["has_token"] for step in before_apply)
    assert all(step["leads"] == at_first for step in before_apply)
    first, second = (step["output"] for step in steps if step["command"] == "doctor")
    assert f'shared = ["{noco.sandbox.scraper_email}"]' in first
    assert not re.search("^(warning|failed)", second, re.MULTILINE), second
    assert (
        "report, data of 2026-01-01: 1 to create, 1 to refresh"
        in operator.step("run --all --report")["output"]
    )
    assert Path("reviews/report-monaco/report.html").exists()
    assert steps[-1]["leads"] == at_first | {"Blue Door": "+377 93 00 00 02", "Newcomer": "+377 93 00 00 03"}
    assert noco.rows()[-1]["query_name"] == noco.rows()[0]["query_name"]
    assert "Restored 1 plan and 4 mapped leads" in operator.step("sidecar restore")["output"]
    assert "2 of 2 applied" in steps[-1]["output"]

    with psycopg.connect(server.dsn("osmleads_restored")) as restored:
        owner = (
            "select rolsuper from pg_tables join pg_roles on rolname = tableowner where tablename = 'plan'"
        )
        assert restored.execute(owner).fetchall() == [(False,)]
        methods = restored.execute("select distinct method from raw.lead_snapshot order by 1").fetchall()
        assert methods == [("fdw",)]
    written = [path.read_text(errors="replace") for path in Path().rglob("*") if path.is_file()]
    for text in [*written, *(step["output"] for step in steps)]:
        assert PASSWORD not in text and noco.sandbox.writer_token not in text

    operator.osmleads(["env"])
    exports = dict(
        word.split("=", 1) for word in shlex.split(steps[-1]["output"].partition("export")[2]) if "=" in word
    )
    login = {key: exports[f"OSMLEADS_DBT_{key.upper()}"] for key in ("host", "port", "user")}
    with psycopg.connect(
        **login, dbname=exports["OSMLEADS_DBT_DATABASE"], passfile=exports["PGPASSFILE"]
    ) as analyst:
        assert analyst.execute("select current_user, count(*) from ledger.plan").fetchone() == (
            "osmleads_analyst",
            1,
        )
