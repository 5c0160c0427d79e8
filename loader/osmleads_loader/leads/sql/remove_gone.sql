{% import 'conditions.jinja' as when with context -%}
with gone as (
    delete from raw.lead where id in (select id from lead_differing where is_gone) returning *
),

kept as (
    insert into lead_before select * from gone
    where {{ when.names_osm('gone') }} or {{ when.has_history('gone.id') }}
    on conflict do nothing
)

select count(*) from gone
