"""Statements for the lead table's own database, whose names and values psycopg must quote."""

from psycopg import sql

from osmleads_core.statements import statement


def lead_query(name: str, **parts: object) -> sql.Composed:
    """The file `sql/NAME.sql`, with a part in the place of each Jinja name. It takes no parameters."""
    return sql.SQL(statement(__file__, name, **{part: f"{{{part}}}" for part in parts})).format(**parts)
