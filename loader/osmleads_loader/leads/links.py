"""A link to a lead is stored in another table. That table is a downstream table, whether the settings say so or not."""

from dataclasses import replace

from psycopg import sql

from osmleads_loader.leads.columns import TABLE as COLUMNS
from osmleads_loader.leads.columns import Observed
from osmleads_loader.leads.database import Unreadable
from osmleads_loader.leads.sources import DownstreamSource, Sources

RELATIONS, MODELS = "nc_col_relations_v2", "nc_models_v2"
READ = "fk_column_id, fk_parent_column_id, fk_child_column_id, fk_mm_child_column_id"
# A link that the lead's own row stores is a value like any other. NocoDB may list a name with a last space, and
# makes the table without it.
_STORED_IN = sql.SQL("""
    select distinct btrim(stored_in.table_name), child.column_name
    from {relations} as link
    join {columns} as parent on parent.id = link.fk_parent_column_id
    join {columns} as child on child.id = coalesce(link.fk_mm_child_column_id, link.fk_child_column_id)
    join {models} as stored_in on stored_in.id = child.fk_model_id
    where link.fk_column_id = any({ids}) and (link.fk_mm_child_column_id is not null or parent.fk_model_id = {table})
    order by 1, 2
""")


def link_tables(sources: Sources, observed: Observed) -> list[DownstreamSource]:
    """If they cannot be found, one that is unreadable stands for them."""
    leads, meta, listed = sources.leads, sources.meta, observed.listed
    if observed.may_have_links and not any(column.ui_type for column in listed):
        fault = "the table may have link columns, and the columns' types cannot be read"
        return [DownstreamSource("links", meta.database, meta.schema, COLUMNS, (), fault)]
    if not (ids := [column.id for column in listed if column.is_link]):
        return []
    tables = {"relations": RELATIONS, "columns": COLUMNS, "models": MODELS}
    query = _STORED_IN.format(
        ids=ids, table=meta.table_id, **{name: meta.relation(table) for name, table in tables.items()}
    )
    try:
        with meta.database.reading():
            found = meta.database.fetch(query)
    except Unreadable as error:
        return [DownstreamSource("links", meta.database, meta.schema, RELATIONS, (), fault=str(error))]
    return [
        DownstreamSource(
            f"links in {table.rpartition('___')[2]}.{column}",
            *(leads.database, leads.schema, table, (column, None, None, None, None)),
        )
        for table, column in found
    ]


def with_link_tables(sources: Sources, observed: Observed) -> Sources:
    return replace(sources, downstream=(*sources.downstream, *link_tables(sources, observed)))
