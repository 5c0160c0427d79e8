"""Comments on leads, and the users that stamps name."""

from collections.abc import Sequence

from psycopg import sql

from osmleads_core.sidecar.connection import Connection
from osmleads_loader.leads.sources import MetaSource

COMMENTS, USERS = "nc_comments", "nc_users_v2"


def count_comments(meta: MetaSource, ids: Sequence[int] | None = None) -> dict[int, int]:
    """A resolved comment still counts; a deleted one does not."""
    query = sql.SQL("""
        select row_id::bigint, count(*) from {}
        where fk_model_id = {} and is_deleted is not true and row_id ~ '^[0-9]{{1,18}}$'
    """).format(meta.relation(COMMENTS), meta.table_id)
    if ids is not None:
        query += sql.SQL(" and row_id = any({})").format([str(record_id) for record_id in ids])
    with meta.database.reading():
        return dict(meta.database.fetch(query + sql.SQL(" group by 1")))


def read_users(meta: MetaSource) -> dict[str, str | None]:
    with meta.database.reading():
        return dict(meta.database.fetch(sql.SQL("select id, email from {}").format(meta.relation(USERS))))


def load_comments(connection: Connection, meta: MetaSource) -> None:
    counts = count_comments(meta)
    connection.execute("delete from raw.lead_comment")
    connection.execute(
        "insert into raw.lead_comment select * from unnest(%s::bigint[], %s::integer[])",
        [list(counts), list(counts.values())],
    )


def load_users(connection: Connection, meta: MetaSource) -> None:
    """A user who has left NocoDB stays here, since old stamps still name them."""
    users = read_users(meta)
    connection.execute(
        """
        insert into raw.noco_user as known select * from unnest(%s::text[], %s::text[])
        on conflict (user_id) do update set email = excluded.email
        where known.email is distinct from excluded.email
        """,
        [list(users), list(users.values())],
    )
