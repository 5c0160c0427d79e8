"""Whatever kind of column holds someone's work, and whenever the columns change, the work decides and nothing else."""

from osmleads.sandbox.client import call
from osmleads.sandbox.provision import let_the_read_role_see_nocodb
from osmleads.sandbox.state import READ_ROLE
from tests.support.tables import EIGHT_COLUMNS, EIGHT_MAPPED, OwnTable

NAMES = ["Blue Door", "Red Kite", "Old Mill", "Gull's Nest", "Salt Barn", "Lime Tree"]


def phone(number, prefix=15):
    return f"+377 93 {prefix} 27 0{number}"


def open_cafes(town, count):
    for number, name in enumerate(NAMES[:count], 1):
        town.add(f"n{number}", name=name, phone=phone(number))


def scrape(town, number, **cells):
    row = {"Company": NAMES[number - 1], "OSM link": f"https://www.openstreetmap.org/node/{number}"}
    return town.table.scraper.create(row | cells)


def close_cafes(town, *numbers):
    town.remove(*(f"n{number}" for number in numbers))
    town.load("2026-04-01")
    town.load("2026-06-01")


def deleted(town):
    town.snapshot()
    return {action["noco_record_id"] for action in town.plan().actions if action["kind"] == "delete"}


def accept(town):
    town.must("schema", "accept", "--by", "Ann")


def test_a_lead_that_another_table_links_to_is_not_deleted(own_town, sandbox):
    town, deals = own_town(), OwnTable(sandbox, [{"title": "Deal", "uidt": "SingleLineText"}])
    table = town.table
    open_cafes(town, 5)
    _, plain, shared, owned, late = (scrape(town, n, Tel=phone(n)) for n in range(1, 6))
    town.load("2026-01-01")
    close_cafes(town, 2, 3, 4, 5)
    for title, kind in (("Deals", "mm"), ("Calls", "hm")):
        table.add_column(title, "Links", parentId=table.id, childId=deals.id, type=kind)
    back = {
        column["colOptions"]["type"]: title
        for title, column in deals.columns().items()
        if column["uidt"].startswith("Link") and not column["system"]
    }

    def add_deal(link):
        call(deals.person.http, "POST", deals.person.records_path, json=link)

    add_deal({back["mm"]: [{"Id": shared}]})
    add_deal({back["bt"]: {"Id": owned}})
    # The links alone must do, as on a server without an audit.
    table.sql("delete from nc_audit_v2")

    assert deleted(town) == set()
    [refusal] = [
        check for check in town.run("doctor", "--json").json["checks"] if check["status"] == "failed"
    ]
    table.sql(refusal["message"].partition("Run: ")[2])
    assert READ_ROLE in refusal["message"] and deleted(town) == {plain, late}

    for readable in ("grant select (id, fk_model_id, column_name) on nc_columns_v2 to {}", ""):
        table.sql(f"revoke select on nc_columns_v2 from {READ_ROLE}; {readable.format(READ_ROLE)}")
        try:
            assert deleted(town) == set()
        finally:
            let_the_read_role_see_nocodb(sandbox)

    town.snapshot()
    plan = town.plan()
    [key] = [title for title, column in deals.columns().items() if column["uidt"] == "ForeignKey"]
    deals.person.create({key: late})
    town.approve(plan.id, "delete")
    town.run("apply", plan.id)
    assert {row["id"] for row in table.rows()} >= {shared, owned, late} and table.row(plain) is None
    for title in ("Deals", "Calls"):
        table.drop_column(title)
    deals.drop()


def test_an_edit_stays_a_persons_when_its_column_becomes_a_field(own_town):
    town = own_town(
        EIGHT_COLUMNS, {field: title for field, title in EIGHT_MAPPED.items() if field != "phone"}
    )
    open_cafes(town, 3)
    scraped, typed, cleared = scrape(town, 1, Tel=phone(1)), scrape(town, 2), scrape(town, 3, Tel=phone(3))
    town.snapshot()
    town.table.person.update(typed, Tel=phone(2))
    town.table.person.update(cleared, Tel="")
    town.table.wait_for_audit(typed, 1)
    town.snapshot()
    town.configure(columns={"phone": "Tel"})
    accept(town)
    town.month("2026-01-01")
    for number in (1, 2, 3):
        town.retag(f"n{number}", phone=phone(number, 44))

    plan = town.month("2026-02-01")

    assert [plan.changes_for(lead) for lead in (scraped, typed, cleared)] == [{"phone": phone(1, 44)}, {}, {}]


def test_a_column_that_goes_straight_after_our_writes_makes_no_edit_of_them(own_town):
    town = own_town()
    open_cafes(town, 3)
    refreshed = scrape(town, 2, Tel=phone(2))
    town.load("2026-01-01")
    town.retag("n2", phone=phone(2, 44))
    assert town.apply(town.month("2026-02-01").id)["applied"] == 3
    town.table.drop_column("Tel")
    accept(town)
    close_cafes(town, 2, 3)

    assert deleted(town) == {refreshed, town.table.rows()[-1]["id"]}
    assert town.sql("select * from ledger.lead_change") == []


def test_neither_a_fields_default_nor_a_converted_blank_is_someones_work(own_town):
    defaults = {"Still open?": {"cdf": "Yes"}, "Home page": {"cdf": "n/a"}}
    columns = [column | defaults.get(column["title"], {}) for column in EIGHT_COLUMNS]
    town = own_town(
        [
            *columns,
            {"title": "Called", "uidt": "Checkbox"},
            {"title": "Due", "uidt": "Date", "cdf": "2026-01-01"},
        ]
    )
    open_cafes(town, 3)
    live, plain = (scrape(town, number, Tel=phone(number)) for number in (1, 2))
    called = scrape(town, 3, Tel=phone(3), Called=True)
    town.month("2026-01-01")
    town.table.change_column("Called", uidt="SingleLineText", dt="text")
    town.table.change_column("Due", uidt="DateTime", dt="timestamp", cdf=None)
    accept(town)
    town.retag("n1", website="https://bluedoor.mc")
    close_cafes(town, 2, 3)

    plan = town.plan()

    assert plan.changes_for(live) == {"website": "https://bluedoor.mc"}
    assert (plan.kinds_for(plain), plan.changes_for(called)) == (["delete"], {"business_status": "CLOSED"})


def test_new_columns_for_our_fields_may_come_with_the_very_values_that_we_would_write(own_town):
    town = own_town(EIGHT_COLUMNS[:3], {"name": "Company", "osm_url": "OSM link", "phone": "Tel"})
    town.add("n1", name=NAMES[0], phone=phone(1), addr__city="Monaco")
    town.add("n2", name=NAMES[1], phone=phone(2), addr__city="Nice")
    town.apply(town.month("2026-01-01").id)
    town.table.add_column("Town", cdf="Monaco")
    town.table.add_column("Seen", "DateTime", cdf="now()")
    town.configure(columns={"city": "Town", "lead_updated_at": "Seen"})
    accept(town)
    town.retag("n1", phone=phone(1, 44))

    applied = town.apply(town.month("2026-02-01").id)

    assert (applied["applied"], applied["warnings"]) == (2, [])
    assert [(row["Town"], row["Tel"]) for row in town.table.rows()] == [
        ("Monaco", phone(1, 44)),
        ("Nice", phone(2)),
    ]
    close_cafes(town, 1, 2)
    assert deleted(town) == {row["id"] for row in town.table.rows()}


def test_a_retype_hides_no_scripts_work_and_a_restore_gives_no_lead_a_newer_default(own_town):
    town = own_town()
    table = town.table
    open_cafes(town, 5)
    _, plain, *signed = (scrape(town, number, Tel=phone(number)) for number in range(1, 6))
    town.month("2026-01-01")
    table.change_column("email", uidt="SingleLineText")
    table.sql(f"update {table.relation} set email = 'Signed' where id = any(%s)", [signed])
    accept(town)
    close_cafes(town, 2, 3, 4, 5)
    plan = town.plan()
    assert [action["noco_record_id"] for action in plan.actions if action["kind"] == "delete"] == [plain]

    town.apply(plan.id)
    table.change_column("Stage", cdf="Won")
    town.apply(town.must("undo", plan.id)["plan_id"])

    assert table.row(plain)["Stage"] is None
