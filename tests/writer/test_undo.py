"""Apply, then undo: one history, and what must hold at its end."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from osmleads.cli import main
from osmleads.planning.undoing import undo_plan
from osmleads_core.sidecar.errors import WrongCall
from tests.support.proxy import answers, lost_after, writes_nothing
from tests.support.writing import KINDS, new_stage, without_stamps


def table(stage):
    rows = stage.noco_sql("select to_jsonb(lead) as row from {leads} as lead")
    return {each["row"]["id"]: without_stamps(each["row"]) for each in rows}


def baselines(stage, action):
    return stage.sql(
        "select source_payload_hash, source_owned_field_values, provenance_evidence_json "
        "from ledger.noco_source_baseline where noco_record_id = %s order by id",
        action["noco_record_id"],
    )


@pytest.fixture(scope="module")
def history(request):
    """Of each kind the first two actions are left in peace, and each of the others meets some trouble."""
    stage = new_stage(request)
    stage.prepare(creates=8, refreshes=8, deletes=8)
    past = SimpleNamespace(stage=stage, before=table(stage))
    created, refreshed, deleted = (stage.approve(kind, 8) for kind in KINDS)
    past.created, past.refreshed, past.deleted = created, refreshed, deleted
    [trashed] = stage.rows_of(deleted[2])

    def trash_one(request, forward):
        if request.method == "DELETE" and request.rows == [{"Id": trashed["id"]}]:
            stage.noco_sql("update {leads} set __nc_deleted = true where id = %s", trashed["id"])
            return writes_nothing(request, forward)
        return forward(request)

    stage.proxy.inject(then=trash_one)
    assert stage.apply().applied == 24

    def lead(action):
        return stage.rows_of(action)[0]["id"]

    stage.person.update(lead(created[2]), name="Renamed")
    stage.person.comment(lead(created[3]), "Promising")
    stage.person.update(lead(refreshed[2]), phone="112")
    stage.person.update(lead(refreshed[3]), website="https://chosen.example/")
    stage.person.delete(lead(refreshed[4]))
    stage.scraper.create(source="OSM", osm_url=deleted[3]["values_before"]["osm_url"])

    past.first_undo = undo_plan(stage.workspace, stage.plan_id)
    past.undo = undo_plan(stage.workspace, stage.plan_id)
    undo_id = past.undo["plan_id"]
    past.unapproved = stage.apply(undo_id)
    for kind, count in past.undo["actions"].items():
        stage.approve(kind, count, undo_id)
    stage.person.comment(lead(created[4]), "Wait")
    stage.scraper.create(
        source="gmaps", **{name: deleted[4]["values_before"][name] for name in ("name", "phone")}
    )

    def unwilling(request, forward):
        old_id = request.rows[0].get("Id") if request.method == "POST" else None
        if old_id == deleted[5]["noco_record_id"]:
            return answers(400)(request, forward)
        if old_id == deleted[6]["noco_record_id"]:
            return forward(replace(request, path=request.path.partition("?")[0]))
        return lost_after(request, forward) if old_id == deleted[7]["noco_record_id"] else forward(request)

    stage.proxy.inject(then=unwilling)
    past.result = stage.apply(undo_id)
    stage.proxy.heal()
    past.after = table(stage)
    past.next_plan = stage.plan()
    return past


def test_what_nobody_touched_is_as_it_was_but_for_the_stamps(history):
    untouched = history.refreshed[:2] + history.refreshed[5:] + history.deleted[:2] + history.deleted[7:]

    for action in untouched:
        assert history.after[action["noco_record_id"]] == history.before[action["noco_record_id"]]
    assert [history.stage.rows_of(action) for action in history.created[:2] + history.created[5:]] == [[]] * 5


def test_an_undo_writes_blanks(history):
    action = history.refreshed[0]

    assert action["values_after"]["email"]
    assert history.after[action["noco_record_id"]]["email"] == ""


def test_an_undo_needs_approval_and_supersedes_the_one_before(history):
    query = "select id, superseded_by_plan_id from ledger.plan where id in (%s, %s) order by id"
    undone, first = history.stage.sql(query, history.stage.plan_id, history.first_undo["plan_id"])

    assert history.unapproved.applied == 0
    assert first["superseded_by_plan_id"] == history.undo["plan_id"]
    assert undone["superseded_by_plan_id"] == history.next_plan
    assert history.first_undo["report_hash"] == history.undo["report_hash"]


def test_what_someone_changed_since_is_left_and_reported(history):
    left = {each["action_id"]: each["reason"] for each in history.undo["left"]}

    assert left == {
        history.created[2]["id"]: "lead_changed",
        history.created[3]["id"]: "protected",
        history.refreshed[2]["id"]: "fields_claimed",
        history.refreshed[4]["id"]: "lead_gone",
        history.deleted[3]["id"]: "duplicate",
    }
    assert history.result.skipped_by_reason == {"duplicate": 1, "commented": 1}
    assert all(history.stage.rows_of(action) for action in history.created[2:5])
    assert history.stage.rows_of(history.deleted[4]) == []


def test_a_refresh_goes_back_around_the_field_that_a_person_took(history):
    for action, theirs in [
        (history.refreshed[2], {"phone": "112"}),
        (history.refreshed[3], {"website": "https://chosen.example/"}),
    ]:
        assert history.after[action["noco_record_id"]] == history.before[action["noco_record_id"]] | theirs


def test_the_earlier_baseline_is_reinstated_as_a_new_row(history):
    first, refreshed, reinstated = baselines(history.stage, history.refreshed[0])
    assert first == reinstated != refreshed

    first, reinstated = baselines(history.stage, history.deleted[0])
    assert first == reinstated


@pytest.mark.parametrize("place", [2, 5, 6], ids=["old row in the trash", "id refused", "id ignored"])
def test_where_the_server_will_not_give_the_old_id_the_lead_returns_under_a_new_one(history, place):
    action = history.deleted[place]
    [row] = [row for row in history.stage.rows_of(action) if not row["__nc_deleted"]]
    mapped = history.stage.sql(
        "select noco_record_id, adoption_rule from ledger.noco_lead_mapping where active and osm_id = %s",
        action["osm_id"],
    )

    assert without_stamps(row) == history.before[action["noco_record_id"]] | {"id": row["id"]}
    assert mapped == [{"noco_record_id": row["id"], "adoption_rule": "restored"}]
    assert ("new_id", row["id"]) in [(note.reason, note.noco_record_id) for note in history.result.warnings]


def test_tombstones_stand_for_exactly_the_leads_that_are_gone(history):
    standing = history.stage.sql(
        "select (prior_osm_identities #>> '{0,osm_id}')::bigint as id from ledger.osm_lead_tombstone "
        "where superseded_at is null order by 1"
    )
    gone = history.deleted[3:5] + history.created[:2] + history.created[5:]

    assert [each["id"] for each in standing] == [action["osm_id"] for action in gone]


def test_nothing_that_was_undone_is_proposed_again(history):
    # A restored lead's business is still gone, so it is marked as closed, which is no repeat.
    proposed = history.stage.sql(
        "select kind, osm_id from ledger.action where plan_id = %s "
        "and evidence_json -> 'changed_fields' is distinct from '[\"business_status\"]'",
        history.next_plan,
    )

    assert proposed == []


def test_a_second_undo_offers_only_what_is_left(history, capsys):
    assert main(["--config", str(history.stage.config), "undo", str(history.stage.plan_id)]) == 0

    told = capsys.readouterr().out
    assert "0 to create, 0 to refresh, 0 to delete, 1 to restore" in told
    assert f"Left action {history.created[2]['id']}, create of lead" in told


def test_an_undo_cannot_be_undone(history):
    with pytest.raises(WrongCall, match="itself an undo"):
        undo_plan(history.stage.workspace, history.undo["plan_id"])
