"""Plans and actions that are never sent, on both sides of each limit."""

import json
from contextlib import contextmanager

import pytest
from psycopg.types.json import Jsonb

from osmleads.cli import main
from osmleads_core.sidecar.errors import Refused
from osmleads_core.sidecar.locks import writer_lock
from osmleads_writer.guards import delete_limit
from osmleads_writer.journal import Journal
from tests.support.proxy import followed_by


@contextmanager
def altered(stage, table, row_id, column, value):
    """As a superuser could, past the ledger's triggers."""
    if table == "action":
        [link] = stage.sql("select content_id from ledger.plan_action where id = %s", row_id)
        table, row_id = "action_content", link["content_id"]

    def put(value):
        stage.sql("set session_replication_role = replica")
        wrapped = Jsonb(value) if isinstance(value, dict) else value
        stage.sql(f"update ledger.{table} set {column} = %s where id = %s", wrapped, row_id)
        stage.sql("reset session_replication_role")

    [before] = stage.sql(f"select {column} from ledger.{table} where id = %s", row_id)
    put(value)
    try:
        yield
    finally:
        put(before[column])


def rehashed(stage):
    [now] = stage.sql("select ledger.actions_hash(%s) as hash", stage.plan_id)
    return altered(stage, "plan", stage.plan_id, "actions_hash", now["hash"])


def ago(stage, interval):
    return stage.sql("select now() - %s::interval as time", interval)[0]["time"]


def assert_refused(stage, why, **options):
    with pytest.raises(Refused, match=why):
        stage.apply(**options)
    assert stage.proxy.writes == []


def run(stage, capsys, *arguments):
    exit_code = main(["--config", str(stage.config), "apply", *map(str, arguments)])
    return exit_code, *capsys.readouterr()


def test_undecided_and_rejected_actions_are_not_sent(stage):
    stage.decide(stage.approve("create") + stage.approve("delete"), "rejected")

    result = stage.apply()

    assert (result.applied, result.exit_code, stage.proxy.writes) == (0, 0, [])
    assert result.undecided > 0


def test_an_approval_that_is_taken_back_during_the_run_counts(stage):
    _, second = stage.approve("create", 2)
    stage.proxy.inject(followed_by(lambda: stage.decide([second], "rejected")))

    assert stage.apply().applied == 1
    assert stage.rows_of(second) == []


@pytest.mark.parametrize(("kind", "count"), [("create", 4), ("refresh", 6), ("delete", 3)])
def test_a_rejection_between_the_check_and_the_intent_stops_that_write_alone(stage, monkeypatch, kind, count):
    stage.configure(writer={"update_batch": 2})
    *others, last = stage.approve(kind, count)
    add = Journal.add

    def reject_first(journal, event, findings):
        if event == "intent" and last["id"] in [found.action.id for found in findings]:
            stage.decide([last], "rejected")
        add(journal, event, findings)

    monkeypatch.setattr(Journal, "add", reject_first)
    result = stage.apply()

    assert (result.applied, result.exit_code, stage.events(last)) == (count - 1, 0, [])
    assert stage.flaws(others) + stage.flaws([last], finished=False) == []


def test_an_action_that_was_altered_after_its_approval_is_not_sent(stage):
    [action] = stage.approve("refresh")

    with altered(stage, "action", action["id"], "values_after", action["values_after"] | {"phone": "0"}):
        assert_refused(stage, "was altered after it was made")
        with rehashed(stage):
            assert_refused(stage, "altered after its approval")

    assert stage.apply().applied == 1


@pytest.mark.parametrize(
    ("kind", "values", "why"),
    [
        ("refresh", {"Email_Found": False}, "may not write"),
        ("refresh", {"source": "OSM"}, "may not write"),
        ("refresh", {"Id": 1}, "may not write"),
        ("refresh", {"osm_id": "9"}, "which OSM object"),
        ("refresh", {"osm_url": ""}, "which OSM object"),
        ("create", {"Offer_URL": ""}, "may not write"),
        ("delete", {"name": ""}, "may not write"),
        ("create", {"job_id": "another"}, "by which its row is found"),
    ],
)
def test_a_plan_is_not_trusted_beyond_the_writers_list(stage, kind, values, why):
    [action] = stage.undecided(kind, 1)

    with (
        altered(stage, "action", action["id"], "values_after", action["values_after"] | values),
        rehashed(stage),
    ):
        stage.decide([action], "approved")
        assert_refused(stage, why)


@pytest.mark.parametrize(
    ("column", "value", "why"),
    [
        ("superseded_by_plan_id", 1, "superseded by plan 1"),
        ("rules_hash", "x", "other rules"),
        ("noco_table_id", "x", "for the table x"),
    ],
)
def test_a_plan_that_is_not_current_is_refused(stage, column, value, why):
    stage.approve("create")

    with altered(stage, "plan", stage.plan_id, column, value):
        assert_refused(stage, why)


def test_a_refresh_may_fill_a_blank_id_with_its_own_object_only(stage):
    [action] = stage.undecided("refresh", 1)
    stage.noco_sql("update {leads} set osm_id = '' where id = %s", action["noco_record_id"])
    record = action["evidence_json"]["record"] | {"osm_id": ""}

    def filling(osm_id):
        return altered(stage, "action", action["id"], "values_after", {"osm_id": osm_id})

    with altered(stage, "action", action["id"], "record", record):
        with filling("999999"), rehashed(stage):
            stage.decide([action], "approved")
            assert_refused(stage, "which OSM object")
        with filling(str(action["osm_id"])), rehashed(stage):
            stage.decide([action], "approved")
            # Past the guards, it is the check of the row that finds that a script blanked the field.
            assert stage.apply().skipped_by_reason == {"fields_claimed": 1}


def test_a_plan_lasts_14_days(stage):
    stage.approve("create")

    with altered(stage, "plan", stage.plan_id, "created_at", ago(stage, "14 days 1 minute")):
        assert_refused(stage, "over 14 days old")
    with altered(stage, "plan", stage.plan_id, "created_at", ago(stage, "13 days 23:58")):
        assert stage.apply().applied == 1


def test_deletes_need_recent_data_and_other_actions_do_not(stage):
    [plan] = stage.sql("select source_snapshot_id as snapshot from ledger.plan where id = %s", stage.plan_id)

    def aged(interval):
        return altered(stage, "source_snapshot", plan["snapshot"], "data_time", ago(stage, interval))

    with aged("45 days 1 minute"):
        stage.approve("create")
        assert stage.apply().applied == 1
        stage.proxy.requests.clear()
        stage.approve("delete")
        assert_refused(stage, "45 days old; the limit is 45")
    with aged("44 days 23:58"):
        assert stage.apply(dry_run=True).pending == 0
    assert stage.apply().applied == 1


@pytest.mark.quick
def test_the_limit_on_deletes_is_one_percent_between_10_and_500():
    mapped = (0, 1099, 1100, 9804, 49_999, 50_000, 4_000_000)

    assert [delete_limit(leads) for leads in mapped] == [10, 10, 11, 98, 499, 500, 500]


def test_more_deletes_than_the_limit_need_their_exact_number(stage):
    stage.approve("delete", max(1, 11 - stage.approved_deletes()))
    deletes = stage.approved_deletes()

    with altered(stage, "plan", stage.plan_id, "mapped_leads", 100 * deletes - 1):
        for wrong in (None, deletes - 1, deletes + 1):
            assert_refused(stage, f"limit is {deletes - 1}.*--allow-deletes {deletes}", allow_deletes=wrong)
        assert stage.apply(allow_deletes=deletes, dry_run=True).would_apply > 0
    with altered(stage, "plan", stage.plan_id, "mapped_leads", 100 * deletes):
        assert stage.apply(allow_deletes=None).applied > 0


def test_a_second_writer_is_refused(stage):
    stage.approve("create")

    with stage.workspace.connect() as other, writer_lock(other):
        assert_refused(stage, "Another `osmleads apply` is running")


def test_a_drifted_schema_is_refused_before_a_run_and_in_it(stage):
    actions = stage.approve("create", 2)
    stage.proxy.inject(followed_by(lambda: stage.noco_sql("alter table {leads} add column notes text")))
    try:
        cut_short = stage.apply()
        assert (cut_short.exit_code, len(stage.proxy.writes)) == (1, 1)
        assert "drifted" in cut_short.refused[stage.plan_id]
        stage.proxy.requests.clear()
        assert_refused(stage, "drifted.*notes")
    finally:
        stage.noco_sql("alter table {leads} drop column notes")

    assert stage.apply().applied == 2
    assert stage.flaws(actions) == []


def test_a_read_role_that_can_write_is_warned_about(stage, capsys):
    assert "can write" not in run(stage, capsys, stage.plan_id)[2]

    (stage.folder / "admin-dsn").write_text(stage.sandbox.noco_admin_dsn)
    stage.configure(noco={"read_dsn_file": "admin-dsn"})

    assert "The read role can write" in run(stage, capsys, stage.plan_id)[2]


def test_a_wrong_token_is_one_sentence_and_changes_nothing(stage, capsys):
    [action] = stage.approve("create")
    (stage.folder / "token").write_text("not-the-token")
    stage.configure(noco={"token_file": "token"})

    exit_code, out, err = run(stage, capsys, stage.plan_id)

    assert (exit_code, out, len(err.splitlines())) == (1, "", 1)
    assert "refused the API token" in err
    assert "not-the-token" not in err
    assert (stage.proxy.writes, stage.events(action)) == ([], [])


@pytest.mark.parametrize(
    "arguments", [[], [1, "--all"], [0], ["x"], [2**70], [999], [1, "--allow-deletes", -1]]
)
def test_a_wrong_call_exits_2(stage, capsys, arguments):
    assert run(stage, capsys, *arguments)[0] == 2


def test_the_summary_gives_counts_by_reason(stage, capsys):
    stage.approve("create", 2)
    _, edited = stage.approve("refresh", 2)
    stage.person.update(edited["noco_record_id"], name="Ours")

    exit_code, out, _ = run(stage, capsys, "--all")

    assert exit_code == 1
    assert "applied 3 (refresh 1, create 2), skipped 1 (lead_changed 1), failed 0." in out
    assert f"refresh of lead {edited['noco_record_id']}: lead_changed (name)" in out

    exit_code, out, _ = run(stage, capsys, "--all", "--json")
    assert (exit_code, json.loads(out)["plan_ids"]) == (0, [])


def test_all_reports_a_refusal(stage, capsys):
    stage.approve("create")

    with altered(stage, "plan", stage.plan_id, "rules_hash", "x"):
        exit_code, out, _ = run(stage, capsys, "--all")

    assert exit_code == 3
    assert f"Refused: Plan {stage.plan_id} was made under other rules" in out
