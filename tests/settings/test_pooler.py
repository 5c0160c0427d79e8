"""A sidecar behind PgBouncer, on a server whose defaults would change every hash."""

from contextlib import ExitStack

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from osmleads.config.workspace import Workspace
from osmleads.dbt.rules import shipped_project
from osmleads.dbt.runner import dbt_build, dbt_variables
from osmleads_core.ownership import OWNERSHIP_SEED
from osmleads_core.sidecar.connection import connect, scalar
from osmleads_core.sidecar.errors import Refused

pytestmark = pytest.mark.quick

ODD = {"timezone": "'Asia/Tokyo'", "datestyle": "German", "extra_float_digits": -3, "jit": "on"}
SESSION = "concat_ws(' ', " + ", ".join(f"current_setting('{name}')" for name in ODD) + ")"
WANTED = "UTC ISO, DMY 1 off"


@pytest.fixture
def sidecar(postgres):
    dsn = postgres.create_database()
    with connect(dsn) as connection:
        for name, value in ODD.items():
            connection.execute(f"alter database {conninfo_to_dict(dsn)['dbname']} set {name} = {value}")
    yield dsn
    postgres.drop_database(dsn)


@pytest.mark.real_dbt
def test_dbt_has_our_session_settings_in_models_in_tests_and_after_a_rollback(
    sidecar, pooled, lead_table, tmp_path
):
    files = {
        "rules/dbt_project.yml": "{name: tiny, profile: osmleads, test-paths: [tests/dbt], seed-paths: []}",
        "rules/models/seen.sql": f"{{{{ config(materialized='table', pre_hook='rollback; begin') }}}} select {SESSION}",
        "rules/tests/dbt/is_the_same.sql": f"select * from {{{{ ref('seen') }}}} where {SESSION} <> '{WANTED}'",
        f"rules/{OWNERSHIP_SEED}": (shipped_project() / OWNERSHIP_SEED).read_text(),
        "dsn": pooled(sidecar),
        "osmleads.toml": f'dbt_project = "rules"\n{lead_table.settings_toml(tmp_path)}\n[sidecar]\ndsn_file = "dsn"',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    dbt_build(Workspace(tmp_path / "osmleads.toml"), ["seen"])

    with connect(files["dsn"]) as connection:
        assert scalar(connection, "select * from ops.seen") == WANTED
        assert scalar(connection, f"select {SESSION}") == WANTED


@pytest.mark.parametrize("round_robin", [0, 1])
def test_a_pooler_in_transaction_mode_is_refused(sidecar, pooled, round_robin):
    dsn = pooled(sidecar, pool_mode="transaction", server_round_robin=round_robin)
    for servers in (1, 2, 3):
        with ExitStack() as clients:
            for _ in range(servers):
                clients.enter_context(psycopg.connect(dsn)).execute("select")

        with pytest.raises(Refused, match="session mode"):
            connect(dsn)


def test_a_pooler_must_give_the_database_its_own_name(sidecar, pooled):
    with pytest.raises(Refused, match=r"as another.*its name is test_\d+"):
        dbt_variables(pooled(sidecar, alias="another"), "dev", 1)
