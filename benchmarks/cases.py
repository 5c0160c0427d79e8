"""Small cases with a known outcome, through the loaders and `plan`: `python -m benchmarks.cases FILE`.

The file is a JSON list. A case has an `id`, a `kind`, a `lead` (a row, or null), `objects` (`id`, `tags`, `lon`,
`lat`, perhaps `type`, `parts`, `size` and `members`), perhaps `later` (its objects a month on) and `then` (those of up
to two more months), and `expect`, which `Result.fault` reads. All cases share one region, which has both shipped
profiles, so they must lie apart.
"""

# The lead table and the town are the tests' own helpers, which have no types.
# mypy: allow-untyped-calls

import json
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from osmleads.demo.extracts import OsmObject, write_extract
from osmleads.jobs.loading_osm import load_osm
from osmleads.sandbox import down, up
from tests.support.lead_table import LeadTable
from tests.support.sandbox import Noco
from tests.support.servers import THROWAWAY, Postgres
from tests.support.town import Plan, Town, settings_of

Case = dict[str, Any]
WORLD = (-180, -90, 180, 90)
DATES = ("2025-01-01", "2025-02-01", "2025-03-05", "2025-04-10")
CHECKS: dict[str, Callable[[str, Any], object]] = {
    "contains": lambda value, texts: all(text in value for text in texts),
    "equals": lambda value, texts: value in texts,
    "matches": lambda value, pattern: re.search(pattern, value),
}


@dataclass(frozen=True)
class Result:
    """What the plan of a case's last month made of it."""

    case: Case
    lead: int | None
    plan: Plan
    row: dict[str, Any]
    """The lead after that plan's refresh."""

    @property
    def objects(self) -> list[str]:
        return [f"{item.type[0]}{item.id}" for item in objects_of(self.case, len(DATES))]

    @property
    def right_object(self) -> str:
        return str(self.objects[self.case["expect"].get("object", 0)])

    @property
    def mapped(self) -> str | None:
        return self.plan.object_of(self.lead) if self.lead else None

    @property
    def offered(self) -> list[dict[str, Any]]:
        return [row for row in self.plan.candidates_for(self.lead) if row["object"]] if self.lead else []

    @property
    def created(self) -> dict[str, dict[str, Any]]:
        actions = (action for name in self.objects for action in self.plan.actions_for(name))
        return {action["object"]: action["values_after"] for action in actions if action["kind"] == "create"}

    @property
    def is_adopted_wrongly(self) -> bool:
        if self.mapped is None or self.case["lead"].get("osm_id"):
            return False
        return bool(self.case["expect"]["outcome"] == "not_adopted" or self.mapped != self.right_object)

    @property
    def fault(self) -> str | None:
        """Why the case fails, or None."""
        expect, creates = self.case["expect"], len(self.created)
        changes = self.plan.changes_for(self.lead) if self.lead else {}
        if self.is_adopted_wrongly:
            return "adopted wrongly"
        match expect["outcome"]:
            case "adopted":
                faults = {"not adopted": self.mapped != self.right_object}
            case "no_duplicate":
                found = [self.mapped, *(row["object"] for row in self.offered)]
                faults = {
                    "neither adopted nor offered": self.right_object not in found,
                    "its object is created": self.right_object in self.created,
                    f"{creates} created": creates > expect.get("creates", 0),
                }
            case "not_adopted":
                faults = {f"{creates} created": creates != expect.get("creates", creates)}
            case "created":
                faults = {f"{creates} created": creates != expect.get("creates", 1)}
                for lead in self.created.values():
                    faults |= self._faults_of(lead)
            case "row":
                faults = self._faults_of(self.row)
            case "not_created":
                faults = {"created": creates > 0}
            case "not_renamed":
                faults = {"renamed": "name" in changes}
            case "closed":
                faults = {"not closed": changes.get("business_status") != "CLOSED"}
            case "not_closed":
                faults = {"closed": changes.get("business_status") == "CLOSED"}
            case "closed_or_asked":
                faults = {"neither closed nor asked": "business_status" not in changes and not self.offered}
            case unknown:
                faults = {f"the outcome {unknown} is unknown": True}
        return "; ".join(fault for fault, applies in faults.items() if applies) or None

    def _faults_of(self, lead: dict[str, Any]) -> dict[str, bool]:
        return {
            f"{field} is {lead[field]!r}": True
            for name, holds in CHECKS.items()
            for field, wanted in self.case["expect"].get(name, {}).items()
            if not holds(lead[field] or "", wanted)
        }

    def account(self) -> list[str]:
        lines = [self.case.get("note", ""), f"mapped to {self.mapped}; created {sorted(self.created)}"]
        lines += [f"{name} is held: {held}" for name in self.objects if (held := self.plan.holds_for(name))]
        for row in self.offered:
            evidence = row["evidence_json"]
            lines.append(
                f"{row['kind']} {row['object']} at rank {row['match_rank']}, score {row['confidence']}: "
                f"{evidence.get('reasons')}"
            )
            lines += [f"  {side}: {keys}" for side, keys in evidence.get("normalized", {}).items()]
        return lines


def months_of(case: Case) -> list[list[dict[str, Any]]]:
    return [case["objects"], *([case["later"]] if "later" in case else []), *case.get("then", [])]


def objects_of(case: Case, month: int) -> list[OsmObject]:
    """After its last month, a case's objects stay as they are."""
    months = months_of(case)[: month + 1]
    defaults: dict[str, Any] = {"type": "node", "version": len(months)}
    return [OsmObject(**defaults | item) for item in months[-1]]


def run_cases(cases: list[Case], town: Town) -> list[Result]:
    """One plan a month for all cases. The refreshes of those that expect a `row` are applied, so it needs NocoDB."""
    countries = {item["tags"].get("addr:country") for case in cases for item in case["objects"]} - {None}
    town.configure(
        regions={"town": {"countries": sorted(countries), "profiles": ["luxeillum", "saas_redesign"]}}
    )
    leads = {case["id"]: town.lead(**case["lead"]) for case in cases if case["lead"]}
    refreshed = {leads[case["id"]] for case in cases if case["expect"]["outcome"] == "row"}
    results = {}
    for month in range(max(len(months_of(case)) for case in cases)):
        objects = [item for case in cases for item in objects_of(case, month)]
        extract = write_extract(town.folder / f"{month}.osm.pbf", objects, DATES[month], WORLD, filler=3000)
        town.snapshot()
        load_osm(town.workspace, "town", file=extract)
        plan = town.plan()
        if ids := [action["id"] for action in plan.actions if action["noco_record_id"] in refreshed]:
            town.must("approve", plan.id, "--by", "tester", "--id", *ids)
            town.must("apply", plan.id)
        for case in cases:
            if len(months_of(case)) == month + 1:
                lead = leads.get(case["id"])
                results[case["id"]] = Result(
                    case, lead, plan, town.table.row(lead) if lead in refreshed else {}
                )
    return [results[case["id"]] for case in cases]


@contextmanager
def new_town(*, has_nocodb: bool = False) -> Iterator[Town]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="osmleads-town-")))
        postgres = Postgres(folder / "postgres", settings=THROWAWAY)
        postgres.start()
        stack.callback(postgres.stop)
        if has_nocodb:
            stack.callback(down, folder / "sandbox")
        table = Noco(up(folder / "sandbox")) if has_nocodb else LeadTable(postgres)
        folder = Path(tempfile.mkdtemp(dir=folder))
        yield Town(folder, postgres.create_database(), table, settings_of(table, folder))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--kind", "kinds", multiple=True, help="Only the cases whose kind starts so. May be repeated.")
def main(file: Path, kinds: tuple[str, ...]) -> None:
    """Print the cases of FILE that fail, and why."""
    cases = [case for case in json.loads(file.read_bytes()) if case["kind"].startswith(kinds or "")]
    if not cases:
        raise click.UsageError(f"{file} has no such case.")
    with new_town(has_nocodb=True) as town:
        results = run_cases(cases, town)
    failed = [result for result in results if result.fault]
    for result in failed:
        click.echo("\n    ".join([f"{result.case['id']}: {result.fault}", *result.account()]))
    wrong = sum(result.is_adopted_wrongly for result in results)
    click.echo(f"{len(results) - len(failed)} of {len(results)} cases pass; {wrong} adopted wrongly.")
    raise SystemExit(1 if failed else 0)


if __name__ == "__main__":
    main()
