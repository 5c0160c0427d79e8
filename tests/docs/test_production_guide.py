"""docs/guide/production.md, followed block by block: a real NocoDB, an external sidecar and a continent."""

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
from psycopg.conninfo import conninfo_to_dict

from osmleads.cli import main
from osmleads.demo.extracts import OsmObject, write_extract
from osmleads.demo.old_scraper import scraped_record
from osmleads_core.sidecar.server import EmbeddedServer
from tests.support.servers import THROWAWAY
from tests.support.town import _rules_at_start

GUIDE = Path(__file__).resolve().parents[2] / "docs" / "guide" / "production.md"
PASSWORD = "guide-pass-7f3a"
READER = "guide_reader"
# Each is a square degree, from this longitude eastward.
COUNTRIES = {
    "monaco": ("MC", 7),
    "andorra": ("AD", 8),
    "malta": ("MT", 9),
    "latvia": ("LV", 10),
    "iceland": ("IS", 11),
}


def box(country):
    return (COUNTRIES[country][1], 43, COUNTRIES[country][1] + 1, 44)


def cafe(number, name, country="monaco", **tags):
    tags = {"amenity": "cafe", "name": name, **tags}
    return OsmObject("node", number, tags, 43 + number / 10, COUNTRIES[country][1] + 0.5)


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
        sandbox, admin = self.noco.sandbox, conninfo_to_dict(self.noco.sandbox.noco_admin_dsn)
        for example, real in {
            "sidecar.example.org": f"127.0.0.1:{self.server.port}",
            "db.example.org": f"127.0.0.1:{sandbox.database_port}",
            "https://noco.example.org": sandbox.noco_url,
            "ADMIN:PASSWORD": f"{admin['user']}:{admin['password']}",
            "WRITER_TOKEN": sandbox.writer_token,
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
        with psycopg.connect(dsn, autocommit=True) as connection:
            for line in block.splitlines():
                connection.execute(line)

    def toml(self, block):
        path = Path("osmleads.toml")
        settings = tomlkit.loads(path.read_text()).unwrap()
        path.write_text(tomlkit.dumps(merged(settings, tomlkit.loads(block).unwrap())))

    def sh(self, block):
        for line in block.replace("\\\n", " ").splitlines():
            program, *arguments = shlex.split(line, comments=True)
            if program == "export":
                self.monkeypatch.setenv(*arguments[0].split("=", 1))
                self.exported.add(arguments[0].partition("=")[0])
            elif program == "psql":
                printed = "\n".join(
                    re.findall(r"^(?:create|alter|grant) .*", self.step("init")["output"], re.M)
                )
                self.sql(
                    f"{printed}\nalter role osmleads_reader password '{PASSWORD}'".replace(
                        "osmleads_reader", READER
                    )
                )
                self.steps.append(self.steps[-1] | {"command": line, "output": ""})
            elif "=" in program:
                with self.monkeypatch.context() as patch:
                    patch.setenv(*program.split("=", 1))
                    self.osmleads(arguments[1:])
            else:
                assert program == "osmleads", line
                self.osmleads([self.monacos_plan() if word == "PLAN" else word for word in arguments])

    def monacos_plan(self):
        return re.search(r"^monaco +plan (\d+)", self.step("run --all")["output"], re.M)[1]

    def osmleads(self, arguments):
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            exit_code = main(arguments)
        assert exit_code == 0, f"osmleads {shlex.join(arguments)}\n{output.getvalue()}"
        if arguments[0] == "init":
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
def operator(noco, server, geofabrik, replaying_programs, monkeypatch, tmp_path):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    for name in ("OSMLEADS_CONFIG", "OSMLEADS_NOCO_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    yield Operator(noco, server, geofabrik, monkeypatch)
    if noco.sql("select 1 from pg_roles where rolname = %s", [READER]):
        noco.sql(f"drop owned by {READER}; drop role {READER}")


def test_eight_commands_lead_to_the_first_applied_plan_of_a_continent_and_a_backup_restores_it(
    operator, noco, geofabrik, server, tmp_path
):
    def publish(country, objects, day, name="latest"):
        extract = write_extract(tmp_path / "extract.osm.pbf", objects, day, box(country), filler=100)
        geofabrik.publish(f"europe/{country}", extract, day=name)

    old = [cafe(1, "Blue Door", phone="+377 93 00 00 01"), cafe(3, "Long Gone"), cafe(4, "Enriched")]
    scraped = [scraped_record(each, "MC", "Monaco") | {"scraped_at": "2024-05-01 10:00:00"} for each in old]
    _, gone, enriched = (noco.scraper.create(**record) for record in scraped)
    noco.scraper.update(enriched, phone="+377 93 00 00 04", Enriched_Saas=True)
    noco.scraper.create(
        **scraped_record(cafe(5, "Cal Pere", "andorra", phone="+376 800 001"), "AD", "Andorra")
    )
    at_first = {row["name"]: row["phone"] for row in noco.rows()}
    today = [cafe(1, "Blue Door", phone="+377 93 00 00 02"), cafe(2, "Newcomer", phone="+377 93 00 00 03")]
    today.append(cafe(4, "Enriched", phone="+377 93 00 00 05"))
    for year, objects in {23: old, 24: old, 25: today}.items():
        publish("monaco", objects, f"20{year}-01-01", f"{year}0101")
    publish("monaco", today, "2026-01-01")
    publish("andorra", [cafe(5, "Cal Pere", "andorra", phone="+376 800 002")], "2026-01-01")
    for number, country in enumerate(["malta", "latvia", "iceland"], 6):
        publish(country, [cafe(number, f"Café {country.title()}", country)], "2026-01-01")
    geofabrik.list_region("europe", box=(7, 43, 12, 44))
    geofabrik.list_region("europe/riviera", parent="europe", box=(7, 43, 9, 44))
    for country, (code, _) in COUNTRIES.items():
        geofabrik.list_region(f"europe/{country}", parent="europe", box=box(country), countries=[code])

    operator.follow(GUIDE.read_text())

    steps = operator.steps
    *before_apply, first_apply = steps[: steps.index(operator.step("apply")) + 1]
    assert len(before_apply) + 1 <= 8
    assert not any(step["has_token"] for step in before_apply)
    assert all(step["leads"] == at_first for step in before_apply)
    assert first_apply["leads"] == at_first | {"Blue Door": "+377 93 00 00 02"}
    assert not re.search("^(warning|failed)", operator.step("doctor")["output"], re.MULTILINE)
    assert sorted(tomlkit.loads(Path("osmleads.toml").read_text())["regions"]) == sorted(COUNTRIES)
    downloads = [path for path, _ in geofabrik.requests if re.search(r"\d\.osm\.pbf$", path)]
    assert downloads == ["/europe/monaco-240101.osm.pbf", "/europe/monaco-250101.osm.pbf"]
    report = operator.step("run monaco --report-only")["output"]
    assert "report, data of 2026-01-01: 1 to create, 1 to refresh, 1 to delete" in report
    assert re.search(r"Kept current +3 of 3 OSM leads", report)
    assert Path("reviews/report-monaco/report.html").exists()
    assert steps[-1]["leads"] == at_first | {
        "Blue Door": "+377 93 00 00 02",
        "Newcomer": "+377 93 00 00 03",
        "Cal Pere": "+376 800 002",
        **dict.fromkeys(["Café Malta", "Café Latvia", "Café Iceland"], ""),
    }
    assert "Restored 5 plans and 8 mapped leads" in operator.step("sidecar restore")["output"]
    assert "2 of 3 applied" in steps[-1]["output"]

    with psycopg.connect(server.dsn("osmleads_restored")) as restored:
        owner = (
            "select rolsuper from pg_tables join pg_roles on rolname = tableowner where tablename = 'plan'"
        )
        assert restored.execute(owner).fetchall() == [(False,)]
        deletes = restored.execute("select noco_record_id from ledger.action where kind = 'delete'")
        assert deletes.fetchall() == [(gone,)]
    written = [path.read_text(errors="replace") for path in Path().rglob("*") if path.is_file()]
    for text in [*written, *(step["output"] for step in steps)]:
        assert PASSWORD not in text and noco.sandbox.writer_token not in text
        assert conninfo_to_dict(noco.sandbox.noco_admin_dsn)["password"] not in text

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
            5,
        )
