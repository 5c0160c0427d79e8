"""A backup and a data folder of the first release open whole. `make_fixture.py` tells their story.

Everything goes through the command line, as after a real upgrade.
"""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import psycopg
import pytest
from psycopg.rows import dict_row

from osmleads_core.sidecar.server import program
from tests.upgrade.make_fixture import FIXTURE, RELEASE, unpack_release

CHECKOUT = Path(__file__).parents[2]
STORY = json.loads((FIXTURE / "story.json").read_text())
LEADS, PLANS = STORY["leads"], STORY["plans"]
# Nothing may change a row of these, whatever is run after the upgrade.
HISTORY = ("ledger.action", "ledger.action_decision", "ledger.write_journal", "ledger.lead_change")
SUMMARIES = "select summary_json from ledger.plan order by id"


class WorkingFolder:
    """The first release's settings, before a copy of the lead table as its story left it."""

    def __init__(self, folder, read_dsn, sidecar_dsn=None):
        self.folder, self.sidecar_dsn = folder, sidecar_dsn
        settings = (FIXTURE / "osmleads.toml").read_text()
        (folder / "secrets").mkdir()
        (folder / "secrets" / "noco-read-dsn").write_text(read_dsn)
        if sidecar_dsn:
            (folder / "secrets" / "sidecar-dsn").write_text(sidecar_dsn)
            settings += '\n[sidecar]\ndsn_file = "secrets/sidecar-dsn"\n'
        (folder / "osmleads.toml").write_text(settings)

    def run(self, *arguments, code=CHECKOUT):
        ran = subprocess.run(
            [sys.executable, "-m", "osmleads", *map(str, arguments), "--json"],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(code), "OSMLEADS_CONFIG": str(self.folder / "osmleads.toml")},
            capture_output=True,
            text=True,
        )
        assert ran.returncode == 0, ran.stderr
        return json.loads(ran.stdout)


def ask(dsn, query, *parameters):
    with psycopg.connect(dsn, row_factory=dict_row, options="-c timezone=UTC") as connection:
        return connection.execute(query, parameters or None).fetchall()


def rows_of(dsn, columns_by_table):
    return {
        table: Counter(row["text"] for row in ask(dsn, f"select row({columns})::text as text from {table}"))
        for table, columns in columns_by_table.items()
    }


def restored(postgres, dump):
    dsn = postgres.create_database()
    options = ["--no-owner", "--no-privileges", "--exit-on-error", f"--dbname={dsn}"]
    subprocess.run([program("pg_restore"), *options, FIXTURE / dump], check=True)
    return dsn


class Stored:
    """The backup's rows as PostgreSQL alone restores them."""

    def __init__(self, dsn):
        query = """
            select table_schema || '.' || table_name as name,
                string_agg(quote_ident(column_name), ', ') as columns
            from information_schema.columns
            where table_schema in ('raw', 'ledger') and column_name <> 'summary_json' group by 1
        """
        self.summaries = ask(dsn, SUMMARIES)
        self.columns = {table["name"]: table["columns"] for table in ask(dsn, query)}
        self.rows = rows_of(dsn, self.columns)

    def lost_in(self, dsn, tables=None):
        """A migration may add rows and columns. It may take none away and change none."""
        now = rows_of(dsn, {table: self.columns[table] for table in tables or self.columns})
        return {table: lost for table, rows in now.items() if (lost := self.rows[table] - rows)}


@pytest.fixture(scope="module")
def stored(postgres):
    return Stored(restored(postgres, "sidecar.dump"))


@pytest.fixture(scope="module")
def read_dsn(postgres):
    return restored(postgres, "noco.dump")


@pytest.fixture(scope="module")
def upgraded(postgres, read_dsn, stored, tmp_path_factory):
    """What each command said, in the order in which an operator would run them."""
    work = WorkingFolder(tmp_path_factory.mktemp("upgraded"), read_dsn, postgres.create_database())
    # So that the keys of a rejected match and of a tombstone are no longer those that were stored.
    words = (CHECKOUT / "seeds" / "normalizing" / "name_words.csv").read_text(encoding="utf-8")
    (work.folder / "seeds").mkdir()
    (work.folder / "seeds" / "name_words.csv").write_text(
        words + "golden,spelling,gilt\nlast,spelling,final\n", encoding="utf-8"
    )
    work.restore = work.run("sidecar", "restore", FIXTURE / "sidecar.dump")
    work.lost_by_migration = stored.lost_in(work.sidecar_dsn)
    work.status = work.run("status")
    work.run("review", PLANS["june"], "--out", "june")
    work.run("review", PLANS["may"], "--out", "may")
    work.snapshot = work.run("load", "noco")
    work.plan = work.run("plan", "town")
    actions = ask(
        work.sidecar_dsn,
        "select osm_id, action.kind, decision from ledger.action join ledger.action_state on action_id = id "
        "where action.plan_id = %s",
        work.plan["plan_id"],
    )
    work.proposed = {(action["kind"], action["osm_id"]): action["decision"] for action in actions}
    return work


def test_the_backup_has_rows_in_every_ledger_table_and_changes_logged_for_row_meta(stored):
    assert [table for table, rows in stored.rows.items() if table.startswith("ledger.") and not rows] == []
    assert any("nc_row_meta" in row for row in stored.rows["ledger.lead_change"])


def test_every_stored_row_is_there_unchanged_after_the_migrations(upgraded):
    assert upgraded.restore["plans"] == len(PLANS)
    assert upgraded.lost_by_migration == {}


def test_a_summary_gains_keys_and_loses_none(upgraded, stored):
    for old, new in zip(stored.summaries, ask(upgraded.sidecar_dsn, SUMMARIES), strict=False):
        old, new = old["summary_json"], new["summary_json"]
        assert old.items() <= new.items()
        assert new["questions"] + new["findings"] <= sum(old["open_candidates"].values())
        assert new["coverage"]["osm_leads"] == old.get("coverage", {}).get("osm_leads")


def test_a_new_plan_rewrites_no_history(upgraded, stored):
    assert stored.lost_in(upgraded.sidecar_dsn, HISTORY) == {}


def test_the_lead_table_is_found_unchanged(upgraded):
    assert (upgraded.snapshot["changed_rows"], upgraded.snapshot["recorded_changes"]) == (0, 0)


def test_old_plans_and_decisions_still_match_their_hashes(upgraded):
    altered = """
        select id from ledger.plan where actions_hash <> ledger.actions_hash(id)
        union all
        select action.id from ledger.action join ledger.action_decision on action_id = action.id
        where action_hash <> ledger.action_hash(action)
    """
    assert ask(upgraded.sidecar_dsn, altered) == []


def test_status_shows_the_waiting_plan(upgraded):
    assert f'"plan_id": {PLANS["june"]}' in json.dumps(upgraded.status)


@pytest.mark.parametrize(("plan", "name"), [("june", "Approved And Waiting"), ("may", "Last Orders")])
def test_an_old_plan_can_be_reviewed(upgraded, plan, name):
    assert name in (upgraded.folder / plan / "actions.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(
    ("fate", "evidence"),
    [("refreshed", "+377 93 00 00 01"), ("edited", "+377 93 00 00 03"), ("deleted", "Last Orders")],
)
def test_explain_knows_what_the_table_no_longer_holds(upgraded, fate, evidence):
    assert evidence in json.dumps(upgraded.run("explain", LEADS[fate]))


def test_an_approval_carries_over_and_an_undecided_action_stays_so(upgraded):
    assert (upgraded.proposed["create", 18], upgraded.proposed["create", 19]) == ("approved", None)


@pytest.mark.parametrize(
    "action",
    [("create", 16), ("delete", 4), ("create", 17), ("delete", 6), ("create", 14), ("create", 9)],
    ids=[
        "rejected create",
        "rejected delete",
        "undone create",
        "undone delete",
        "excluded",
        "removed by hand",
    ],
)
def test_what_a_person_turned_down_is_not_proposed_again(upgraded, action):
    assert action not in upgraded.proposed


def test_an_undone_delete_returns_when_a_person_asks_for_it_again(upgraded):
    [undone] = upgraded.run("rejections", "node/6")["rejections"]
    upgraded.run("approve", undone["plan_id"], "--by", "Ann", "--id", undone["action_id"])

    plan = upgraded.run("plan", "town")

    query = "select kind from ledger.action where plan_id = %s and osm_id = 6"
    assert ask(upgraded.sidecar_dsn, query, plan["plan_id"]) == [{"kind": "delete"}]


def test_decided_and_open_candidates_and_a_detach_stand(upgraded):
    mapped = ask(upgraded.sidecar_dsn, "select noco_record_id from ledger.noco_lead_mapping where active")
    asked = ask(
        upgraded.sidecar_dsn,
        "select noco_record_id from ledger.adoption_candidate join ledger.open_candidate on candidate_id = id "
        "where review_outcome is null and kind = 'match'",
    )
    fates = {LEADS[fate]: fate for fate in ("match_accepted", "match_rejected", "match_open", "detached")}

    assert {fates.get(row["noco_record_id"]) for row in mapped} - {None} == {"match_accepted"}
    assert {fates.get(row["noco_record_id"]) for row in asked} - {None} == {"match_open"}


def test_a_rejection_and_a_tombstone_outlast_the_spelling_of_their_keys(upgraded):
    rejected = ask(
        upgraded.sidecar_dsn,
        "select name_key from ops_r_town.int_pairs_barred join ops_r_town.int_objects_keyed using (osm_type, osm_id) "
        "where rejected_kind = 'match'",
    )
    buried = ask(
        upgraded.sidecar_dsn,
        "select name_key from ops_r_town.int_businesses_known where standing = 'tombstone' and noco_record_id = %s",
        LEADS["deleted"],
    )

    assert (rejected, buried) == ([{"name_key": "gilt anchor"}], [{"name_key": "final orders"}])


@pytest.mark.parametrize(
    ("changed", "stands"),
    [
        ({"phone": "+377 6 40 61 22 10", "address": "4 Quai Nord, Monaco"}, True),
        ({"name": "Silver Anchor"}, False),
        ({"address": "4 Quai Nord, Nice"}, False),
    ],
)
def test_an_old_answer_stands_when_more_tags_are_read_but_not_when_a_value_changes(upgraded, changed, stands):
    query = """
        select ops_shared.shows_same_values(
            jsonb_set(evidence_json, '{object,address}', '"Monaco"'),
            evidence_json || jsonb_build_object('values_version', 2, 'object', evidence_json -> 'object' || %s::jsonb)
        ) as stands
        from ledger.adoption_candidate where review_outcome = 'rejected' and kind = 'match'
    """

    assert ask(upgraded.sidecar_dsn, query, json.dumps(changed)) == [{"stands": stands}]


def test_an_embedded_servers_folder_opens_whole_and_gains_its_roles(read_dsn, stored, tmp_path):
    known = ["git", "cat-file", "-e", RELEASE]
    if not shutil.which("git") or subprocess.run(known, cwd=CHECKOUT, capture_output=True).returncode:
        pytest.skip(f"This copy has no commit {RELEASE}.")
    (code := tmp_path / "code").mkdir()
    unpack_release(code)
    work = WorkingFolder(tmp_path, read_dsn)
    try:
        work.run("sidecar", "restore", FIXTURE / "sidecar.dump", code=code)
        work.run("sidecar", "stop", code=code)

        work.run("status")

        env = work.run("env")
        dsn = f"host={env['OSMLEADS_DBT_HOST']} dbname={env['OSMLEADS_DBT_DATABASE']} user={env['OSMLEADS_DBT_USER']}"
        assert stored.lost_in(dsn) == {}
        assert ask(dsn, "select from pg_roles where rolname = 'osmleads_reports'") == [{}]
    finally:
        work.run("sidecar", "stop")
