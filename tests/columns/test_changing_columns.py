"""Columns come, go and are renamed between months. Only someone's work decides which leads are protected."""

import random

import pytest

from osmleads.demo.old_scraper import scraped_record
from osmleads.sandbox.provision import lead_columns
from osmleads_core.noco.contract import BY_NAME

MONTHS, CHANGES_A_MONTH = 6, 5
TEXT = ("SingleLineText", "LongText", "URL")
MINE = "+377 93 99 99 99"
NEW_COLUMNS = [
    {"uidt": "SingleLineText"},
    {"uidt": "SingleLineText", "cdf": "New"},
    {"uidt": "SingleSelect", "cdf": "It's new", "colOptions": {"options": [{"title": "It's new"}]}},
    {"uidt": "Checkbox", "cdf": "true"},
    {"uidt": "Rating"},
    {"uidt": "Decimal", "cdf": "2.5"},
    {"uidt": "Date", "cdf": "2026-01-01"},
    {"uidt": "DateTime", "cdf": "now()"},
]
# Those that the leads' protection, or their proof, rests on.
FIELDS = [
    "Offer_URL",
    "Email_Found",
    "place_id",
    "phone",
    "email",
    "website",
    "source",
    "raw_tags_json",
    "osm_id",
]


def cafe(town, number):
    name = "".join(random.Random(number).choices("bdfgklmnprstvzaeiou", k=12)).title()
    site = f"{name.lower()}.mc"
    return town.add(
        f"n{number}", name=name, phone=f"+377 93 00 {number:04d}", website=site, email=f"c{number}@gmail.com"
    )


def stale_town(own_town, objects):
    """A town with the owner's columns, in which all but the first café have been gone for long enough."""
    town = own_town(lead_columns(), {})
    names = [cafe(town, number) for number in range(1, objects + 1)]
    records = [scraped_record(town.objects[name], "MC", "Monaco") for name in names]
    town.load("2026-01-01")
    town.remove(*names[1:])
    town.load("2026-02-01")
    town.load("2026-04-01")
    return town, records


class Owner:
    """Changes columns at random, and knows which title each field and each column of their own has today."""

    def __init__(self, table, seed):
        self.table, self.random = table, random.Random(seed)
        self.titles = {name: BY_NAME[name].title for name in [*FIELDS, "name", "osm_url"]} | {
            "Notes": "Notes"
        }
        self.done, self.seen = [], set()

    def change_something(self):
        title = f"Größe {len(self.done)}%"
        gone = [name for name in FIELDS if name not in self.titles]
        match self.random.choice(
            ["add", "rename", "drop", "drop", "default", *["add again"] * bool(gone) * 2]
        ):
            case "add" as step:
                self.table.add_column(title, **self.random.choice(NEW_COLUMNS))
                name = self.titles[title] = title
            case "rename" as step:
                name = self.random.choice(list(self.titles))
                self.table.change_column(self.titles[name], title=title)
                self.titles[name] = title
            case "drop" as step:
                name = self.random.choice([name for name in self.titles if name not in ("name", "osm_url")])
                self.table.drop_column(self.titles.pop(name))
            case "default" as step:
                # A default that came and went between two loads cannot be told from a value.
                texts = [
                    c["title"]
                    for c in self.table.columns().values()
                    if c["uidt"] in TEXT and c["id"] in self.seen
                ]
                name = self.random.choice([name for name, title in self.titles.items() if title in texts])
                self.table.change_column(self.titles[name], cdf=f"Fresh {len(self.done)}")
            case step:
                column = BY_NAME[name := self.random.choice(gone)]
                default = {"cdf": "true" if column.db_type == "bool" else "none yet"}
                self.table.add_column(column.title, column.ui_type, **self.random.choice([{}, default]))
                self.titles[name] = column.title
        self.done.append((step, name))

    def by_todays_titles(self, record):
        return {self.titles.get(name, name): value for name, value in record.items()}


@pytest.mark.parametrize("seed", [1])
def test_no_lead_gains_or_loses_protection_by_a_column_alone(own_town, seed):
    town, (_, *records) = stale_town(own_town, 12 + 2 * MONTHS)
    table = town.table
    owner, unused = Owner(table, seed), iter(records)
    table.add_column("Notes")

    def lead(**work):
        return table.scraper.create(owner.by_todays_titles(next(unused) | work))

    untouched = {lead(), lead()}
    for work in ({"Offer_URL": "https://offers.example/1"}, {"Email_Found": True}, {"place_id": "x"}):
        lead(**work)
    for work in (
        {"Notes": "Imported"},
        {"phone": MINE},
        {"website": ""},
        {"source": "gmaps"},
        {"source": ""},
    ):
        lead(**work)
    in_a_campaign = table.row(lead())["email"]
    table.sql(f"insert into {table.sandbox.downstream_relation} (email) values (%s)", [in_a_campaign])

    for _ in range(MONTHS + 1):
        town.must("schema", "accept", "--by", "Ann")
        town.snapshot()
        owner.seen = {column["id"] for column in table.columns().values()}
        deleted = {action["noco_record_id"] for action in town.plan().actions if action["kind"] == "delete"}
        assert deleted == untouched, owner.done
        if len(owner.done) == MONTHS * CHANGES_A_MONTH:
            break
        for _ in range(CHANGES_A_MONTH):
            owner.change_something()
        untouched.add(lead())
        table.add_column(title := f"Work {len(owner.done)}", cdf="none")
        owner.titles[title] = title
        lead(**{title: "Called"})

    assert {step for step, _ in owner.done} == {"add", "rename", "drop", "default", "add again"}
    assert town.sql("select * from ledger.lead_change") == []


def test_drift_stops_everything_until_it_is_accepted_and_says_what_follows(own_town):
    town, (live, gone, offered, _) = stale_town(own_town, 4)
    table = town.table
    live, gone, offered = table.scraper.create_many(
        [live, gone, offered | {"Offer_URL": "https://offers.example"}]
    )
    town.add("n9", name="Newcomer", phone="+377 93 00 00 09")
    early = town.month("2026-04-02")
    town.approve(early.id)
    table.add_column("Stage", cdf="New")
    table.drop_column("Offer URL")
    table.drop_column("job_id")
    table.change_column("phone", title="Telefon")

    for command in (["load", "noco"], ["plan", "town"], ["apply", early.id], ["run", "town"]):
        refused = town.run(*command)
        assert refused.exit_code == 3 and "`osmleads schema accept --by NAME`" in refused.stderr
    assert "Nothing was recorded" in town.run("schema", "accept", "--by", "Ann", "--dry-run").stdout
    assert town.run("schema", "accept", "--by", "Ann").stdout.splitlines() == [
        '"Offer URL" (Offer_URL) is missing. It protects no further lead; '
        "1 lead had a value, and those stay protected.",
        '"job_id" is missing. It is written no more. A lead that it protected stays protected.',
        '"Stage" was added. A value in it protects its lead from deletion; 0 leads have one. Its default is no value.',
        '"phone" was renamed to "Telefon". Nothing else changes.',
        "Accepted. Run the command that was refused again.",
    ]
    assert town.must("schema", "accept", "--by", "Ann") == {"accepted": False, "changes": []}
    assert town.sql("select accepted_by from ledger.table_shape order by version")[-1] == {
        "accepted_by": "Ann"
    }

    assert "may not write to this table" in town.run("apply", early.id).stderr
    plan = town.plan()
    applied = town.apply(plan.id)

    rows = {row["id"]: row for row in table.rows()}
    assert (applied["warnings"], applied["skipped"], gone in rows) == ([], 0, False)
    assert (rows[offered]["business_status"], rows[max(rows)]["Telefon"]) == ("CLOSED", "+377 93 00 00 09")
    assert town.apply(town.must("undo", plan.id)["plan_id"])["applied"] == applied["applied"]
    assert [row["id"] for row in table.rows()] == [live, gone, offered]


def test_a_column_that_is_made_anew_is_filled_again_but_for_what_someone_had_changed(own_town):
    town = own_town(lead_columns(), {})
    table = town.table
    same, changed, edited = (town.scraped_lead(cafe(town, number)) for number in (1, 2, 3))
    town.month("2026-01-01")
    town.retag("n1", phone="+377 93 11 11 11")
    town.apply(town.month("2026-02-01").id)
    table.person.update(edited, phone=MINE)
    town.snapshot()
    table.drop_column("phone")
    table.add_column("phone", "PhoneNumber")
    town.must("schema", "accept", "--by", "Ann")
    town.retag("n2", phone="+377 93 22 22 22")

    assert town.apply(town.month("2026-03-01").id)["warnings"] == []

    assert [row["phone"] for row in table.rows()] == ["+377 93 11 11 11", "+377 93 22 22 22", None]
    town.remove("n1", "n2", "n3")
    town.load("2026-04-01")
    last = town.month("2026-06-01")
    assert [last.kinds_for(lead) for lead in (same, changed, edited)] == [["delete"], ["delete"], ["refresh"]]
