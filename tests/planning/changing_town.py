"""A crowded town with few words, in which small random events move chains, namesakes and blocks across their limits."""

import itertools
import random
from dataclasses import replace
from datetime import date, timedelta

from osmleads.demo.old_scraper import scraped_record
from tests.support.town import METRE

WORDS = ("Azur", "Bellevue", "Corail", "Dauphin", "Etoile", "Fontaine", "Gaspard", "Horizon", "Iris")
TRADES = {"cafe": "Cafe", "restaurant": "Restaurant", "bar": "Bar"}
STREETS = ("Rue Basse", "Rue Haute", "Avenue du Port")
# Each family has a member more, and then one fewer, than a limit allows: for a chain, an exact key, namesakes, a token.
FAMILIES = {"Trio": 2, "Decade": 10, "Sixteen": 15, "Quarter": 25}


class ChangingTown:
    def __init__(self, town, seed):
        self.town, self.noco, self.random = town, town.table, random.Random(seed)
        self.numbers, self.day = itertools.count(1), date(2026, 1, 1)
        self.surplus, self.applied, self.detached = {}, [], []
        town.configure(regions={"edge": {"countries": ["FR"], "profiles": ["luxeillum"]}})
        town.add("n1000", name="Town Hall")
        for _ in range(50):
            self.open_business()
        for family, size in FAMILIES.items():
            for _ in range(size):
                self._open_branch(family)
        self.noco.scraper.create_many(filter(None, map(self._row_of, town.objects.values())))
        town.snapshot()
        town.load(self.day.isoformat())

    def pass_month(self):
        for event in self.random.choices([self.open_business, self.edit_object, self.edit_object], k=4):
            event()
        for family in self.random.sample(sorted(FAMILIES), 3):
            if family in self.surplus:
                self.town.objects.pop(self.surplus.pop(family), None)
            else:
                self.surplus[family] = self._open_branch(family)
        self.day += timedelta(days=35)
        self.town.load(self.day.isoformat())

    def load_neighbour(self):
        """It shows some of the town's objects a day later, one of them changed."""
        shared = list(self.town.objects.values())[:6]
        shared[-1] = replace(shared[-1], tags={**shared[-1].tags, "phone": self._phone()})
        self.day += timedelta(days=1)
        self.town.load(self.day.isoformat(), "edge", objects=shared)

    def open_business(self):
        trade = self.random.choice(sorted(TRADES))
        return self._add(
            amenity=trade,
            name=f"{TRADES[trade]} {' '.join(self.random.sample(WORDS, self.random.randint(1, 2)))}",
            phone=self._maybe(self._phone()),
            website=self._maybe(f"https://site{next(self.numbers)}.mc"),
            addr__street=self._maybe(self.random.choice(STREETS)),
            addr__housenumber=str(self.random.randint(1, 9)),
            addr__city=self.random.choice(["Monaco", "Monaco", f"Hamlet {self.random.choice(WORDS)}"]),
            opening_date=self._maybe(str(self.day + timedelta(days=50)), 0.06),
            end_date=self._maybe(str(self.day + timedelta(days=80)), 0.06),
        )

    def edit_object(self):
        town = self.town
        name = self.random.choice(list(town.objects)[1:51])
        item, deed = town.objects[name], self.random.choice(["retag", "move", "remove", "redraw"])
        if deed == "retag":
            other_name = " ".join(self.random.sample(WORDS, 2))
            tags = [{"phone": self._phone()}, {"name": other_name}, {"amenity": None}, {"amenity": "vacant"}]
            town.retag(name, **self.random.choice(tags))
        elif deed == "move":
            town.objects[name] = replace(item, lat=round(item.lat + 120 * METRE, 7))
        else:
            if deed == "redraw":
                town.add(f"w{next(self.numbers)}", item.tags, near=name)
            town.remove(name)

    def edit_leads(self):
        for row in self.random.sample(self.noco.rows(), 4):
            lead, person = row["id"], self.noco.person
            deed = self.random.choice(["edit", "rename", "comment", "downstream", "delete", "add"])
            if deed == "edit":
                person.update(lead, phone=self._phone())
            elif deed == "rename":
                self.noco.scraper.update(lead, name=f"Bar {self.random.choice(WORDS)}")
            elif deed == "comment":
                person.comment(lead, "Met them")
            elif deed == "downstream":
                self.noco.sql(
                    f"insert into {self.noco.sandbox.downstream_relation} (source_id) values (%s)", [lead]
                )
            elif deed == "delete":
                person.delete(lead)
            else:
                self.noco.scraper.create(
                    self._listing_of(self.random.choice(list(self.town.objects.values())))
                )
        self.town.snapshot()

    def decide(self):
        """A refused decision is a part of life too."""
        candidates = self._ids(
            "select id from ledger.adoption_candidate join ledger.open_candidate on id = candidate_id "
            "where review_outcome is null and kind <> 'unmatched' order by kind = 'match', id limit 30"
        )
        for candidate in self.random.sample(candidates, 3):
            self._resolve(self.random.choice(["--accept", "--reject"]), candidate)
        self.detached.append(
            self.random.choice(
                self._ids("select noco_record_id as id from ledger.mapping_in_force order by 1")
            )
        )
        self._resolve("--detach", self.detached[-1])

    def take_back(self):
        answered = self._ids(
            "select id from ledger.adoption_candidate where reviewed_at is not null order by 1"
        )
        if answered:
            self._resolve("--reopen", self.random.choice(answered))
        if self.detached:
            self._resolve("--reattach", self.detached.pop())

    def apply(self):
        """Rejects one action, and applies a few. A plan that decisions have outdated is refused."""
        (plan_id,) = self._ids("select max(id) as id from ledger.plan where kind = 'sync'")
        actions = self._ids(
            f"select id from ledger.action where plan_id = {plan_id} order by kind = 'create', id"
        )
        *approved, rejected = actions[:6]
        self.town.run("approve", plan_id, "--by", "tester", "--id", rejected, "--reject")
        self.town.run("approve", plan_id, "--by", "tester", "--id", *approved)
        if self.town.run("apply", plan_id, "--allow-deletes", 5, "--json").json.get("applied"):
            self.applied.append(plan_id)
        self.town.snapshot()

    def undo(self):
        if self.applied:
            undoing = self.town.must("undo", self.applied.pop())
            if any(undoing["actions"].values()):
                self.town.approve(undoing["plan_id"])
                self.town.run("apply", undoing["plan_id"], "--allow-deletes", 5)
            self.town.snapshot()

    def _open_branch(self, family):
        tags = {"name": f"Cafe {family}", "addr__city": "Monaco", "addr__street": self.random.choice(STREETS)}
        if family == "Quarter":
            tags["name"] = f"{family} {self.random.choice(WORDS)}{next(self.numbers)}"
        if family in ("Trio", "Decade"):
            tags |= {
                "website": f"https://{family.lower()}.mc",
                "phone": f"+377 93 00 00 {FAMILIES[family]:02}",
            }
        return self._add(addr__housenumber=str(next(self.numbers)), **tags)

    def _add(self, **tags):
        return self.town.add(
            f"n{next(self.numbers)}", near="n1000", metres=self.random.randrange(1500), **tags
        )

    def _row_of(self, item):
        dice = self.random.random()
        return (
            scraped_record(item, "MC", "Monaco")
            if dice < 0.4
            else self._listing_of(item)
            if dice < 0.85
            else None
        )

    def _listing_of(self, item):
        tags = item.tags
        return {
            "source": "gmaps",
            "country": "MC",
            "name": tags["name"][: self.random.choice([None, None, -1])],
            "city": tags.get("addr:city"),
            "address": self._maybe(f"{tags.get('addr:housenumber', '')} {tags.get('addr:street', '')}"),
            "phone": self._maybe(tags.get("phone")),
            "website": self._maybe(tags.get("website")),
            "raw_json": self._maybe(f'{{"latitude": {item.lat}, "longitude": {item.lon}}}'),
        }

    def _resolve(self, option, subject):
        self.town.run("resolve", "--by", "tester", option, subject)

    def _ids(self, query):
        return [row["id"] for row in self.town.sql(query)]

    def _maybe(self, value, share=0.6):
        return value if self.random.random() < share else None

    def _phone(self):
        return f"+377 93{self.random.randrange(100_000, 900_000)}"
