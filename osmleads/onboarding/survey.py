"""Who writes to the lead table, and which taxonomy its OSM leads bear."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from psycopg import sql

from loader.leads.database import Unreadable
from loader.leads.people import read_users
from loader.leads.sources import Sources
from osmleads.settings import UserSettings
from osmleads.terminal import one_line

MOST_LISTED = 25
TAXONOMY = ("query_name", "query_display_name", "selector_id", "industry_slug")


@dataclass(frozen=True)
class Author:
    user_id: str
    email: str | None
    created: int
    created_osm: int
    last_updated: int  # rows that bear this user's stamp now
    newest_write: datetime | None
    named_as: str

    @property
    def name(self) -> str:
        return self.email or self.user_id


@dataclass(frozen=True)
class Survey:
    authors: list[Author]
    taxonomy: list[dict[str, str | int | None]]
    taxonomy_total: int

    def lines(self) -> list[str]:
        if not self.authors and not self.taxonomy:
            return ["No row names its author or a taxonomy yet."]
        authors = [
            (
                a.name,
                a.named_as,
                a.created,
                a.created_osm,
                a.last_updated,
                a.newest_write and a.newest_write.date(),
            )
            for a in self.authors[:MOST_LISTED]
        ]
        return [
            f"Who writes to the table{_part(len(authors), len(self.authors))}. "
            "Name scrapers and workflows under [users]:",
            *_table(("user", "counts as", "created", "from OSM", "updated last", "newest"), authors),
            "",
            f"The taxonomy of OSM leads{_part(len(self.taxonomy), self.taxonomy_total)}. "
            "To keep it for new leads, see `osmleads profile copy`:",
            *_table((*TAXONOMY, "leads"), [tuple(values.values()) for values in self.taxonomy]),
        ]


def take_survey(sources: Sources, users: UserSettings) -> Survey:
    """Two scans of the table."""
    emails: dict[str, str | None] = {}
    with contextlib.suppress(Unreadable):
        emails = read_users(sources.meta)
    source = sources.leads
    with source.reading() as repository:
        repository.read_schema()
        authors = source.database.fetch(_AUTHORS.format(source.relation))
        taxonomy = source.database.fetch(_TAXONOMY.format(source.relation, MOST_LISTED))
    return Survey(
        [
            Author(
                user, emails.get(user), created, osm, updated, newest, named_as(users, user, emails.get(user))
            )
            for user, created, osm, updated, newest in authors
        ],
        [dict(zip((*TAXONOMY, "leads"), row[:5], strict=True)) for row in taxonomy],
        taxonomy[0][5] if taxonomy else 0,
    )


def named_as(users: UserSettings, user_id: str, email: str | None) -> str:
    names = {user_id.lower(), (email or "").lower()}
    for kind, listed in (("scraper", users.scrapers), ("workflow", users.workflows)):
        if names & {name.lower() for name in listed}:
            return kind
    return "person"


_AUTHORS = sql.SQL("""
    with pairs as (
        select
            created_by, updated_by, count(*) as leads, count(*) filter (where source = 'OSM') as osm_leads,
            max(created_at) filter (where created_at between '1970-01-01' and '9999-01-01') as created_at,
            max(updated_at) filter (where updated_at between '1970-01-01' and '9999-01-01') as updated_at
        from {} group by 1, 2
    )
    select author, sum(created)::bigint, sum(osm)::bigint, sum(updated)::bigint, max(written_at)
    from pairs, lateral (
        values (created_by, leads, osm_leads, 0, created_at), (updated_by, 0, 0, leads, updated_at)
    ) as writes (author, created, osm, updated, written_at)
    where author <> ''
    group by author order by sum(created + updated) desc, author
""")
_TAXONOMY = sql.SQL(f"""
    select {", ".join(TAXONOMY)}, count(*), count(*) over ()
    from {{}} where source = 'OSM'
    group by 1, 2, 3, 4 order by 5 desc, 1, 2, 3, 4 limit {{}}
""")


def _part(shown: int, total: int) -> str:
    return f" (the top {shown} of {total:,})" if shown < total else ""


def _table(header: tuple[str, ...], rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [header, *([f"{v:,}" if isinstance(v, int) else one_line(v, 40) for v in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
