"""One town's half year, with a lead for each fate."""

import copy
from types import SimpleNamespace

from psycopg.conninfo import make_conninfo

from osmleads_core.sidecar.server import ANALYST

CROWD = [f"n{number}" for number in range(100, 106)]
NEIGHBOURS = [f"n{number}" for number in range(110, 117)]


def tell_story(town, postgres):
    """Three plans: January's adopts, May's is applied, and June's waits."""

    def lead(name_of_object, name, **tags):
        return town.scraped_lead(town.add(name_of_object, name=name, **tags))

    leads = SimpleNamespace(
        refreshed=lead("n1", "Blue Door", phone="+377 93 00 00 01"),
        deleted=lead("n2", "Last Orders"),
        edited=lead("n3", "Kept By Hand"),
        missing=lead("n4", "Lately Gone"),
        stripped=lead("w5", "Old Mill", website="https://old-mill.example"),
        rejected=lead("n6", "Second Thoughts"),
        unmatched=town.lead(
            source="gmaps", name="Nowhere\x1b[2J\nSafety    Safe to delete", country_code="mc"
        ),
    )
    town.add("n7", name="Corner Bakery", shop="bakery")
    # Six neighbours vanish in February. Seven stay, so it is no vanishing together.
    for number, name in enumerate(CROWD + NEIGHBOURS):
        place = {"near": CROWD[0], "metres": 5 * number} if number else {}
        town.add(name, shop="kiosk", name=f"Stall {name}", **place)
    town.month("2026-01-01")

    town.table.person.update(leads.edited, email="owner@kept.example")
    town.remove("n2", "n3", "n6", *CROWD)
    town.retag("n1", phone="+377 93 00 00 02")
    town.retag("w5", amenity=None, website=None, name=None, building="yes")
    for name in NEIGHBOURS:
        town.retag(name, opening_hours="24/7")
    town.load("2026-02-01")

    town.retag("n1", phone="+377 93 00 00 03")
    town.retag("w5", building="house")
    town.remove("n4")
    town.add("n8", name="Newcomer")
    may = town.month("2026-05-01")
    [refused] = may.actions_for(leads.rejected)
    town.approve(may.id)
    town.must("approve", may.id, "--by", "tester", "--id", refused["id"], "--reject")
    town.must("apply", may.id)
    after_apply = postgres.create_database(template=town.sidecar_dsn)

    town.add("n9", name="Waiting Room")
    town.add("n10", name="Night Owl", amenity="bar")
    town.add("n11", name="Old Mill", website="https://old-mill.example", near="w5")
    june = town.month("2026-05-20")
    return SimpleNamespace(town=town, leads=leads, may=may, june=june, sidecar_after_apply=after_apply)


def copy_of(town, sidecar_dsn, folder):
    """The same town with other settings and another sidecar."""
    other = copy.copy(town)
    other.folder, other.config, other.sidecar_dsn = folder, folder / "osmleads.toml", sidecar_dsn
    (folder / "sidecar-dsn").write_text(sidecar_dsn)
    (folder / "analyst-dsn").write_text(make_conninfo(sidecar_dsn, user=ANALYST))
    other.settings = copy.deepcopy(town.settings)
    other.configure(sidecar={"dsn_file": "sidecar-dsn", "analyst_dsn_file": "analyst-dsn"})
    return other


def digest(town, schema):
    """Every row of every table of a schema, as one hash a table."""
    tables = town.sql("select tablename from pg_tables where schemaname = %s", [schema])
    query = "select md5(string_agg(own::text, '' order by own::text)) from {}.{} as own"
    return {table["tablename"]: town.sql(query.format(schema, table["tablename"])) for table in tables}
