"""What happens between plan and apply is seen before the write."""

import pytest

from tests.support.proxy import followed_by
from tests.support.writing import WORK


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


def test_a_dry_run_runs_the_checks_and_writes_nothing(stage):
    actions = stage.approve("create", 2) + stage.approve("refresh", 2) + stage.approve("delete", 2)
    stage.person.comment(actions[-1]["noco_record_id"], "Keep")
    stage.scraper.create(osm_url=actions[0]["values_after"]["osm_url"])

    result = stage.apply(dry_run=True)

    assert (result.applied, result.would_apply) == (0, 4)
    assert result.skipped_by_reason == {"duplicate": 1, "commented": 1}
    assert stage.proxy.writes == []
    assert not any(map(stage.events, actions))
