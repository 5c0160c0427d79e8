"""The parts into which a group can be narrowed down. Nothing here writes."""

from dataclasses import replace
from typing import Literal, NamedTuple

from osmleads.sampling.groups import Group, OpenGroup, counted_size
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.errors import WrongCall
from osmleads_core.statements import statement

SCORE_PARTS = 4

Facet = Literal["pattern", "score", "reasons", "region"]
COLUMNS: dict[Facet, str] = {
    "pattern": "pattern",
    "score": "score",
    "reasons": "nullif(reasons, '')",
    "region": "region_id",
}


class Part(NamedTuple):
    group: Group
    rows: int


def size(connection: Connection, group: Group) -> OpenGroup:
    """`rows_by_region` has the other regions too, even if the group is of one. A part has no stored counts."""
    if counted := counted_size(connection, group):
        return counted

    def by_region(of: Group) -> dict[str | None, Row]:
        found = connection.execute(statement(__file__, "size"), of.parameters, prepare=False)
        return {row["region_id"]: row for row in found}

    everywhere = by_region(replace(group, region=None))
    own = (by_region(group) if group.region else everywhere)[None]
    regions = {region: row["total"] for region, row in everywhere.items() if region}
    return OpenGroup(group, own["total"], regions, own["can_be_sampled"], own["suggested"])


def facets(connection: Connection, group: Group) -> list[Facet]:
    """Those that give two parts or more, the most telling first."""
    columns = {by: COLUMNS[by] for by in _facets_of(group)}
    [splits] = connection.execute(
        statement(__file__, "facets", columns=columns), group.parameters, prepare=False
    )
    return [by for by in columns if splits[by]]


def parts(connection: Connection, group: Group, by: Facet) -> list[Part]:
    """The likeliest or the largest first. Rows with equal scores stay together."""
    if by not in _facets_of(group):
        raise WrongCall(f"Narrow this list down by {' or '.join(_facets_of(group))}.")
    query = statement(__file__, "parts", by=by, column=COLUMNS[by], score_parts=SCORE_PARTS)
    return [
        Part(
            replace(group, min_score=row["min_score"], max_score=row["max_score"])
            if by == "score"
            else replace(group, **{str(by): row["part"]}),
            row["total"],
        )
        for row in connection.execute(query, group.parameters, prepare=False)
    ]


def _facets_of(group: Group) -> tuple[Facet, ...]:
    return ("pattern", "region") if group.is_of_actions else ("score", "reasons", "region")
