"""Records how leads differ from what we expected: the last snapshot, laid over with our own writes since."""

from loader.leads.shape import FIELDS, same_value
from sidecar.connection import Connection, scalar

# How far NocoDB's stamp on a write may lie from the journal's time for it: two clocks, and a slow server.
CLOCK_SLACK = "interval '10 minutes'"
# The user that our token writes as. One read-back may bear someone else's stamp; most do not.
WRITER_USER = """(
    select mode() within group (order by coalesce(record_json ->> 'updated_by', record_json ->> 'created_by'))
    from (
        select record_json from ledger.write_journal
        where event = 'applied' and record_json is not null order by id desc limit 100
    ) as recent
)"""
_WITHOUT_STAMPS = "- array['updated_at', 'updated_by', 'nc_order']"


def journal_mark(connection: Connection) -> int:
    mark: int = scalar(connection, "select coalesce(max(id), 0) from ledger.write_journal")
    return mark


def prepare(connection: Connection, since_mark: int, open_intents: list[int]) -> list[int]:
    """Before the merge: notes our writes, and keeps the rows that they touched. Returns the open intents."""
    connection.execute(
        """
        create temp table our_write on commit drop as
        select
            journal.id, journal.event, journal.recorded_at, action.kind, action.id as action_id,
            coalesce(journal.noco_record_id, action.noco_record_id) as noco_record_id
        from ledger.write_journal as journal
        join ledger.action on action.id = journal.action_id
        where (journal.id > %s or journal.id = any(%s::bigint[]))
            and coalesce(journal.noco_record_id, action.noco_record_id) is not null
            and (journal.event = 'applied' or journal.event = 'intent' and not exists (
                select from ledger.write_journal as later
                where later.action_id = journal.action_id and later.id > journal.id
            ))
        """,
        [since_mark, open_intents],
    )
    connection.execute("""
        create index on our_write (noco_record_id);
        analyze our_write;
        create temp table lead_before (like raw.lead, primary key (id)) on commit drop;
        insert into lead_before select * from raw.lead where id in (select noco_record_id from our_write)
    """)
    return list(
        scalar(connection, "select array(select id from our_write where event = 'intent' order by 1)")
    )


def record_changes(connection: Connection, table_id: str) -> int:
    """After the merge. Returns how many changes it recorded."""
    connection.execute("analyze lead_before")
    _expect(connection, _AFTER_APPLIED_WRITES)
    _expect(connection, _AFTER_OPEN_INTENTS)
    connection.execute("analyze lead_before")
    return sum(connection.execute(query, [table_id]).rowcount for query in (_EDITS, _REMOVALS))


def _expect(connection: Connection, query: str) -> None:
    connection.execute(f"""
        create temp table expectation as {query};
        delete from lead_before where id in (select id from expectation where record is not null);
        insert into lead_before
        select lead.*
        from expectation, jsonb_populate_record(
            null::raw.lead, record || jsonb_build_object('id', id, 'loaded_in', 0)
        ) as lead
        where record is not null;
        drop table expectation
    """)


# Of a refresh's read-back only our columns count: the others may hold an edit that came just before it.
_AFTER_APPLIED_WRITES = """
    with written as (
        select
            noco_record_id,
            max(id) filter (where kind in ('create', 'restore')) as made_in,
            (array_agg(kind order by id desc))[1] = 'delete' as is_deleted
        from our_write where event = 'applied' group by noco_record_id
    )
    select
        written.noco_record_id as id,
        coalesce(made.record_json, case when lead_before.id is not null then to_jsonb(lead_before) end)
            || coalesce(refreshed.fields, '{}')
            || case when is_deleted then '{"__nc_deleted": true}' else '{}' end::jsonb as record
    from written
    left join lead_before on lead_before.id = written.noco_record_id
    left join ledger.write_journal as made on made.id = written.made_in
    cross join lateral (
        select jsonb_object_agg(field.key, field.value order by our_write.id) as fields
        from our_write
        join ledger.write_journal as journal on journal.id = our_write.id
        join ledger.action on action.id = our_write.action_id
        cross join jsonb_each(journal.record_json) as field
        where our_write.noco_record_id = written.noco_record_id
            and our_write.event = 'applied' and our_write.kind = 'refresh'
            and our_write.id > coalesce(written.made_in, 0)
            and (action.values_after ? field.key or field.key in ('updated_at', 'updated_by'))
    ) as refreshed
"""

# An open intent explains the values that it meant to write, if they are there. It explains the stamp
# only if nothing else differs, and the stamp's time and user can be ours.
_AFTER_OPEN_INTENTS = f"""
    select distinct on (lead_before.id)
        lead_before.id,
        case
            when intent.kind = 'delete' and (lead.id is null or lead.__nc_deleted)
                then was || '{{"__nc_deleted": true}}'
            when (was || landed.fields) {_WITHOUT_STAMPS} = live {_WITHOUT_STAMPS}
                and lead.updated_at between
                    (select min(recorded_at) from ledger.write_journal where action_id = action.id)
                        - {CLOCK_SLACK}
                    and intent.recorded_at + {CLOCK_SLACK}
                and lead.updated_by = coalesce({WRITER_USER}, lead.updated_by)
                then live
            else was || landed.fields
        end as record
    from our_write as intent
    join ledger.action on action.id = intent.action_id
    join lead_before on lead_before.id = intent.noco_record_id
    left join raw.lead on lead.id = intent.noco_record_id
    cross join lateral (
        select to_jsonb(lead_before) - 'row_version' - 'loaded_in' as was, raw.lead_record(lead) as live
    ) as records
    cross join lateral (
        select jsonb_object_agg(key, live -> key) as fields
        from jsonb_each_text(action.values_after)
        where lead.id is not null and live -> key <> was -> key
            and {same_value("key", "value", "live ->> key")}
    ) as landed
    where intent.event = 'intent'
    order by lead_before.id, intent.id desc
"""

_STAMP_MOVED = "(was.updated_at, was.updated_by) is distinct from (lead.updated_at, lead.updated_by)"
_DIFFERING_FIELDS = ", ".join(
    f"""case when was."{name}" is distinct from lead."{name}" then '{name}' end"""
    for name in FIELDS
    if name != "__nc_deleted"
)

# Going into the trash is a removal and no edit; coming out of it is an edit.
_EDITS = f"""
    insert into ledger.lead_change (
        noco_table_id, noco_record_id, origin, changed_fields, old_values, new_values,
        changed_by, changed_at, previous_by, previous_at
    )
    select
        %s, id, 'snapshot', fields, coalesce(old_values, '{{}}'), coalesce(new_values, '{{}}'),
        case when is_stamped then updated_by end, case when is_stamped then updated_at end,
        previous_by, previous_at
    from (
        select
            lead.id, lead.updated_by, lead.updated_at, lead.__nc_deleted,
            was.updated_by as previous_by, was.updated_at as previous_at,
            {_STAMP_MOVED} as is_stamped,
            array_remove(array[
                {_DIFFERING_FIELDS},
                case when was.__nc_deleted and lead.__nc_deleted is not true then '__nc_deleted' end
            ], null) as fields,
            to_jsonb(was) as old_record,
            to_jsonb(lead) as new_record
        from lead_before as was join raw.lead using (id)
        order by lead.id
        offset 0
    ) as compared
    cross join lateral (
        select
            jsonb_object_agg(field, old_record -> field) as old_values,
            jsonb_object_agg(field, new_record -> field) as new_values
        from unnest(fields) as field
    ) as changed
    where fields <> '{{}}' or is_stamped and __nc_deleted is not true
"""

_REMOVALS = f"""
    insert into ledger.lead_change (
        noco_table_id, noco_record_id, origin, old_values, changed_by, changed_at, previous_by, previous_at
    )
    select
        %s, was.id, 'removed', to_jsonb(was) - 'row_version' - 'loaded_in',
        case when is_stamped then lead.updated_by end, case when is_stamped then lead.updated_at end,
        was.updated_by, was.updated_at
    from lead_before as was
    left join raw.lead using (id)
    cross join lateral (
        select {_STAMP_MOVED} as is_stamped
    ) as stamp
    where was.__nc_deleted is not true and (lead.id is null or lead.__nc_deleted)
    order by was.id
"""
