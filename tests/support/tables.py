"""Another table in the sandbox's NocoDB, whose columns a person can change."""

import itertools
import os

import pytest

from osmleads.sandbox.client import call
from osmleads.sandbox.state import READ_ROLE
from tests.support.sandbox import Noco

EIGHT_COLUMNS = [
    {"title": "Company", "uidt": "SingleLineText"},
    {"title": "OSM link", "uidt": "URL", "meta": {"validate": True}},
    {"title": "Tel", "uidt": "PhoneNumber"},
    {"title": "Home page", "uidt": "URL"},
    {"title": "Town", "uidt": "SingleLineText"},
    {"title": "Still open?", "uidt": "SingleLineText"},
    {
        "title": "Stage",
        "uidt": "SingleSelect",
        "cdf": "New",
        "colOptions": {"options": [{"title": "New"}, {"title": "Won"}]},
    },
    # One of our fields by name, and not by the settings.
    {"title": "email", "uidt": "LongText"},
]
EIGHT_MAPPED = {
    "name": "Company",
    "osm_url": "OSM link",
    "phone": "Tel",
    "website": "Home page",
    "city": "Town",
    "business_status": "Still open?",
}
_NUMBERS = itertools.count()


class OwnTable(Noco):
    def __init__(self, sandbox, columns=EIGHT_COLUMNS, mapping=EIGHT_MAPPED) -> None:
        self._owner = sandbox.client(sandbox.person_token).http
        # NocoDB cuts a title after the second space for the name of a table of links.
        self.title = f"Prospects {os.getpid() % 10_000:04d} {next(_NUMBERS)}"
        path = f"/api/v2/meta/bases/{sandbox.noco_base_id}/tables"
        made = self.meta("POST", path, {"title": self.title, "columns": columns})
        super().__init__(
            sandbox.model_copy(update={"noco_table_id": made["id"], "noco_table": made["table_name"]})
        )
        self.id = made["id"]
        self.settings = {"noco": {"table_id": self.id, "table": made["table_name"]}, "columns": mapping}
        self.sql(f"grant select on {self.relation} to {READ_ROLE}; delete from {sandbox.downstream_relation}")

    def meta(self, method, path, body=None):
        return call(self._owner, method, path, json=body)

    def columns(self):
        """By title, as NocoDB describes them."""
        return {
            column["title"]: column
            for column in self.meta("GET", f"/api/v2/meta/tables/{self.id}")["columns"]
        }

    def add_column(self, title, uidt="SingleLineText", **more):
        self.meta("POST", f"/api/v2/meta/tables/{self.id}/columns", {"title": title, "uidt": uidt, **more})

    def change_column(self, title, /, **changes):
        """As the browser does it: a new title is the stored column's new name too."""
        column = self.columns()[title]
        changes |= {"column_name": changes["title"]} if "title" in changes else {}
        self.meta("PATCH", f"/api/v2/meta/columns/{column['id']}", column | changes)

    def drop_column(self, title):
        self.meta("DELETE", f"/api/v2/meta/columns/{self.columns()[title]['id']}")

    def drop(self):
        self.meta("DELETE", f"/api/v2/meta/tables/{self.id}")


@pytest.fixture
def own_town(towns, sandbox):
    """Opens towns on tables of their own, and takes the arguments of `OwnTable`."""
    yield from towns_on_own_tables(towns, sandbox)


def towns_on_own_tables(towns, sandbox):
    opened = []

    def open_town(*arguments):
        opened.append(town := towns.open(OwnTable(sandbox, *arguments)))
        town.configure(**town.table.settings)
        return town

    yield open_town
    for town in opened:
        towns.close(town)
        town.table.drop()
