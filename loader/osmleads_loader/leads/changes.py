"""Records how leads differ from what we expected: the last snapshot, laid over with our own writes since."""

from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_loader.leads.arriving import Arriving
from osmleads_loader.leads.statements import FIELDS, lead_statement


def journal_mark(connection: Connection) -> int:
    mark: int = scalar(connection, "select coalesce(max(id), 0) from ledger.write_journal")
    return mark


def prepare(connection: Connection, since_mark: int, open_intents: list[int]) -> list[int]:
    """Before the merge: notes our writes, and keeps the rows as they left them. Returns the open intents."""
    connection.execute(lead_statement("our_writes"), {"since_mark": since_mark, "open_intents": open_intents})
    connection.execute("""
        create index on our_write (noco_record_id);
        analyze our_write;
        create temp table lead_before (like raw.lead, primary key (id)) on commit drop;
        insert into lead_before select * from raw.lead where id in (select noco_record_id from our_write);
        analyze lead_before
    """)
    connection.execute(lead_statement("expect", expected="after_applied_writes"), {})
    return list(
        scalar(connection, "select array(select id from our_write where event = 'intent' order by 1)")
    )


def prepare_for_columns(connection: Connection, arriving: Arriving, snapshot_id: int) -> None:
    """Before the first merge after the columns have changed."""
    connection.execute(lead_statement("remember_our_writes"), {"snapshot": snapshot_id})
    for column in arriving.shape.columns:
        if column.is_field and column.former_key and column.key in arriving.new_keys:
            keys = {"former_key": column.former_key, "field": column.key}
            connection.execute(lead_statement("carry_edits"), keys)


def record_changes(connection: Connection, table_id: str, new_keys: list[str]) -> int:
    """After the merge. Returns how many changes it recorded. What a new column holds is none."""
    connection.execute("analyze lead_before")
    connection.execute(lead_statement("expect", expected="after_open_intents"), {})
    if new_keys:
        new_fields = [key for key in new_keys if key in FIELDS]
        connection.execute(lead_statement("expect_new_columns", new_fields=new_fields), {"keys": new_keys})
    connection.execute("analyze lead_before")
    return sum(
        connection.execute(lead_statement(name), {"table_id": table_id}).rowcount
        for name in ("record_edits", "record_removals")
    )


def writer_user(connection: Connection) -> str | None:
    user: str | None = scalar(connection, lead_statement("writer_user"), {})
    return user
