"""Against the real NocoDB: leads that are safe to delete, each of which then gets one foreign value."""

import json
from types import SimpleNamespace

import pytest

from osmleads import fetch_relationships, is_safe_to_delete_noco_lead
from osmleads.demo.old_scraper import scraped_record
from osmleads_core.noco.contract import COLUMNS

# docs/reference/safety.md gives the reason for each.
HARMLESS = {"id", "nc_order"}
NOT_IN_THE_API = {
    "created_at",
    "updated_at",
    "created_by",
    "updated_by",
    "nc_order",
    "nc_row_meta",
    "__nc_deleted",
}
NAMES = [column.name for column in COLUMNS if column.name != "id"]
DOWNSTREAM = {
    "source_id": lambda lead, site: ("source_id", f" {lead}.0"),
    "domain": lambda lead, site: ("domain", f"WWW.{site.upper()}"),
    "website": lambda lead, site: ("website", f"http://{site}/contact?utm_source=x"),
    "email": lambda lead, site: ("email", f" {site.title()}@Gmail.com"),
    "email_domain": lambda lead, site: ("email", f"chef@{site}"),
}
CASES = [
    *[f"script {name}" for name in NAMES],
    *[f"person {name}" for name in NAMES if name not in NOT_IN_THE_API],
    *[f"downstream {key}" for key in DOWNSTREAM],
    "comment",
]


def foreign_value(name):
    db_type = next(column.db_type for column in COLUMNS if column.name == name)
    by_type = {"bool": True, "boolean": True, "timestamp": "2030-01-02 03:04:05", "bigint": 7, "numeric": 4.5}
    by_name = {"nc_row_meta": json.dumps({"note": 1}), "email": "mine@example.org", "nc_order": 0.5}
    return by_name.get(name, by_type.get(db_type, "https://mine.example/x"))


@pytest.fixture(scope="module")
def story(noco_story_town):
    town, noco = noco_story_town, noco_story_town.table
    cases = [*CASES, "untouched", "same_mail_host"]
    sites = {case: f"cafe{number}.mc" for number, case in enumerate(cases, 1)}
    for number, site in enumerate(sites.values(), 1):
        town.add(f"n{number}", name=f"Cafe {number}", website=f"https://{site}", email=f"{site}@gmail.com")
    records = [scraped_record(item, "MC", "Monaco") for item in town.objects.values()]
    leads = dict(zip(cases, noco.scraper.create_many(records), strict=True))
    town.snapshot()
    town.load("2026-01-01")
    town.objects.clear()
    town.load("2026-02-01")
    town.load("2026-04-01")
    before = town.plan()

    edits = {}
    for case, lead in leads.items():
        writer, _, name = case.partition(" ")
        if writer == "script":
            noco.sql(f'update {noco.relation} set "{name}" = %s where id = %s', [foreign_value(name), lead])
        elif writer == "person":
            edits[lead] = {name: foreign_value(name)}
        elif writer == "downstream":
            column, value = DOWNSTREAM[name](lead, sites[case])
            noco.sql(f"insert into {noco.sandbox.downstream_relation} ({column}) values (%s)", [value])
    noco.person.update_many(edits)
    noco.person.comment(leads["comment"], "Call them on Monday")
    town.snapshot()
    return SimpleNamespace(town=town, noco=noco, leads=leads, before=before, after=town.plan())


def test_at_first_every_lead_is_safe_to_delete(story):
    assert [case for case, lead in story.leads.items() if story.before.kinds_for(lead) != ["delete"]] == []


def test_a_foreign_value_in_any_column_a_comment_or_a_downstream_row_stops_the_deletion(story):
    deleted = {case for case, lead in story.leads.items() if "delete" in story.after.kinds_for(lead)}

    assert deleted == {"untouched", "same_mail_host", *(f"script {name}" for name in HARMLESS & set(NAMES))}


def test_the_function_agrees_with_the_model_on_records_from_the_api(story):
    records = {record["id"]: record for record in story.noco.person.rows()}
    for case, lead in story.leads.items():
        answer = is_safe_to_delete_noco_lead(
            records[lead], fetch_relationships(lead, config=story.town.config)
        )

        # A trashed row is not assessed at all.
        modelled = story.after.assessments.get(lead, {"safety": {"decision": "unknown"}})
        assert answer["decision"] == modelled["safety"]["decision"], (case, answer)


def test_a_failed_lookup_stops_every_deletion_and_then_the_untouched_lead_goes(story):
    town, lead, downstream = story.town, story.leads["untouched"], story.noco.sandbox.downstream_relation
    story.noco.sql(f"alter table {downstream} rename to elsewhere")
    try:
        town.snapshot()
        blind = town.plan()
    finally:
        story.noco.sql(f"alter table elsewhere rename to {downstream.rpartition('.')[2]}")
    town.snapshot()
    rows = len(story.noco.rows())

    plan = town.plan()
    town.approve(plan.id, "delete")
    applied = town.must("apply", plan.id)

    assert (blind.actions, blind.assessments[lead]["safety"]["decision"]) == ([], "unknown")
    assert (applied["applied"], story.noco.row(lead), len(story.noco.rows())) == (3, None, rows - 3)
