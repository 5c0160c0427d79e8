"""A report records nothing, and its hash depends on the data and the rules alone."""

from types import SimpleNamespace

import pytest

from osmleads.dbt.rules import shipped_project

NAMES = ["İskele", "ISIK", "Straße 1", "Ægir", "éclair", "Zebra", "Ñandú", "寿司屋"]


def ledger_rows(town):
    tables = town.sql("select tablename from pg_tables where schemaname = 'ledger'")
    return {
        name: town.sql(f"select count(*), sum(hashtext(t::text)) from ledger.{name} as t")
        for name in (table["tablename"] for table in tables)
    }


@pytest.fixture(scope="module")
def story(story_town):
    town = story_town
    for number, name in enumerate(NAMES, 1):
        town.add(
            f"n{number}",
            name=name,
            addr__street="Rue İris",
            addr__housenumber=str(number),
            addr__city="Monaco",
        )
    town.add("n20", name="Portal Bar", website="portal.mc/bar", phone="+377 93 20 20 20")
    row = {"source": "gmaps", "country": "MC", "city": "Monaco", "category": "cafe"}
    leads = [
        town.scraped_lead("n1", Email_Found=True),
        town.scraped_lead("n2"),
        town.scraped_lead("n2"),
        town.lead(**row, name="STRASSE 1", address="Rue Iris 3"),
        town.lead(**row, name="Aegir Cafe", address="Rue Iris"),
        town.lead(**row, name="Portal Bar", website="portal.mc", phone="93202020"),
        town.lead(**row, name="Nobody"),
    ]
    town.snapshot()
    town.load("2026-01-01")
    before = ledger_rows(town)
    report = town.plan(report_only=True)
    return SimpleNamespace(town=town, leads=leads, report=report, before=before, after=ledger_rows(town))


def test_report_only_writes_no_ledger_row(story):
    assert story.report.id is None
    assert story.report.summary["adopted"] == {"rank_1": 1, "rank_3": 1, "rank_6": 1}
    assert story.after == story.before


@pytest.mark.real_dbt
def test_the_hash_is_the_same_across_row_order_threads_and_locale(story, postgres):
    town = story.town
    original = town.sidecar_dsn
    for lead in reversed(story.leads):
        town.table.sql(f"update {town.table.relation} set name = name where id = %s", [lead])
    town.sidecar_dsn = postgres.create_database(locale="tr-TR")
    (town.folder / "sidecar-dsn").write_text(town.sidecar_dsn)
    town.configure(sidecar={"threads": 1})
    try:
        town.snapshot()
        town.load("2026-01-01")
        assert town.plan().summary["report_hash"] == story.report.summary["report_hash"]
    finally:
        postgres.drop_database(town.sidecar_dsn)
        town.sidecar_dsn = original
        (town.folder / "sidecar-dsn").write_text(original)


def test_the_hash_covers_protection_reasons(story):
    story.town.table.comment(story.leads[-1])
    story.town.snapshot()

    recorded = story.town.plan()

    assert recorded.summary["actions"] == story.report.summary["actions"]
    assert recorded.summary["report_hash"] != story.report.summary["report_hash"]


def test_after_a_rule_changes_the_mappings_it_would_not_make_are_listed(story):
    if not story.town.sql("select from ledger.plan"):
        story.town.plan()
    (seed,) = (shipped_project() / "seeds").rglob("shared_hosts.csv")
    (story.town.folder / "seeds").mkdir()
    (story.town.folder / "seeds" / seed.name).write_text(seed.read_text() + "portal.mc,profiles\n")

    plan = story.town.plan()

    (doubt,) = plan.summary["mappings_in_doubt"]["first"]
    assert (doubt["adoption_rule"], doubt["cause"]) == ("rank_3", "the rules changed")
    assert plan.object_of(doubt["noco_record_id"]) == "n20"
