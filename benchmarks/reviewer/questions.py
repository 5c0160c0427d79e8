"""The questions that real plans ask, each with its true answer."""

# The town is the tests' own helper, which has no types.
# mypy: allow-untyped-calls

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from benchmarks.places.planning import planned
from benchmarks.places.sets import SETS, WITHOUT_POSITIONS, Places
from benchmarks.scale import answers
from benchmarks.scale.bench import OBJECTS, Bench
from benchmarks.scale.installation import Site
from osmleads import sandbox
from osmleads_core.sidecar.connection import Connection, Row, connect
from tests.support.town import Town

_OPEN = """
    select
        noco_record_id as lead, candidate_osm_type as osm_type, candidate_osm_id as osm_id, kind,
        confidence::float8 as score, match_rank, is_suggested, proposed_outcome,
        collision_details_json as collision,
        -- Settling rivals does not need the two sides' raw values, which are too large to repeat.
        evidence_json - 'lead' - 'object' as evidence
    from ledger.adoption_candidate
    where is_question and id in (select candidate_id from ledger.open_candidate)
    order by id
"""


@dataclass(frozen=True)
class Asked:
    leads: int
    questions: list[Row]

    def repeated(self, size: int) -> "Asked":
        """As if many regions were like this one: whole copies, each with leads and objects of its own."""
        copies = ceil(size / len(self.questions))
        return joined([self] * copies)


def joined(parts: list[Asked]) -> Asked:
    numbers: dict[tuple[object, ...], int] = {}

    def number(*key: object) -> int:
        return numbers.setdefault(key, len(numbers) + 1)

    questions = [
        row | {"lead": number(place, row["lead"]), "osm_id": number(place, row["osm_type"], row["osm_id"])}
        for place, part in enumerate(parts)
        for row in part.questions
    ]
    return Asked(sum(part.leads for part in parts), questions)


def of_labelled_sets() -> Asked:
    """The cities with their positions. Questions whose answer the labels do not give are left out."""
    with planned(SETS) as sets:
        chosen = [one for one in sets if one.places.group != WITHOUT_POSITIONS]
        return joined([of_labelled_set(one.town, one.places) for one in chosen])


def of_labelled_set(town: Town, places: Places) -> Asked:
    def truth(row: Row) -> bool | None:
        unlabelled = False if row["lead"] in places.findable_leads else None
        return places.labels.get((row["lead"], row["osm_id"]), unlabelled)

    # Only a plan records the questions of a build in the ledger.
    town.plan()
    with connect(town.sidecar_dsn) as sidecar:
        return Asked(len(places.rows("leads")), _with_truth(sidecar, truth))


def of_generated_world(objects: int) -> Asked:
    with tempfile.TemporaryDirectory(prefix="osmleads-reviewer-") as scratch:
        servers = sandbox.up(Path(scratch, "sandbox"))
        try:
            servers.stop_noco()
            bench = Bench(servers, Path(scratch), objects / OBJECTS)
            world = bench.generated(OBJECTS)
            site = bench.planned(Site("reviewed", world, bench.rules).create(), month=1).site
            with answers.with_answers(site, month=1) as sidecar:
                pairs = sidecar.execute("select * from answer inner join business using (n)")
                same = {(row["noco_record_id"], row["osm_type"], row["osm_id"]) for row in pairs}
                found = _with_truth(
                    sidecar, lambda row: (row["lead"], row["osm_type"], row["osm_id"]) in same
                )
            return Asked(world.rows, found)
        finally:
            sandbox.down(servers.dir)


def _with_truth(sidecar: Connection, truth: Callable[[Row], bool | None]) -> list[Row]:
    rows = [row | {"is_same": truth(row)} for row in sidecar.execute(_OPEN)]
    return [row for row in rows if row["is_same"] is not None]
