"""A plan stores only what no earlier plan has, and every action reads as it was planned."""

import re

import psycopg
import pytest
from psycopg.types.json import Jsonb

from osmleads.planning.approving import approve
from osmleads.planning.freezing import freeze_plan
from osmleads.review.queries import ACTIONS_BY_ID
from osmleads_core.noco.contract import COLUMNS
from osmleads_core.sidecar.connection import scalar
from osmleads_core.sidecar.errors import Refused
from tests.support.open_rows import propose

LEAD = dict.fromkeys([*(column.name for column in COLUMNS), "extra_json"]) | {
    "name": "Blue Door",
    "phone": "1",
}
PLANNED = """
    select *, 'node' as osm_type, null::bigint as undoes_action_id from jsonb_to_recordset(%(actions)s) as action (
        kind text, noco_record_id bigint, osm_id bigint, values_before jsonb, values_after jsonb, reasons text[],
        evidence_json jsonb, fingerprint text
    )
"""


def month(number, lead=LEAD, version=1, tags_text='{"name": "Blue Door"}'):
    """A delete, a refresh and a create, with the same fingerprints whatever the arguments."""
    payload = {"tags": {"name": "Blue Door"}, "lat": 43.7, "lon": 7.4, "version": version}
    evidence = {"payload": payload, "snapshot_id": f"month {number}"}
    written = {"phone": "2", "raw_tags_json": tags_text, "scraped_at": f"2026-0{number}-01T00:00:00"}
    rows = [
        (
            "delete",
            1,
            lead,
            {},
            [f"absent {number} times"],
            {"record": lead, "presence": {"missing": number}},
        ),
        ("refresh", 2, {"phone": "1"}, written, ["phone changed"], {"record": lead}),
        ("create", None, {}, written | {"job_id": f"run {number}"}, ["new"], {}),
    ]
    names = ("kind", "noco_record_id", "values_before", "values_after", "reasons", "evidence_json")
    return [
        dict(zip(names, (*row, evidence | more), strict=True)) | {"osm_id": place, "fingerprint": row[0]}
        for place, (*row, more) in enumerate(rows)
    ]


@pytest.fixture
def ledger(story_town):
    with story_town.workspace.connect() as connection, connection.transaction(force_rollback=True):
        yield connection


@pytest.fixture
def freeze(ledger, story_town):
    """Checks that the plan reads as it was given, and says how many contents it added."""

    def freeze(actions):
        count = "select count(*) from ledger.action_content"
        before, run_id = scalar(ledger, count), actions[-1]["values_after"]["job_id"]
        options = {"actions_query": PLANNED, "params": {"actions": Jsonb(actions)}, "run_id": run_id}
        plan = freeze_plan(ledger, story_town.workspace, region="town", kind="sync", **options)
        read = f"select {', '.join(actions[0])} from ledger.action where plan_id = %s order by id"
        assert ledger.execute(read, [plan["plan_id"]]).fetchall() == actions
        return scalar(ledger, count) - before

    return freeze


def test_the_same_open_actions_are_stored_once_however_many_months_plan_them(freeze):
    assert [freeze(month(number)) for number in (1, 2, 3)] == [3, 0, 0]


@pytest.mark.parametrize(
    ("difference", "stored"),
    [
        ({"version": 2}, 3),
        ({"lead": LEAD | {"email": "hello@blue.test"}}, 2),
        ({"lead": LEAD | {"extra_json": {"notes": None}}}, 2),
        ({"lead": {"name": "Blue Door", "phone": "1"}}, 2),
        ({"tags_text": '{"name":"Blue Door"}'}, 2),
    ],
)
def test_other_content_under_the_same_fingerprint_is_stored_anew(freeze, difference, stored):
    freeze(month(1))

    assert freeze(month(2, **difference)) == stored


def test_tags_and_a_deleted_row_are_each_stored_once(ledger, freeze):
    freeze(month(1))

    stored = scalar(
        ledger, "select jsonb_object_agg(kind, content::text) from ledger.action_content as content"
    )
    copies = {kind: text.count("Blue Door") for kind, text in stored.items()}
    assert copies == {"delete": 1, "refresh": 1, "create": 0}
    assert scalar(ledger, "select count(*) from ledger.osm_tags") == 1


@pytest.mark.parametrize(
    "change",
    [
        """update ledger.action_content set values_after = '{"phone": "0"}'""",
        """update ledger.action_context set values_after = '{"phone": "0"}'""",
        "update ledger.plan_action set context_number = 1",
        "delete from ledger.action_content where kind = 'create'",
        "delete from ledger.action_context",
        "delete from ledger.osm_tags",
    ],
)
def test_no_part_can_change_and_a_change_past_the_triggers_is_noticed_and_not_inherited(
    ledger, freeze, change
):
    freeze(month(1))
    with pytest.raises(psycopg.IntegrityError), ledger.transaction():
        ledger.execute(change)

    ledger.execute(f"set session_replication_role = replica; {change}; reset session_replication_role")

    with pytest.raises(Refused, match="was altered"):
        approve(ledger, scalar(ledger, "select max(id) from ledger.plan"), "Ann", kinds=["refresh"])
    freeze(month(2))


def test_one_action_is_shown_without_working_out_the_others(ledger, story_town):
    propose(ledger, story_town.workspace, "create", range(2000))
    ledger.execute("analyze ledger.plan_action, ledger.action_content")
    ids = scalar(ledger, "select array[max(id)] from ledger.action")

    steps = scalar(ledger, f"explain (analyze, format json) {ACTIONS_BY_ID}", {"ids": ids})

    assert max(map(int, re.findall(r"'Actual Loops': (\d+)", str(steps)))) < 10
