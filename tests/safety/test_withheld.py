"""What markers and downstream rows leave to OSM, and where the rest is shown."""

from types import SimpleNamespace

import pytest

from osmleads.dbt.rules import shipped_project

ONE, TWO, MINE = "+377 93 00 00 01", "+377 93 00 00 02", "+377 93 55 55 55"
CHAIN = "https://chain.example"


@pytest.fixture(scope="module")
def story(story_town):
    town, table = story_town, story_town.table
    tags = {
        "enriched": {"email": "a@enriched.example"},
        "edited": {"phone": ONE},
        "sent": {"phone": ONE, "website": CHAIN},
        "branch": {"phone": ONE, "website": CHAIN},
        "gone_branch": {"phone": ONE, "website": CHAIN},
        "by_domain": {"phone": ONE, "website": "https://alone.example"},
    }
    objects = {case: town.add(f"n{n}", tags[case], name=f"Cafe {n}") for n, case in enumerate(tags, 1)}
    leads = SimpleNamespace(**{case: town.scraped_lead(name) for case, name in objects.items()})
    table.update(leads.enriched, by="workflow", Email_Found=True)
    table.update(leads.edited, phone=MINE)
    table.send_downstream(source_id=leads.sent, domain="chain.example", website=CHAIN)
    table.send_downstream(domain="alone.example")
    town.month("2026-01-01")
    town.remove(objects.pop("gone_branch"))
    for name in objects.values():
        town.retag(name, phone=TWO, addr__city="Monaco")
    town.retag(objects["enriched"], email="b@enriched.example")
    town.load("2026-02-01")
    return SimpleNamespace(town=town, leads=leads, plan=town.month("2026-04-01"))


def withheld(story):
    columns = "noco_record_id, field, lead_value, osm_value, reason"
    return {tuple(row.values()) for row in story.town.sql(f"select {columns} from reports.withheld_values")}


def test_a_marker_never_claims_a_blank(story):
    assert set(story.plan.changes_for(story.leads.enriched)) == {"phone", "city"}
    assert set(story.plan.changes_for(story.leads.sent)) == {"city"}


def test_a_chains_domain_stops_a_deletion_but_claims_no_field(story):
    assert story.plan.changes_for(story.leads.branch)["phone"] == TWO
    assert "phone" not in story.plan.changes_for(story.leads.by_domain)
    assert story.plan.changes_for(story.leads.gone_branch) == {"business_status": "CLOSED"}


def test_what_may_not_be_written_is_reported(story):
    assert withheld(story) == {
        (story.leads.enriched, "email", "a@enriched.example", "b@enriched.example", "marker_claims"),
        (story.leads.edited, "phone", MINE, TWO, "person_wrote"),
        (story.leads.sent, "phone", ONE, TWO, "used_downstream"),
        (story.leads.by_domain, "phone", ONE, TWO, "used_downstream"),
    }


def test_the_guides_query_finds_them(story):
    guide = (shipped_project() / "docs/guide/month.md").read_text()
    [query] = [query for query in guide.split(";") if "from reports.withheld_values" in query]

    assert {row["osm_value"] for row in story.town.sql(query)} == {TWO, "b@enriched.example"}


def test_explain_shows_the_value_and_names_the_downstream_row_and_its_key(story):
    shown = story.town.run("explain", story.leads.by_domain).stdout

    assert f'phone stays "{ONE}", although the map has "{TWO}": another table uses the lead.' in shown
    assert "a row of saas_leads (domain alone.example), by site alone.example" in shown


def test_a_value_that_someone_takes_over_is_no_longer_withheld(story):
    story.town.table.update(story.leads.edited, phone=TWO)
    story.town.snapshot()

    assert story.leads.edited not in {lead for lead, *_ in withheld(story)}
    story.town.plan()
    assert len(story.town.sql("select from ledger.withheld_value")) == 3
