"""What happens in the window between check and write is never lost."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from osmleads import fetch_relationships, is_safe_to_delete_noco_lead
from tests.support.proxy import followed_by, preceded_by, token_revoked, writes_nothing
from tests.support.writing import MINE, WORK, edit_in_the_window, without_stamps


@contextmanager
def before_each_entry(stage, trigger, body):
    stage.noco_sql(f"create function {trigger}() returns trigger language plpgsql as $$ begin {body}; end $$")
    stage.noco_sql(
        f"create trigger {trigger} before insert on nc_audit_v2 "
        f"for each row when (new.row_id is not null) execute function {trigger}()"
    )
    try:
        yield
    finally:
        stage.noco_sql(f"drop function {trigger} cascade")


@pytest.fixture(autouse=True)
def busy_server(stage):
    """The audit lags behind NocoDB's replies, and a person's entry is in well before ours."""
    seconds = f"case new.fk_user_id when '{stage.sandbox.writer_id}' then 0.5 else 0.2 end"
    with before_each_entry(stage, "lag_behind", f"perform pg_sleep({seconds}); return new"):
        yield


def test_an_edit_of_another_field_in_the_window_stands_and_is_not_taken_for_ours(stage):
    [action] = stage.approve("refresh")
    stage.proxy.inject(preceded_by(lambda: stage.person.update(action["noco_record_id"], city="Nice")))

    [warning] = stage.apply().warnings

    assert (warning.reason, stage.rows_of(action)[0]["city"]) == ("edited_meanwhile", "Nice")
    assert stage.sql(
        "select changed_fields from ledger.lead_change where noco_record_id = %s", action["noco_record_id"]
    ) == [{"changed_fields": ["city"]}]


@pytest.mark.parametrize("kind", ["refresh", "delete"])
def test_an_edit_that_the_write_wipes_out_is_put_back(stage, kind):
    [action] = stage.approve(kind)
    stage.proxy.inject(edit_in_the_window(stage, action))

    result = stage.apply()

    [row], [warning] = stage.rows_of(action), result.warnings
    assert (row["id"], row["phone"]) == (action["noco_record_id"], MINE)
    assert row["email"] == (action["values_before"] | action["values_after"])["email"]
    assert (warning.reason, MINE in warning.detail) == ("edit_overwritten", True)
    assert (result.applied, result.put_back, result.exit_code) == (1, 1, 0)
    assert stage.apply().put_back == 0


@pytest.mark.parametrize(
    ("kind", "value", "back"),
    [("refresh", "", ""), ("refresh", MINE, MINE), ("delete", "", None), ("delete", MINE, MINE)],
)
def test_an_edit_without_an_audit_entry_is_put_back_too(stage, kind, value, back):
    [action] = stage.approve(kind)
    edit = ("update {leads} set phone = %s where id = %s", value, action["noco_record_id"])
    stage.proxy.inject(preceded_by(lambda: stage.noco_sql(*edit)))

    assert stage.apply().put_back == 1
    assert stage.rows_of(action)[0]["phone"] == back


@pytest.mark.parametrize("kind", ["refresh", "delete"])
def test_a_blank_that_the_audit_of_a_batch_leaves_out_is_put_back(stage, kind):
    [action] = stage.approve(kind)
    stage.proxy.inject(preceded_by(lambda: stage.person.update(action["noco_record_id"], phone="")))

    assert stage.apply().put_back == 1
    assert not stage.rows_of(action)[0]["phone"]


def test_a_mark_that_is_set_as_the_lead_goes_to_the_trash_comes_back_with_it(stage, monkeypatch):
    monkeypatch.setattr("osmleads_writer.window.AUDIT_WAIT_SECONDS", 0)
    [action] = stage.approve("delete")

    def trash(request, forward):
        marked = 'update {leads} set "Email_Found" = true, __nc_deleted = true where id = %s'
        stage.noco_sql(marked, action["noco_record_id"])
        return writes_nothing(request, forward)

    stage.proxy.inject(trash)

    assert stage.apply().put_back == 1
    assert [row["Email_Found"] for row in stage.rows_of(action) if not row["__nc_deleted"]] == [True]


def test_an_audit_that_is_switched_off_is_waited_for_once(stage, monkeypatch, caplog):
    monkeypatch.setattr("osmleads_writer.window.AUDIT_WAIT_SECONDS", 0.1)
    actions = stage.approve("refresh", 2) + stage.approve("delete", 2)

    with before_each_entry(stage, "drop_entry", "return null"):
        result = stage.apply()

    assert (result.applied, stage.flaws(actions)) == (4, [])
    assert sum("audit has no entry" in message for message in caplog.messages) == 1


def test_an_audit_that_has_caught_up_is_waited_for_again(stage, monkeypatch):
    monkeypatch.setattr("osmleads_writer.window.AUDIT_WAIT_SECONDS", 0)
    stage.approve("refresh")
    [action] = stage.approve("delete")

    def edit_once_it_has():
        monkeypatch.undo()
        stage.noco_sql("begin; lock table nc_audit_v2; commit")
        stage.person.update(action["noco_record_id"], phone=MINE)

    stage.proxy.inject(None, preceded_by(edit_once_it_has))

    assert stage.apply().put_back == 1
    assert stage.rows_of(action)[0]["phone"] == MINE


def test_what_a_stopped_run_wiped_out_is_put_back_by_the_next(stage, monkeypatch):
    [action] = stage.approve("refresh")
    stage.proxy.inject(edit_in_the_window(stage, action), token_revoked)
    assert stage.apply().exit_code == 1
    stage.workspace.rules = replace(stage.workspace.rules, hash="changed since")
    monkeypatch.setattr("osmleads.jobs.applying.ensure_shared", lambda *_: None)

    assert stage.apply().put_back == 1
    assert stage.rows_of(action)[0]["phone"] == MINE


def test_a_value_is_not_put_back_over_a_newer_one(stage):
    [action] = stage.approve("refresh")
    stage.proxy.inject(edit_in_the_window(stage, action), token_revoked)
    stage.apply()
    stage.person.update(action["noco_record_id"], phone="112")

    assert stage.apply().skipped_by_reason == {"lead_changed": 1}
    assert stage.rows_of(action)[0]["phone"] == "112"


@pytest.mark.parametrize("work", ["commented on", "sent downstream"])
def test_a_lead_that_is_put_to_use_as_it_is_deleted_is_put_back(stage, work):
    [action] = stage.approve("delete")
    stage.proxy.inject(preceded_by(lambda: WORK[work](stage, action["values_before"])))

    [warning] = stage.apply().warnings

    [row] = stage.rows_of(action)
    assert (warning.reason, work in warning.detail) == ("used_meanwhile", True)
    assert without_stamps(row) | {"extra_json": None} == without_stamps(action["values_before"])
    assert is_safe_to_delete_noco_lead(row, fetch_relationships(row, config=stage.config))["decision"] != (
        "safe_to_delete"
    )


def test_a_lead_is_put_back_although_the_audit_has_no_value_for_the_edit(stage):
    [action] = stage.approve("delete")
    saved_again = {"phone": action["values_before"]["phone"]}
    stage.proxy.inject(preceded_by(lambda: stage.person.update(action["noco_record_id"], saved_again)))

    assert stage.apply().put_back == 1
    assert len(stage.rows_of(action)) == 1


def test_an_edit_on_top_of_our_write_does_not_enter_the_baseline(stage):
    [action] = stage.approve("refresh")
    stage.proxy.inject(followed_by(lambda: stage.person.update(action["noco_record_id"], phone="112")))

    [warning] = stage.apply().warnings

    [baseline] = stage.sql(
        "select source_owned_field_values as proven from ledger.noco_source_baseline "
        "where noco_record_id = %s and superseded_at is null",
        action["noco_record_id"],
    )
    assert (warning.reason, stage.rows_of(action)[0]["phone"]) == ("edited_meanwhile", "112")
    assert baseline["proven"]["phone"] == action["values_before"]["phone"]
