"""A bad call gives one sentence with its remedy, and changes neither NocoDB nor the ledger.

The town has an approved plan waiting, so a call that slipped through would have something to write.
"""

import socket
import subprocess
import sys

import pytest
import tomlkit
from psycopg.conninfo import make_conninfo

PLAN = "1"


@pytest.fixture(scope="module")
def waiting_town(noco_story_town):
    town = noco_story_town
    town.scraped_lead(town.add("n1", name="Blue Door"))
    town.add("n2", name="Red Lion")
    assert town.approve(town.month("2026-01-01").id)["approved"] == 1
    town.configure(writer={"retries": 0}, geofabrik={"retries": 0})
    (town.folder / "leads.csv").write_text("name,phone\n")
    (town.folder / "wrong-token").write_text("not-the-writers-token")
    return town


@pytest.fixture
def dead_port():
    """Ours, so that nothing else can be listening on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def everything_in(town):
    """But for failed loads, which the ledger keeps as evidence."""
    tables = town.sql(
        "select schemaname || '.' || tablename as name from pg_tables "
        "where schemaname = 'ledger' or (schemaname = 'raw' and tablename <> 'region_setting')"
    )
    kept = "to_jsonb(rows) ->> 'completeness_status' is distinct from 'failed'"
    dumps = " union all ".join(
        f"select '{table['name']}' as name, rows::text from {table['name']} as rows where {kept}"
        for table in tables
    )
    return town.table.rows(), town.sql(f"{dumps} order by 1, 2")


@pytest.fixture
def bad_call(waiting_town):
    """Runs a command, plainly and with --json, under edited settings. Gives its exit code and sentence."""
    town = waiting_town

    def run(*arguments, edit=("", ""), **sections):
        before = everything_in(town)
        settings = town.settings | {
            name: {key: value for key, value in (town.settings[name] | values).items() if value is not None}
            for name, values in sections.items()
        }
        town.config.write_text(tomlkit.dumps(settings).replace(*edit))
        plain, as_json = town.run(*arguments), town.run(*arguments, "--json")
        town.configure()

        *progress, sentence = plain.stderr.splitlines()
        assert sentence.startswith("Error: ")
        assert not any(line.startswith(("Error", "Traceback")) for line in progress)
        assert plain.stdout == ""
        assert as_json.json["exit_code"] == as_json.exit_code == plain.exit_code
        assert as_json.json["error"][:20] in sentence
        assert everything_in(town) == before
        return plain.exit_code, sentence

    return run


def says(outcome, exit_code, *words):
    assert outcome[0] == exit_code, outcome
    assert [word for word in words if word not in outcome[1]] == [], outcome


def test_a_missing_setting(bad_call):
    says(bad_call("apply", PLAN, noco={"table_id": None}), 2, "noco.table_id is missing")


def test_a_misspelt_setting(bad_call):
    outcome = bad_call("apply", PLAN, edit=("max_snapshot_age_days", "max_snapshot_age_day"))

    says(outcome, 2, "max_snapshot_age_day", "max_snapshot_age_days")


def test_a_misspelt_section(bad_call):
    says(bad_call("plan", "town", edit=("[safety]", "[saftey]")), 2, "saftey", "safety")


def test_settings_that_are_no_toml(bad_call):
    says(bad_call("load", "noco", edit=("[safety]", "[safety")), 2, "osmleads.toml", "line")


def test_a_token_that_is_not_set(bad_call):
    outcome = bad_call("apply", PLAN, noco={"token_file": None, "token_env": "OSMLEADS_UNSET_TOKEN"})

    says(outcome, 2, "OSMLEADS_UNSET_TOKEN", "export")


@pytest.mark.parametrize("command", [("plan",), ("load", "osm")])
def test_an_unknown_region(bad_call, command):
    says(bad_call(*command, "twon"), 2, "no region twon", "it has town")


def test_an_unknown_profile(bad_call):
    says(bad_call("plan", "town", edit=('"luxeillum"', '"luxe"')), 2, "no profile luxe", "luxeillum")


def test_an_unknown_plan(bad_call):
    says(bad_call("apply", "99"), 2, "no plan 99")


def test_an_unreachable_nocodb(bad_call, dead_port):
    says(bad_call("apply", PLAN, noco={"url": f"http://127.0.0.1:{dead_port}"}), 1, "NocoDB", "url")


@pytest.mark.parametrize("command", [("load", "noco"), ("plan", "town"), ("apply", PLAN)])
def test_an_unreachable_lead_database(bad_call, waiting_town, dead_port, command):
    sandbox, file = waiting_town.table.sandbox, waiting_town.folder / "dead-dsn"
    file.write_text(make_conninfo(sandbox.noco_read_dsn, port=dead_port))

    outcome = bad_call(*command, noco={"read_dsn_file": str(file)})

    says(outcome, 1, str(dead_port), "read DSN")
    assert sandbox.read_password not in outcome[1]


def test_an_unreachable_sidecar(bad_call, waiting_town, dead_port):
    file = waiting_town.folder / "dead-dsn"
    file.write_text(f"postgresql://ada:hush-hush@127.0.0.1:{dead_port}/sidecar")

    outcome = bad_call("plan", "town", sidecar={"dsn_file": str(file)})

    says(outcome, 1, "sidecar", str(dead_port))
    assert "hush-hush" not in outcome[1]


def test_an_unreachable_download_server(bad_call, dead_port):
    outcome = bad_call(
        *("load", "osm", "town"),
        geofabrik={"base_url": f"http://127.0.0.1:{dead_port}"},
        regions={"town": {"geofabrik": "europe/monaco", "profiles": ["luxeillum"]}},
    )

    says(outcome, 1, str(dead_port))


def test_a_wrong_token(bad_call, waiting_town):
    outcome = bad_call("apply", PLAN, noco={"token_file": str(waiting_town.folder / "wrong-token")})

    says(outcome, 1, "token")
    assert "not-the-writers-token" not in outcome[1]


def test_a_file_that_is_no_extract(bad_call, waiting_town):
    outcome = bad_call("load", "osm", "town", "--file", waiting_town.folder / "leads.csv")

    says(outcome, 1, "leads.csv is no OpenStreetMap file", ".osm.pbf")


def test_a_file_that_does_not_exist(bad_call):
    says(bad_call("load", "osm", "town", "--file", "gone.osm.pbf"), 2, "gone.osm.pbf does not exist")


def test_after_all_that_the_plan_still_applies(waiting_town):
    assert waiting_town.must("apply", PLAN)["applied"] == 1
    assert [row["name"] for row in waiting_town.table.rows()] == ["Blue Door", "Red Lion"]


@pytest.mark.quick
def test_help_imports_nothing_heavy():
    code = "import sys; from osmleads.cli import main; main(['--help']); print(*sys.modules, file=sys.stderr)"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)

    assert "osmleads demo" in ran.stdout
    assert {"dbt", "psycopg", "osmium", "pydantic", "httpx", "numpy"} & set(ran.stderr.split()) == set()
