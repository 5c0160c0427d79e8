"""What users stored with each release opens whole. `make_fixture.py` tells the stories.

Everything that an operator would do goes through the command line, as after a real upgrade.
"""

import json
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import psycopg
import pytest
import tomlkit
from psycopg.rows import dict_row

from osmleads.sampling import progress, samples
from osmleads_core.sidecar.server import ANALYST, program
from tests.support.proxy import WRITES, FaultProxy
from tests.support.sandbox import Noco
from tests.support.town import Town
from tests.upgrade.make_fixture import HERE, unpacked

FIRST, SECOND = RELEASES = ("92c0016", "29cbe5a")
CHECKOUT = HERE.parents[1]
# The second story goes on where the first ends.
STORY = json.loads((HERE / SECOND / "story.json").read_text())
LEADS, PLANS, SAMPLES = STORY["leads"], STORY["plans"], STORY["samples"]
# Nothing may change a row of these, whatever is run after the upgrade.
HISTORY = ("ledger.action", "ledger.action_decision", "ledger.write_journal", "ledger.lead_change")
SUMMARIES = "select summary_json from ledger.plan order by id"
OWN_VIEWS = f"""
    create schema own;
    create view own.leads as select noco_record_id from reports.lead_status;
    create view own.evidence with (security_barrier) as
    select source_payload_json, evidence_json, tags from ledger.noco_source_baseline
    join ledger.adoption_candidate using (noco_record_id)
    join ledger.open_candidate on candidate_id = adoption_candidate.id
    left join raw.osm_object on osm_id = candidate_osm_id;
    create view own.actions as select id, values_after from ledger.action;
    create function own.objects() returns bigint return (select count(*) from ledger.osm_source_object);
    grant usage on schema raw, ledger to {ANALYST};
    grant select on all tables in schema raw, ledger to {ANALYST}
"""

of_the_first = pytest.mark.parametrize("release", [FIRST], indirect=True)
of_the_second = pytest.mark.parametrize("release", [SECOND], indirect=True)


def ask(dsn, query, *parameters):
    with psycopg.connect(dsn, row_factory=dict_row, options="-c timezone=UTC") as connection:
        cursor = connection.execute(query, parameters or None)
        return [] if cursor.description is None else cursor.fetchall()


def restored(dsn, release, *dumps):
    for dump in dumps:
        options = ["--no-owner", "--no-privileges", "--exit-on-error", f"--dbname={dsn}"]
        subprocess.run([program("pg_restore"), *options, HERE / release / dump], check=True)
    return dsn


class Stored:
    """The rows of a sidecar that no migration has touched, by table or view."""

    def __init__(self, dsn):
        query = """
            select table_schema || '.' || table_name as name, string_agg(quote_ident(column_name), ', ') as columns
            from information_schema.columns
            where table_schema in ('raw', 'ledger', 'own') and column_name <> 'summary_json'
                -- A view worked it out, and the rules do so now.
                and (table_name, column_name) <> ('rejection', 'subject')
                -- Only search read it, and has an index of its own now.
                and table_name <> 'search_pack'
            group by 1
        """
        self.columns = {table["name"]: table["columns"] for table in ask(dsn, query)}
        self.summaries = ask(dsn, SUMMARIES)
        self.rows = self._rows(dsn, self.columns)

    def _rows(self, dsn, tables):
        query = "select row({})::text as text from {}"
        return {
            table: Counter(row["text"] for row in ask(dsn, query.format(self.columns[table], table)))
            for table in tables
        }

    def lost_in(self, dsn, tables=None):
        """A migration may add rows and columns. It may take none away and change none."""
        now = self._rows(dsn, tables or self.columns)
        return {table: lost for table, rows in now.items() if (lost := self.rows[table] - rows)}


def town_of(release, folder, sidecar_dsn):
    settings = tomlkit.loads((HERE / release / "osmleads.toml").read_text()).unwrap()
    town = Town(folder, sidecar_dsn, None, settings)
    town.configure(regions=settings["regions"])
    return town


@pytest.fixture(scope="module", params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def stored(release, postgres):
    return Stored(restored(postgres.create_database(), release, "sidecar.dump"))


@pytest.fixture(scope="module")
def backup(release, stored, postgres, tmp_path_factory):
    town = town_of(release, tmp_path_factory.mktemp("backup"), postgres.create_database())
    town.must("sidecar", "restore", HERE / release / "sidecar.dump")
    return SimpleNamespace(town=town, lost=stored.lost_in(town.sidecar_dsn))


@pytest.fixture(scope="module")
def in_place(release, postgres, tmp_path_factory):
    """With all that dbt built and a user's own views, which no backup holds."""
    dsn = restored(postgres.create_database(), release, "sidecar.dump", "built.dump")
    ask(dsn, OWN_VIEWS)
    town, before = town_of(release, tmp_path_factory.mktemp("in_place"), dsn), Stored(dsn)
    town.must("status")
    return SimpleNamespace(town=town, before=before, lost=before.lost_in(dsn))


@pytest.fixture(scope="module")
def nocodb(release, sandbox):
    """The story's leads in a real NocoDB, which answers to the story's table id. Gives its address."""
    noco, proxy = Noco(sandbox), FaultProxy(sandbox.noco_url)
    noco.empty()
    noco.sql("drop schema if exists noco cascade")
    restored(sandbox.noco_admin_dsn, release, "noco.dump")
    noco.sql(f"""
        insert into {noco.relation}
        select copied.* from noco.leads, jsonb_populate_record(null::{noco.relation}, to_jsonb(leads)) as copied;
        select setval(ids, nextval(ids) + 100) from pg_get_serial_sequence('{noco.relation}', 'id') as ids
    """)

    def renamed(request, forward):
        path = f"/api/v2/tables/{sandbox.noco_table_id}/records{request.path.partition('/records')[2]}"
        return forward(replace(request, path=path))

    proxy.inject(then=renamed, on=("GET", *WRITES))
    yield proxy.url
    proxy.close()
    noco.sql("drop schema noco cascade")


@pytest.fixture(scope="module")
def upgraded(release, request, nocodb, sandbox):
    """What each command said, in the order in which an operator would run them."""
    town = request.getfixturevalue("backup" if release == FIRST else "in_place").town
    own = tomlkit.loads(sandbox.config.read_text())["noco"].unwrap()
    (town.folder / "secrets").mkdir()
    (town.folder / "secrets" / "noco-read-dsn").write_text(sandbox.noco_admin_dsn)
    (town.folder / "secrets" / "noco-token").write_text(sandbox.writer_token)
    town.table = Noco(sandbox)
    town.configure(
        dbt_project=None,
        noco={"url": nocodb, "schema": own["schema"], "table": own["table"]},
        writer={"requests_per_second": 1000},
    )
    # So that the keys of a rejected match and of a tombstone are no longer those that were stored.
    words = (CHECKOUT / "seeds" / "normalizing" / "name_words.csv").read_text(encoding="utf-8")
    (town.folder / "seeds").mkdir()
    (town.folder / "seeds" / "name_words.csv").write_text(
        words + "golden,spelling,gilt\nlast,spelling,final\n", encoding="utf-8"
    )
    town.status = town.must("status")
    for month in ("may", "june"):
        town.must("review", PLANS[month], "--out", town.folder / month)
    town.loaded = town.must("load", "noco")
    town.plan_id = town.must("plan", "town")["plan_id"]
    actions = town.sql(
        "select osm_id, action.kind, decision from ledger.action join ledger.action_state on action_id = id "
        "where action.plan_id = %s",
        [town.plan_id],
    )
    town.proposed = {(action["kind"], action["osm_id"]): action["decision"] for action in actions}
    return town


def test_the_backup_has_rows_in_every_ledger_table_and_changes_logged_for_row_meta(stored):
    assert [table for table, rows in stored.rows.items() if table.startswith("ledger.") and not rows] == []
    assert any("nc_row_meta" in row for row in stored.rows["ledger.lead_change"])


def test_every_row_of_a_backup_is_there_unchanged_after_the_migrations(backup):
    assert backup.lost == {}


def test_a_summary_gains_keys_and_loses_none(backup, stored):
    for old, new in zip(stored.summaries, backup.town.sql(SUMMARIES), strict=False):
        old, new = old["summary_json"], new["summary_json"]
        assert old.items() <= new.items()
        assert new["questions"] + new["findings"] <= sum(old["open_candidates"].values())
        assert new["coverage"]["osm_leads"] == old.get("coverage", {}).get("osm_leads")


@of_the_second
def test_a_sidecar_that_is_upgraded_in_place_keeps_its_rows_readers_and_the_views_of_its_users(in_place):
    shut_out = "select name from unnest(%s::text[]) as name where not has_table_privilege(%s, name, 'select')"
    tables = [name for name in in_place.before.columns if not name.startswith("own.")]

    assert in_place.lost == {}
    assert in_place.town.sql(shut_out, [tables, ANALYST]) == []
    assert in_place.town.sql("select own.objects() > 0 as works") == [{"works": True}]


@of_the_second
@pytest.mark.parametrize(
    "view",
    [
        "materialized view mine as select * from ledger.adoption_candidate",
        "materialized view mine as select * from ledger.action",
        "view mine as select id, kind, count(*) from ledger.action group by id",
    ],
)
def test_a_view_that_cannot_follow_its_table_is_named_and_nothing_is_upgraded(
    release, stored, postgres, tmp_path, view
):
    town = town_of(release, tmp_path, restored(postgres.create_database(), release, "sidecar.dump"))
    town.sql(f"create {view}")
    applied = "select migration_id from migrations._yoyo_migration order by 1"
    before = town.sql(applied)

    ran = town.run("status")

    assert (ran.exit_code, "public.mine" in ran.stderr) == (3, True)
    assert town.sql(applied) == before
    assert town.sql("select to_regclass('ledger.osm_tags') as made") == [{"made": None}]
    assert stored.lost_in(town.sidecar_dsn) == {}


def test_a_new_plan_rewrites_no_history(upgraded, stored):
    assert stored.lost_in(upgraded.sidecar_dsn, HISTORY) == {}


def test_the_lead_table_is_found_unchanged(upgraded):
    assert (upgraded.loaded["changed_rows"], upgraded.loaded["recorded_changes"]) == (0, 0)


def test_old_plans_and_decisions_still_match_their_hashes(upgraded):
    altered = """
        select id from ledger.plan where actions_hash <> ledger.actions_hash(id)
        union all
        select action.id from ledger.action join ledger.action_decision on action_id = action.id
        where action_hash <> ledger.action_hash(action)
    """
    assert ask(upgraded.sidecar_dsn, altered) == []


def test_old_rows_have_the_patterns_that_the_rules_give(upgraded):
    differing = """
        select action.id from ledger.action
        where pattern <> ops_shared.action_pattern(kind, values_before, values_after, reasons, evidence_json)
        union all
        select id from ledger.stored_candidate where pattern is distinct from
            ops_shared.candidate_pattern(kind, proposed_outcome, confidence, match_rank, is_suggested)
    """
    assert ask(upgraded.sidecar_dsn, differing) == []


def test_status_shows_the_waiting_plan(upgraded, release):
    assert f'"plan_id": {PLANS["june" if release == FIRST else "november"]}' in json.dumps(upgraded.status)


@pytest.mark.parametrize(("plan", "name"), [("june", "Approved And Waiting"), ("may", "Last Orders")])
def test_an_old_plan_can_be_reviewed(upgraded, plan, name):
    assert name in (upgraded.folder / plan / "actions.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(
    ("fate", "evidence"),
    [("refreshed", "+377 93 00 00 01"), ("edited", "+377 93 00 00 03"), ("deleted", "Last Orders")],
)
def test_explain_knows_what_the_table_no_longer_holds(upgraded, fate, evidence):
    assert evidence in json.dumps(upgraded.must("explain", LEADS[fate]))


def test_search_finds_what_was_stored_before_the_upgrade(upgraded):
    assert upgraded.must("explain", "wanted never") == upgraded.must("explain", "node/16")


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
    upgraded.build()
    rejected = ask(
        upgraded.sidecar_dsn,
        "select name_key from ops_r_town.barred_pairs join ops_r_town.region_objects using (osm_type, osm_id) "
        "where rejected_kind = 'match'",
    )
    buried = ask(
        upgraded.sidecar_dsn,
        "select name_key from ops_r_town.known_businesses where standing = 'tombstone' and noco_record_id = %s",
        LEADS["deleted"],
    )

    assert (rejected, buried) == ([{"name_key": "gilt anchor"}], [{"name_key": "final orders"}])


@of_the_first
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
            evidence_json || jsonb_build_object('values_version', 3, 'object', evidence_json -> 'object' || %s::jsonb)
        ) as stands
        from ledger.adoption_candidate where review_outcome = 'rejected' and kind = 'match'
    """

    assert ask(upgraded.sidecar_dsn, query, json.dumps(changed)) == [{"stands": stands}]


@of_the_second
def test_approvals_by_id_on_the_page_on_a_sample_and_in_advance_carry_over(upgraded):
    approved = [("refresh", 23), ("delete", 24), ("create", 22), *(("create", 200 + n) for n in range(10))]
    in_force = upgraded.sql("select from ledger.standing_approval_in_force")

    assert {upgraded.proposed[action] for action in approved} == {"approved"}
    assert upgraded.proposed["create", 21] == ("approved" if in_force else None)


@of_the_second
def test_an_unfinished_sample_goes_on_and_a_decided_one_can_be_taken_back(upgraded):
    with upgraded.workspace.connect() as connection:
        sample = progress.progress(connection, SAMPLES["unfinished"])
        assert (sample.state, sample.answers) == ("sampling", 1)
        while sample.state != "offered":
            sample = samples.answer(connection, "Ben", sample.id, sample.shown_id, accept=True)
        decided = samples.decide_rest(connection, "Ben", sample.id)
        taken_back = samples.take_back(connection, "Ben", SAMPLES["decided"])

    assert (decided.state, decided.members) == ("decided", 10)
    assert (taken_back["taken_back"] > 0, taken_back["left"]) == (True, 0)


def test_what_was_approved_before_the_upgrade_is_written_after_it(upgraded, release):
    upgraded.must("apply", upgraded.plan_id)

    leads = {row["name"]: row for row in upgraded.table.rows()}
    assert ("Approved And Waiting" in leads, "Undecided" in leads) == (True, False)
    if release == SECOND:
        assert leads["Refresh Waiting"]["phone"] == "+377 93 00 00 24"
        assert "Delete Waiting" not in leads
        assert upgraded.sql("select * from own.leads where noco_record_id = %s", [LEADS["refreshed"]])


@of_the_first
def test_an_undone_delete_returns_when_a_person_asks_for_it_again(upgraded):
    [undone] = upgraded.must("rejections", "node/6")["rejections"]
    upgraded.must("approve", undone["plan_id"], "--by", "Ann", "--id", undone["action_id"])

    plan = upgraded.must("plan", "town")

    query = "select kind from ledger.action where plan_id = %s and osm_id = 6"
    assert ask(upgraded.sidecar_dsn, query, plan["plan_id"]) == [{"kind": "delete"}]


@of_the_first
def test_the_data_folder_of_an_embedded_server_opens_whole_and_gains_its_roles(release, stored, tmp_path):
    known = ["git", "cat-file", "-e", release]
    if not shutil.which("git") or subprocess.run(known, cwd=CHECKOUT, capture_output=True).returncode:
        pytest.skip(f"This copy has no commit {release}.")
    (code := tmp_path / "code").mkdir()
    town, environment = town_of(release, tmp_path, ""), unpacked(release, code)
    town.configure(sidecar=None, dbt_project=None)
    try:
        for command in (("restore", HERE / release / "sidecar.dump"), ("stop",)):
            old = [sys.executable, "-m", "osmleads", "--config", town.config, "sidecar", *command]
            subprocess.run(old, cwd=tmp_path, env=environment, check=True)

        town.must("status")

        dsn = town.workspace.sidecar_dsn()
        assert stored.lost_in(dsn) == {}
        assert ask(dsn, "select from pg_roles where rolname = 'osmleads_reports'") == [{}]
    finally:
        town.must("sidecar", "stop")
