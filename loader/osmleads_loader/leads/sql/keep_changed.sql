{% import 'conditions.jinja' as when with context -%}
-- `offset 0` keeps the join on the primary key: a batch must not scan the whole table.
with changed as (
    select lead.*, {{ when.names_osm('arrived') }} as will_name_osm
    from lead_arrived as arrived,
        lateral (select * from raw.lead where id = arrived.id offset 0) as lead  -- noqa: AM09
    where {{ when.differs('arrived') }}
),

kept as (
    insert into lead_before ({{ columns }})
    select {{ columns }} from changed
    where will_name_osm or {{ when.names_osm('changed') }} or {{ when.has_history('changed.id') }}
    on conflict do nothing
)

select count(*) from changed
