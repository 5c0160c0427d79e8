"""What happens between plan and apply, or in the window between check and write, is never lost unseen."""

from dataclasses import replace

import pytest

from osmleads import fetch_relationships, is_safe_to_delete_noco_lead
from tests.support.proxy import followed_by, preceded_by, token_revoked
from tests.support.writing import without_stamps

MINE = "+33 6 11 22 33 44"


def send_downstream(stage, **row):
    [(column, value)] = row.items()
    stage.noco_sql(f"insert into {stage.sandbox.downstream_relation} ({column}) values (%s)", value)


WORK = {
    "edited": lambda stage, lead: stage.person.update(lead["id"], city="Elsewhere"),
    "edited by SQL": lambda stage, lead: stage.noco_sql(
        "update {leads} set area = 'x' where id = %s", lead["id"]
    ),
    "enriched": lambda stage, lead: stage.scraper.update(lead["id"], Email_Found=True),
    "commented on": lambda stage, lead: stage.person.comment(lead["id"], "Call on Monday"),
    "sent downstream": lambda stage, lead: send_downstream(stage, source_id=str(lead["id"])),
    "sent downstream by site": lambda stage, lead: send_downstream(stage, website=lead["website"]),
    "deleted": lambda stage, lead: stage.person.delete(lead["id"]),
    "trashed": lambda stage, lead: stage.noco_sql(
        "update {leads} set __nc_deleted = true where id = %s", lead["id"]
    ),
}


@pytest.mark.parametrize(
    ("kind", "when_downstream"), [("refresh", "fields_claimed"), ("delete", "protected")]
)
def test_a_lead_that_was_worked_on_is_skipped_and_its_neighbour_is_not(stage, kind, when_downstream):
    *worked_on, untouched = stage.approve(kind, len(WORK) + 1)
    for action, work in zip(worked_on, WORK.values(), strict=True):
        work(stage, stage.rows_of(action)[0])
    before = [stage.rows_of(action) for action in worked_on]

    result = stage.apply()

    assert [result.skips[action["id"]].reason for action in worked_on] == [
        *["lead_changed"] * 3,
        "commented",
        *[when_downstream] * 2,
        *["lead_gone"] * 2,
    ]
    assert [stage.rows_of(action) for action in worked_on] == before
    assert (result.applied, result.exit_code, stage.flaws([untouched])) == (1, 1, [])

    assert stage.apply().skipped == len(WORK)
    assert stage.events(worked_on[0]) == ["skipped"]


@pytest.mark.parametrize("table", ["nc_comments", "saas_leads"])
def test_evidence_that_cannot_be_read_holds_refreshes_and_deletes(stage, table):
    actions = stage.approve("refresh") + stage.approve("delete")
    stage.noco_sql(f"alter table {table} rename to away")
    try:
        assert stage.apply().skipped == 2
    finally:
        stage.noco_sql(f"alter table away rename to {table}")

    assert stage.apply().applied == 2
    assert stage.flaws(actions) == []


def test_a_lead_that_is_worked_on_while_the_batch_before_is_written_is_skipped(stage):
    stage.configure(writer={"update_batch": 2})
    *_, edited, commented = stage.approve("refresh", 5)

    def work():
        stage.person.update(edited["noco_record_id"], city="Nice")
        stage.person.comment(commented["noco_record_id"], "Mine")

    stage.proxy.inject(None, followed_by(work))

    assert stage.apply().skipped_by_reason == {"lead_changed": 1, "commented": 1}


def test_a_detached_lead_is_left(stage):
    [action] = stage.approve("refresh")
    stage.sql(
        "update ledger.noco_lead_mapping set active = false, ended_reason = 'detached' "
        "where noco_record_id = %s",
        action["noco_record_id"],
    )

    assert stage.apply().skipped_by_reason == {"mapping_ended": 1}


def test_a_business_that_another_scraper_has_just_added_is_not_created(stage):
    actions = stage.approve("create", 6)
    by_id, by_url, by_phone, by_site, namesake, switchboard = (action["values_after"] for action in actions)
    stage.scraper.create_many(
        [
            {"source": "OSM", "osm_type": "node", "osm_id": by_id["osm_id"]},
            {"source": "OSM", "osm_url": by_url["osm_url"]},
            {
                "source": "gmaps",
                "name": by_phone["name"].upper(),
                "phone": by_phone["phone"].replace(" ", ""),
            },
            {
                "source": "gmaps",
                "name": f"Café {by_site['name']}",
                "website": by_site["website"] + "?utm_source=x",
            },
            {"source": "gmaps", "name": namesake["name"], "city": "Brest", "address": "2 Quai Neuf"},
            {"source": "gmaps", "name": "Town Hall", "phone": switchboard["phone"]},
        ]
    )

    result = stage.apply()

    assert list(result.skips) == [action["id"] for action in actions[:4]]
    assert result.skipped_by_reason == {"duplicate": 4}
    assert stage.flaws(actions[4:]) == []


def test_a_rival_that_arrives_between_two_batches_is_seen(stage):
    _, second = stage.approve("create", 2)
    stage.proxy.inject(followed_by(lambda: stage.scraper.create(osm_url=second["values_after"]["osm_url"])))

    assert list(stage.apply().skips) == [second["id"]]


def test_a_rival_that_commits_behind_a_higher_id_is_seen(stage):
    *_, third = stage.approve("create", 3)
    stage.configure(writer={"create_batch": 1})
    [drawn] = stage.noco_sql(
        "select nextval(pg_get_serial_sequence(%s, 'id')) as id", stage.sandbox.noco_relation
    )
    commit = (
        "insert into {leads} (id, osm_url) values (%s, %s)",
        drawn["id"],
        third["values_after"]["osm_url"],
    )
    stage.proxy.inject(None, followed_by(lambda: stage.noco_sql(*commit)))

    assert list(stage.apply().skips) == [third["id"]]


def test_an_old_row_that_is_edited_into_the_business_is_seen_at_the_next_scan(stage, monkeypatch):
    monkeypatch.setattr("osmleads_writer.late_leads.RESCAN_SECONDS", 0)
    _, second = stage.approve("create", 2)
    [old] = stage.undecided("refresh", 1)
    stage.decide([old], "rejected")
    same = {name: second["values_after"][name] for name in ("name", "phone")}
    stage.proxy.inject(followed_by(lambda: stage.person.update(old["noco_record_id"], **same)))

    assert list(stage.apply().skips) == [second["id"]]


def test_an_edit_of_another_field_in_the_window_stands_and_is_not_taken_for_ours(stage):
    [action] = stage.approve("refresh")
    stage.proxy.inject(preceded_by(lambda: stage.person.update(action["noco_record_id"], city="Nice")))

    [warning] = stage.apply().warnings

    assert (warning.reason, stage.rows_of(action)[0]["city"]) == ("edited_meanwhile", "Nice")
    assert stage.sql(
        "select changed_fields from ledger.lead_change where noco_record_id = %s", action["noco_record_id"]
    ) == [{"changed_fields": ["city"]}]


def edit_in_the_window(stage, action):
    def edit():
        stage.person.update(action["noco_record_id"], phone=MINE)
        stage.wait_for_audit(action["noco_record_id"])

    return preceded_by(edit)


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


@pytest.mark.parametrize("value", ["", MINE])
def test_an_edit_without_an_audit_entry_is_put_back_too(stage, value):
    [action] = stage.approve("refresh")
    edit = ("update {leads} set phone = %s where id = %s", value, action["noco_record_id"])
    stage.proxy.inject(preceded_by(lambda: stage.noco_sql(*edit)))

    assert stage.apply().put_back == 1
    assert stage.rows_of(action)[0]["phone"] == value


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
    stage.proxy.inject(preceded_by(lambda: stage.person.update(action["noco_record_id"], phone="")))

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


def test_a_dry_run_runs_the_checks_and_writes_nothing(stage):
    actions = stage.approve("create", 2) + stage.approve("refresh", 2) + stage.approve("delete", 2)
    stage.person.comment(actions[-1]["noco_record_id"], "Keep")
    stage.scraper.create(osm_url=actions[0]["values_after"]["osm_url"])

    result = stage.apply(dry_run=True)

    assert (result.applied, result.would_apply) == (0, 4)
    assert result.skipped_by_reason == {"duplicate": 1, "commented": 1}
    assert stage.proxy.writes == []
    assert not any(map(stage.events, actions))
