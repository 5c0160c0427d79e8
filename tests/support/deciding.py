"""A plan as a person meets it, in a copy of a story's sidecar."""

import copy
import csv
from contextlib import contextmanager

from osmleads.planning.freezing import freeze_plan

MANY_DELETES = """
    select kind, 100 + n as noco_record_id, osm_type, 100 + n as osm_id, values_before, values_after, reasons,
        evidence_json, md5(n::text) as fingerprint, undoes_action_id
    from ledger.action, generate_series(1, 12) as n where kind = 'delete'
"""


class Desk:
    """The story's plan as a person meets it."""

    def __init__(self, town, plan_id):
        self.town, self.plan_id, self.out = town, plan_id, town.folder / "out"

    def review(self, plan_id=None):
        return self.town.must("review", plan_id or self.plan_id, "--out", self.out)

    def rows(self, sheet="actions", folder=None):
        if folder is None and not self.out.exists():
            self.review()
        with ((folder or self.out) / f"{sheet}.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def save(self, rows, encoding="utf-8", title="", **dialect):
        path = self.town.folder / "decided.csv"
        with path.open("w", encoding=encoding, errors="replace", newline="") as file:
            file.write(title)
            writer = csv.DictWriter(file, list(rows[0]), **dialect)
            writer.writeheader()
            writer.writerows(rows)
        return path

    def approve(self, path, plan_id=None, by="tester"):
        return self.town.run("approve", plan_id or self.plan_id, "--by", by, "--file", path, "--json")

    def decide(self, name, *options, by="Ben"):
        """By --id, as a colleague would."""
        query = "select id from ledger.action where plan_id = %s and evidence_json ->> 'name' = %s"
        [action] = self.town.sql(query, [self.plan_id, name])
        return self.town.must("approve", self.plan_id, "--by", by, "--id", action["id"], *options)

    def freeze(self, query="select * from ledger.action", **options):
        """Another plan, by default a successor with the same actions."""
        workspace = self.town.workspace
        with workspace.connect() as connection, connection.transaction():
            plan = {"region": "town", "kind": "sync", "actions_query": query} | options
            return freeze_plan(connection, workspace, **plan)["plan_id"]

    def resolve(self, path):
        return self.town.run("resolve", "--by", "tester", "--file", path, "--json")

    def decisions(self):
        rows = self.town.sql(
            "select evidence_json ->> 'name' as name, decision from ledger.action "
            "join ledger.action_state on action_id = id where decision is not null"
        )
        return {row["name"]: row["decision"] for row in rows}

    def resolutions(self):
        rows = self.town.sql("select * from ledger.adoption_candidate where review_outcome is not null")
        return {row["noco_record_id"]: row["review_outcome"] for row in rows}


@contextmanager
def copy_of(story_town, postgres, folder):
    dsn = postgres.create_database(template=story_town.sidecar_dsn)
    town = copy.copy(story_town)
    town.folder, town.config, town.sidecar_dsn = folder, folder / "osmleads.toml", dsn
    (folder / "dsn").write_text(dsn)
    town.settings = town.settings | {"sidecar": {"dsn_file": "dsn"}}
    town.configure()
    yield town
    postgres.drop_database(dsn)
