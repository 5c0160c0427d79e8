"""Who writes to the lead table, and which taxonomy its OSM leads bear."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from psycopg import sql

from osmleads.config.settings import UserSettings
from osmleads.dbt.rules import Rules
from osmleads.onboarding.lead_queries import lead_query
from osmleads.profiles.catalog import read_seed
from osmleads.profiles.rules import TAXONOMY
from osmleads.terminal import as_table, counted
from osmleads_core.noco.shape import Shape
from osmleads_loader.leads.arriving import holds_a_value, implied_source
from osmleads_loader.leads.database import Unreadable
from osmleads_loader.leads.people import read_users
from osmleads_loader.leads.sources import Sources

MOST_LISTED = 25


@dataclass(frozen=True)
class OwnWrites:
    """How to tell what osmleads itself has written."""

    user_id: str | None
    created: Mapping[str, int]  # by user


@dataclass(frozen=True)
class Author:
    user_id: str
    email: str | None
    named_as: str
    created: int
    created_osm: int
    created_with_tags: int  # OSM leads with their raw tags, which nobody types
    last_updated: int  # rows that bear this user's stamp now
    last_updated_osm: int
    marked: int  # rows with a workflow's marker that show no other user's update
    newest_write: datetime | None
    created_by_osmleads: int

    @property
    def name(self) -> str:
        return self.email or self.user_id

    @property
    def scraped(self) -> int:
        return max(0, self.created_osm - self.created_by_osmleads)


@dataclass(frozen=True)
class Survey:
    authors: list[Author]
    taxonomy: list[dict[str, str | int | None]]
    taxonomy_total: int
    osm_leads: int
    marked_leads: int
    own_user: str | None

    def under(self, users: UserSettings) -> "Survey":
        authors = [
            replace(each, named_as=listed_as(users, each.user_id, each.email)) for each in self.authors
        ]
        return replace(self, authors=authors)

    def sign_of_sharing(self, author: Author) -> str | None:
        """What shows that more than the OSM scraper writes as this user."""
        if others := author.created - author.created_osm:
            return f"also created {counted(others, 'lead')} of other sources"
        if author.marked * 2 > self.marked_leads:
            return f"also set the workflow markers of {counted(author.marked, 'lead')}"
        if all(other.user_id in (author.user_id, self.own_user) for other in self.authors):
            return "is the only one who writes, so any workflow or person writes as it too"
        return None

    def unnamed_scraper(self) -> Author | None:
        """Whoever put most OSM leads in by a script, if the settings take that user for a person."""
        scraped = sum(author.scraped for author in self.authors)
        for author in self.authors:
            if (
                author.named_as == "person"
                and (author.created_with_tags - author.created_by_osmleads) * 2 > scraped
            ):
                return author
        return None

    def advice(self) -> list[str]:
        """For scrapers' users, and for whoever created most OSM leads. A person who typed in a few is neither."""
        return [
            f'{author.name} created OSM leads and {sign}. Name it only as shared = ["{author.name}"] under [users].'
            for author in self.authors
            if author.scraped
            and author.named_as != "shared"
            and (author.named_as == "scraper" or author.scraped * 2 > self.osm_leads)
            and (sign := self.sign_of_sharing(author))
        ]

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
        who = [
            f"Who writes to the table{_part(len(authors), len(self.authors))}:",
            *as_table(("user", "counts as", "created", "from OSM", "updated last", "newest"), authors),
        ]
        if not self.taxonomy:
            return who
        return [
            *who,
            "",
            f"The taxonomy of OSM leads{_part(len(self.taxonomy), self.taxonomy_total)}:",
            *as_table((*TAXONOMY, "leads"), [tuple(values.values()) for values in self.taxonomy]),
        ]


def take_survey(
    sources: Sources, shape: Shape, users: UserSettings, rules: Rules, own: OwnWrites | None = None
) -> Survey:
    """Two scans of the table."""
    own = own or OwnWrites(None, {})
    emails: dict[str, str | None] = {}
    with contextlib.suppress(Unreadable):
        emails = read_users(sources.meta)
    markers = {row["column_name"].strip() for row in read_seed(rules.folder, "workflow_markers")}
    source = sources.leads
    marked = [column for column in shape.columns if column.key in markers]
    marks = [holds_a_value(column, sql.Identifier(column.key).as_string()) for column in marked]
    leads = _by_our_keys(source.relation, shape)
    with source.reading():
        query = lead_query("authors", leads=leads, is_marked=sql.SQL(" or ".join([*marks, "false"])))
        written = source.database.fetch(query)
        taxonomy = (
            source.database.fetch(_TAXONOMY.format(leads, MOST_LISTED))
            if "query_name" in shape.by_key
            else []
        )
    authors = [
        Author(
            user,
            emails.get(user),
            listed_as(users, user, emails.get(user)),
            *[*counts, own.created.get(user, 0)],
        )
        for user, *counts, _ in written
    ]
    return Survey(
        [author for author in authors if author.user_id],
        [dict(zip((*TAXONOMY, "leads"), row[:5], strict=True)) for row in taxonomy],
        taxonomy[0][5] if taxonomy else 0,
        osm_leads=sum(author.created_osm for author in authors),
        marked_leads=written[0][-1] if written else 0,
        own_user=own.user_id,
    )


def _by_our_keys(relation: sql.Identifier, shape: Shape) -> sql.Composed:
    values = dict.fromkeys(shape.absent_fields, "null::text")
    values |= {key: sql.Identifier(column.name).as_string() for key, column in shape.by_key.items()}
    if "source" in shape.absent_fields:
        values["source"] = implied_source(values[shape.link_field])
    listed = (sql.SQL(value) + sql.SQL(" as ") + sql.Identifier(key) for key, value in values.items())
    return sql.SQL("(select {} from {}) as lead").format(sql.SQL(", ").join(listed), relation)


def listed_as(users: UserSettings, user_id: str, email: str | None) -> str:
    """Every list that names the user. Which of several counts is for the sidecar's `raw.user_role` to say."""
    names = {user_id.lower(), (email or "").lower()}
    lists = [key.removesuffix("s") for key, listed in users if names & {name.lower() for name in listed}]
    return " and ".join(lists) or "person"


_TAXONOMY = sql.SQL(f"""
    select {", ".join(TAXONOMY)}, count(*), count(*) over ()
    from {{}} where source = 'OSM'
    group by 1, 2, 3, 4 order by 5 desc, 1, 2, 3, 4 limit {{}}
""")


def _part(shown: int, total: int) -> str:
    return f" (the top {shown} of {total:,})" if shown < total else ""
