"""One story of two regions serves these tests. Each decides in its own copy of the story's sidecar."""

import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from benchmarks.served.running import served
from osmleads.serve.access import Access
from osmleads.serve.app import create_app
from tests.support.browsing import DESKTOP, Screen
from tests.support.deciding import Desk, copy_of
from tests.support.served_rows import as_seen, decision
from tests.support.writing import cafe

MARKUP = "</script><img src=x onerror=document.title=1><!--"
SECRET = "a-secret-of-twenty-letters"
PROXY_SECRET = "0123456789abcdef" * 2
ORIGIN = "http://localhost"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def tell_story(town):
    leads = {}
    for key, name in {
        "n1": "Blue Door",
        "n2": "Gone Fishing",
        "n3": "Miramar",
        "n4": "Twin Peaks",
        "n5": "Gull's Nest",
        "n6": "McCarthy's",
    }.items():
        leads[name] = town.scraped_lead(town.add(key, name=name, phone=f"+377 93 25 00 0{key[1]}"))
    leads["twin"] = town.scraped_lead("n4")
    town.table.comment(leads["Gull's Nest"])
    street = {"addr__street": "Rue Grimaldi", "addr__housenumber": "12", "addr__city": "Monaco"}
    town.add("n7", name="L’Étoile du Port", website="https://etoile.example/", **street)
    leads["Etoile"] = town.lead(
        name="Etoile du Port Monaco",
        address="12 Rue Grimaldi",
        city="Monaco",
        source="gmaps",
        country="Monaco",
    )
    town.snapshot()
    town.load("2026-01-01")
    town.retag("n1", phone="+377 93 25 11 11")
    town.retag("n6", name="Trinity Irish Bar", amenity="pub", phone=None)
    town.add("w3", name="Miramar", near="n3", metres=30)
    town.add("n8", name=MARKUP, near="w3", metres=25, amenity="bar", website="javascript:document.title=1")
    town.remove("n2", "n3", "n5")
    for number in range(100, 130):
        town.add(f"n{number}", name=cafe(number).tags["name"])
    town.load("2026-02-01")
    town.load("2026-04-01")
    # It overlaps the town in one café.
    for number in range(130, 140):
        town.add(f"n{number}", name=cafe(number).tags["name"])
    town.load("2026-04-01", "coast", [town.objects[f"n{number}"] for number in range(129, 140)])
    return leads


@pytest.fixture(scope="session")
def story(towns):
    town = towns.open()
    town.configure(regions={"coast": town.settings["regions"]["town"]}, sampling={"tolerance": 0.2})
    leads = tell_story(town)
    plans = [town.must("plan", region)["plan_id"] for region in ("town", "coast")]
    yield SimpleNamespace(town=town, leads=leads, plan_id=plans[0])
    towns.close(town)


@pytest.fixture
def desk(story, postgres, tmp_path):
    with copy_of(story.town, postgres, tmp_path) as town:
        yield Desk(town, story.plan_id)


class Reviewer:
    """Asks what the page asks, without a browser."""

    def __init__(self, town, by):
        self.client = create_app(town.workspace, Access(SECRET, by=by)).test_client()
        self.client.get(f"/?secret={SECRET}")

    def read(self, path, **values):
        response = self.client.get(f"/api/{path}", query_string=values)
        assert response.status_code == 200, response.text
        return response.json

    def post(self, path, **values):
        return self.client.post(f"/api/{path}", json=values, headers={"Origin": ORIGIN})

    def rows(self, kind, **group):
        return as_seen(self.read("list", kind=kind, **group))

    def send(self, rows, answer):
        return self.post("decisions", decisions=[decision(row, answer) for row in rows])

    def decide(self, row, answer):
        """The row as it stands afterwards."""
        response = self.send([row], answer)
        assert response.status_code == 200, response.text
        return as_seen(response.json)[0]


@pytest.fixture
def ann(desk):
    return Reviewer(desk.town, "Ann")


@pytest.fixture
def ben(desk):
    return Reviewer(desk.town, "Ben")


class ServedScreen(Screen):
    def go(self, address=""):
        self.page.goto(f"{self.page.url.partition('#')[0]}#/{address}")
        self.page.reload()
        return self.settled()

    def settled(self):
        self.page.wait_for_selector("body.ready:not(.waiting)", state="attached")
        return self

    def look(self, milliseconds=1000):
        """The page's clock moves only here, so that no test depends on the machine's speed."""
        self.page.evaluate("(time) => (window.clock += time)", milliseconds)

    def press(self, keys):
        for key in keys:
            self.look()
            self.page.keyboard.press(key)
            # A new address is taken up in the next task.
            self.page.evaluate("new Promise((done) => setTimeout(done))")
            self.settled()

    def tap(self, selector, text=None):
        self.look()
        self.page.locator(selector, has_text=text).first.tap()
        # A second tap that follows sooner is part of a double tap.
        self.page.wait_for_timeout(500)
        self.settled()

    def hit(self, selector, text=None):
        self.look()
        self.page.locator(selector, has_text=text).first.click()
        self.page.evaluate("new Promise((done) => setTimeout(done))")
        return self.settled()

    def wait_for(self, selector, text, seconds=30):
        self.page.locator(selector, has_text=text).first.wait_for(timeout=1000 * seconds)


@pytest.fixture
def sit_down(browser):
    """Starts a reviewer's own `osmleads serve`, and opens it. An error in the page fails the test."""
    troubles = []

    def sit_down(town, by, size=DESKTOP):
        url, server = stack.enter_context(served(town.config, "--by", by))
        page = stack.enter_context(browser.new_context(**size)).new_page()
        origin = url.partition("?")[0]
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda note: "Content Security" in note.text and troubles.append(note.text))
        page.on("request", lambda request: request.url.startswith(origin) or troubles.append(request.url))
        page.add_init_script("window.clock = 0; performance.now = () => window.clock")
        page.goto(url)
        screen = ServedScreen(page)
        screen.server = server
        return screen.settled()

    with ExitStack() as stack:
        yield sit_down
    assert troubles == []
