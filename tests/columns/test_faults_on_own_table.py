"""Without `job_id`, each action still takes effect exactly once, and nobody's work is lost."""

import pytest

from benchmarks.faults import survive, survive_kill
from tests.support.proxy import lost_after, lost_before, preceded_by
from tests.support.tables import OwnTable
from tests.support.writing import KINDS, Stage


@pytest.fixture(scope="module")
def prepared(sandbox, towns):
    table = OwnTable(sandbox)
    stage = Stage(
        sandbox, towns.postgres.create_database(towns.template), towns.folders.mktemp("stage"), table
    )
    stage.prepare(creates=24, refreshes=20, deletes=12)
    yield stage
    stage.close()
    table.drop()


@pytest.fixture
def stage(prepared):
    yield prepared
    prepared.tidy()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "fault", ["reply lost after the commit", "time-out whose write lands later", "200 that wrote nothing"]
)
def test_a_fault_leaves_no_flaw(stage, kind, fault):
    assert survive(stage, kind, fault) == []


def test_a_kill_just_after_a_post_leaves_no_flaw(stage):
    assert survive_kill(stage, "create", 2) == []


def test_a_persons_row_for_the_same_object_is_not_taken_for_our_lost_one(stage):
    [action] = stage.approve("create")
    typed = {"Company": "Mine", "OSM link": action["values_after"]["osm_url"]}
    stage.proxy.inject(lambda *call: (stage.person.create(typed), lost_after(*call))[1])

    assert stage.apply().applied == 1

    theirs, ours = stage.rows_of(action)
    mapped = stage.sql(
        "select noco_record_id from ledger.noco_lead_mapping where osm_id = %s", action["osm_id"]
    )
    assert (theirs["Company"], mapped) == ("Mine", [{"noco_record_id": ours["id"]}])


def test_a_persons_equal_row_does_not_pass_for_a_post_that_never_landed(stage):
    [action] = stage.approve("create")
    stage.proxy.inject(
        lambda request, forward: (stage.person.create(request.rows[0]), lost_before(request, forward))[1]
    )

    result = stage.apply()

    assert (result.applied, dict(result.skipped_by_reason), len(stage.rows_of(action))) == (
        0,
        {"duplicate": 1},
        1,
    )
    assert stage.sql("select from ledger.noco_lead_mapping where osm_id = %s", action["osm_id"]) == []


def test_a_note_that_is_typed_as_its_lead_is_deleted_comes_back_with_it(stage):
    [action] = stage.approve("delete")
    work = {"email": "Call on Monday", "Stage": "Won"}
    stage.proxy.inject(preceded_by(lambda: stage.person.update(action["noco_record_id"], work)))

    assert stage.apply().put_back == 1

    [row] = stage.rows_of(action)
    assert {title: row[title] for title in work} == work
