"""An analyst changes a rule, builds with a bare dbt, and compares. Nothing of it reaches a plan."""

import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from osmleads.analyst.comparing import PARTS
from osmleads.analyst.environment import development_prefix
from osmleads.dbt.rules import shipped_project
from osmleads_core.sidecar.server import ANALYST
from tests.operations.story import copy_of, digest

PREFIX = "dev_tester_o_neil"
BUILD = "dbt build --exclude-resource-type unit_test --vars '{region: town}'"


def shell(town, commands):
    variables = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "LOGNAME": "tester.O'Neil",
    }
    return subprocess.run(
        ["bash", "-ec", f'eval "$(osmleads env)"; {commands}'],
        cwd=town.folder,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.fixture(scope="module")
def experiment(story, copies):
    """Bars are dropped, bakeries are taken, and cafés get another display name."""
    town = copies(story.town)
    town.must("profile", "copy")
    rules = town.folder / "seeds" / "profile_rules.csv"
    edited = rules.read_text().replace("bars,include,amenity,bar,", "bars,include,shop,bakery,")
    rules.write_text(edited.replace(",Cafes,", ",Coffee houses,"))

    def everything():
        schemas = ("raw", "ledger", "ops_shared")
        return [town.table.rows(), *(digest(town, schema) for schema in schemas)]

    before = everything()
    ran = shell(town, BUILD)
    assert ran.returncode == 0, ran.stdout[-3000:]
    return SimpleNamespace(town=town, before=before, after=everything())


def test_a_bare_build_changes_neither_the_sidecar_nor_the_lead_table(experiment):
    assert experiment.after == experiment.before


def test_diff_shows_what_the_changed_rules_would_do(story, experiment):
    found = experiment.town.must("diff", "town", "--prefix", PREFIX)
    examples = {example["change"]: example for example in found["actions"]["examples"]}

    assert (found["plan_id"], found["differs"], found["has_newer_data"]) == (story.june.id, True, False)
    assert {change: example["name"] for change, example in examples.items()} == {
        "added": "Corner Bakery",
        "removed": "Night Owl",
        "changed": "Waiting Room",
    }
    assert examples["changed"]["fields"] == {
        "query_display_name": {"plan": "Cafes", "build": "Coffee houses"}
    }
    assert found["caveats"] == []
    assert [
        (one["change"], one["name"], one["fields"]["state"]) for one in found["eligibility"]["examples"]
    ] == [
        ("added", "Corner Bakery", {"plan": "out_of_scope", "build": "active"}),
        ("removed", "Night Owl", {"plan": "active", "build": "out_of_scope"}),
    ]
    for part, same in (("mappings", len(story.june.mappings)), ("candidates", len(story.june.candidates))):
        assert (found[part]["same"], found[part]["examples"]) == (same, [])
    shown = experiment.town.run("diff", "town", "--prefix", PREFIX).stdout
    assert '~ create node/9 "Waiting Room": query_display_name Cafes -> Coffee houses' in shown


def test_diff_shows_mappings_and_candidates_and_leaves_out_what_was_decided_since(story, experiment, copies):
    town, leads = copies(experiment.town), story.leads
    town.must(
        "approve", story.june.id, "--by", "tester", "--id", story.june.actions_for("n10")[0]["id"], "--reject"
    )
    town.sql(f"""
        set search_path = {PREFIX}_r_town;
        update candidates set confidence = 0.5, fingerprint = 'other' where kind = 'remap';
        delete from candidates where kind = 'unmatched';
        insert into lead_mappings (noco_record_id, osm_type, osm_id, adoption_rule)
        values ({leads.unmatched}, 'node', 7, 'rank_6');
        insert into mappings_in_doubt (mapping_id, cause)
        select mapping_id, 'the rules changed' from lead_mappings where osm_id = 1
    """)

    found = town.must("diff", "town", "--prefix", PREFIX)

    def changes(part):
        return {example["change"]: example["noco_record_id"] for example in found[part]["examples"]}

    assert "other rules" in found["caveats"][0]
    assert changes("mappings") == {"added": leads.unmatched, "removed": leads.refreshed}
    assert changes("candidates") == {"changed": leads.stripped, "removed": leads.unmatched}
    assert (found["actions"]["removed"], found["actions"]["settled"]) == (0, 1)


def test_diff_without_a_build_names_the_commands(experiment):
    ran = experiment.town.run("diff", "town", "--prefix", "dev_nobody")

    assert (ran.exit_code, BUILD in ran.stderr) == (3, True)


@pytest.fixture(scope="module")
def after_apply(story, tmp_path_factory):
    """The shipped rules, built when May's create, refresh and delete are written but the table is not read again."""
    town = copy_of(story.town, story.sidecar_after_apply, tmp_path_factory.mktemp("after-apply"))
    project = shutil.copytree(town.settings["dbt_project"], town.folder / "project")
    town.configure(dbt_project=str(project))
    ran = shell(town, BUILD)
    assert ran.returncode == 0, ran.stdout[-3000:]
    return town


def test_our_own_writes_are_no_difference(story, after_apply):
    found = after_apply.must("diff", "town", "--prefix", PREFIX)

    assert {action["kind"] for action in story.may.actions} == {"create", "refresh", "delete"}
    assert [example for part in PARTS for example in found[part]["examples"]] == found["caveats"] == []
    assert found["unread_writes"] == len(story.may.actions) - 1


def test_diff_never_takes_an_earlier_build_for_the_last(after_apply):
    town, schema = after_apply, f"{PREFIX}_r_town"
    (model,) = town.folder.glob("project/models/*/held_actions.sql")

    def diff():
        ran = town.run("diff", "town", "--prefix", PREFIX)
        return ran.exit_code, ran.stdout + ran.stderr

    town.sql(f"insert into {schema}.lead_mappings select * from {schema}.lead_mappings")
    assert shell(town, f"{BUILD} --select a_lead_and_an_object_are_mapped_once").returncode == 1
    exit_code, said = diff()
    assert exit_code == 0 and "left out" in said and "failed at a_lead_and_an_object_are_mapped_once" in said

    model.write_text(f"{model.read_text()} and no_such_column")
    assert "older than the last edit of held_actions.sql" in diff()[1]

    assert shell(town, f"{BUILD} --select held_actions").returncode == 1
    exit_code, said = diff()
    assert exit_code == 3 and "stopped at held_actions" in said

    town.sql(f"update {schema}.build_record set outcome = null")
    assert "was cut off" in diff()[1]


def test_docs_and_the_linter_work_in_the_same_shell(experiment):
    lint = f'sqlfluff lint --config "{shipped_project()}/.sqlfluff" "$DBT_PROJECT_DIR/models/actions/actions.sql"'

    ran = shell(experiment.town, f"dbt docs generate --vars '{{region: town}}' --select actions; {lint}")

    assert ran.returncode == 0, ran.stdout[-3000:]
    [catalog] = experiment.town.folder.glob(".osmleads/dbt/*/target/catalog.json")
    assert "fingerprint" in json.loads(catalog.read_text())["nodes"]["model.osmleads.actions"]["columns"]


def test_a_bare_dbt_is_refused_the_prefix_of_plans(experiment):
    ran = shell(experiment.town, "OSMLEADS_DBT_PREFIX=ops dbt parse")

    assert (ran.returncode, "only osmleads builds there" in ran.stdout) == (2, True)
    assert experiment.town.run("env", "--prefix", "ops").exit_code == 2


@pytest.mark.parametrize(
    "statement",
    [
        "delete from raw.lead",
        "update ledger.osm_source_presence set source_presence_state = 'stale_confirmed'",
        "select nextval('ledger.plan_id_seq')",
        "create table ledger.mine ()",
        "delete from ops_shared.field_ownership",
        "create table ops_shared.mine ()",
        "drop schema ops_shared cascade",
    ],
)
def test_the_analyst_cannot_write_what_a_plan_reads(experiment, statement):
    dsn = make_conninfo(experiment.town.sidecar_dsn, user=ANALYST)
    with psycopg.connect(dsn) as connection, pytest.raises(psycopg.errors.InsufficientPrivilege):
        connection.execute(statement)


def test_env_never_hands_out_a_role_that_can_write(story, copies):
    assert story.town.run("env").exit_code == 2

    town = copies(story.town)
    town.sql(f"grant insert on ledger.action_decision to {ANALYST}")
    ran = town.run("env")

    assert (ran.exit_code, ran.stdout, "ledger.action_decision" in ran.stderr) == (3, "", True)


def test_env_keeps_the_password_in_a_private_file_and_needs_no_other_secret(story, copies):
    town = copies(story.town)
    (town.folder / "analyst-dsn").write_text(
        make_conninfo(town.sidecar_dsn, user=ANALYST, password="s3:cr\\et")
    )
    (town.folder / "sidecar-dsn").unlink()

    ran, passfile = town.run("env"), Path(town.must("env")["PGPASSFILE"])

    assert "s3:" not in ran.stdout + ran.stderr
    assert stat.S_IMODE(passfile.stat().st_mode) == 0o600
    assert passfile.read_text().endswith(f":{ANALYST}:s3\\:cr\\\\et\n")


def test_in_a_checkout_dbt_reads_the_files_that_are_edited(story, copies):
    town = copies(story.town)
    town.configure(dbt_project=None)

    assert town.must("env")["DBT_PROJECT_DIR"] == str(shipped_project())


@pytest.mark.parametrize(
    ("user", "prefix"),
    [("CORP\\tester", "dev_corp_tester"), ("李", "dev_user"), ("a" * 99, "dev_" + "a" * 26)],
)
def test_any_user_name_gives_a_usable_prefix(monkeypatch, user, prefix):
    monkeypatch.setenv("LOGNAME", user)

    assert development_prefix() == prefix
