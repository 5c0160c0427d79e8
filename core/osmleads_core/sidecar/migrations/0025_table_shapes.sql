-- The lead table's columns may change, and need not be the contract's.
-- depends: 0024_areas

-- Each shape that the table has had. Nobody is named where it needed no person, as a new default does not.
create table ledger.table_shape (
    noco_table_id text not null,
    version integer not null,
    shape_json jsonb not null,
    changes text[] not null,
    accepted_by ledger.person,
    recorded_at timestamptz not null default now(),
    primary key (noco_table_id, version),
    check (changes = '{}' or accepted_by is not null)
);
call ledger.keep_history('table_shape');

-- The cells that nobody has written to since their column came, each with its default or null. The lead keeps what it
-- held before.
alter table raw.lead add empty_cells jsonb;

create or replace function raw.lead_record(lead raw.lead) returns jsonb
language sql stable parallel safe
return to_jsonb(lead) - array['row_version', 'loaded_in', 'empty_cells'];

-- What the newest snapshot found of the table's columns.
create function raw.column_fact(fact text) returns jsonb
language sql stable parallel safe
return (select detail_json -> fact from raw.lead_snapshot order by id desc limit 1);

create function raw.absent_fields() returns text[]
language sql stable parallel safe
return array(select jsonb_array_elements_text(raw.column_fact('absent_fields')));

create function raw.unwritable_fields() returns text[]
language sql stable parallel safe
return array(select jsonb_array_elements_text(raw.column_fact('unwritable_fields')));

-- Earlier releases logged a column's default, and its going, as an edit of `extra_json`. Those entries are marked.
alter table ledger.lead_change add is_column_change boolean;

create temporary table logged on commit drop as
with altered as (
    select * from (
        select
            taken_at,
            schema_fingerprint <> lag(schema_fingerprint) over in_order as is_altered,
            lag(max_record_id) over in_order as max_record_id
        from raw.lead_snapshot
        window in_order as (order by id)
    ) as snapshots
    where is_altered
)

select
    change.id,
    change.noco_record_id,
    key,
    old_value,
    new_value,
    altered.max_record_id,
    altered.taken_at is not null as is_with_columns,
    exists (
        select from ledger.write_journal as journal
        inner join ledger.action on journal.action_id = action.id
        where
            journal.noco_record_id = change.noco_record_id and journal.event = 'applied'
            and action.kind in ('create', 'restore') and journal.record_json -> 'extra_json' -> key = new_value
    ) as is_on_our_row
from ledger.lead_change as change
left join altered on change.recorded_at = altered.taken_at
cross join lateral (
    select key, was.value as old_value, became.value as new_value
    from jsonb_each(nullif(change.old_values -> 'extra_json', 'null')) as was
    full join jsonb_each(nullif(change.new_values -> 'extra_json', 'null')) as became using (key)
) as held
where change.origin = 'snapshot' and 'extra_json' = any(change.changed_fields) and old_value is distinct from new_value;

-- The column may be gone. Its default is what our own new rows had in it, or what came with it to most leads.
create temporary table defaults on commit drop as
select key, new_value as value from logged
where old_value is null and is_on_our_row
union
select key, new_value from logged
where old_value is null and is_with_columns
group by key, new_value, max_record_id
having 2 * count(*) > (
    select count(*) from raw.lead
    where id <= max_record_id and (source = 'OSM' or osm_id <> '' or osm_url <> '')
);

alter table ledger.lead_change disable trigger user;
update ledger.lead_change set is_column_change = true
where id in (
    select id from logged
    group by id
    having bool_and(coalesce(
        is_with_columns and new_value is null
        or old_value is null and (is_with_columns or is_on_our_row) and (key, new_value) in (table defaults),
        false
    ))
);
alter table ledger.lead_change enable trigger user;
call ledger.keep_history('lead_change');

-- A lead gets back what it had in a column that went, and so stays protected.
update raw.lead
set extra_json = (
    select jsonb_object_agg(key, value) from jsonb_each(coalesce(gone.held, '{}') || coalesce(extra_json, '{}'))
    where (key, value) not in (table defaults)
)
from (
    select noco_record_id, jsonb_object_agg(key, old_value order by id) filter (where new_value is null) as held
    from (
        select id, noco_record_id, key, old_value, new_value from logged where is_with_columns
        union all
        select null, id, null, null, 'true' from raw.lead where extra_json is not null
    ) as concerned
    group by noco_record_id
) as gone
where gone.noco_record_id = lead.id;
