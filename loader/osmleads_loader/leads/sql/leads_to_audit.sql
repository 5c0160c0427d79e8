{% import 'conditions.jinja' as when with context -%}
-- Of the leads that changed since a snapshot or are named, those that are tied to OSM.
select array(
    select id from raw.lead
    where loaded_in >= :snapshot and ({{ when.names_osm('lead') }} or {{ when.has_history('lead.id') }})
    union
    select id from unnest(:named::bigint[]) as named (id)
    where
        exists (select from raw.lead where id = named.id and {{ when.names_osm('lead') }})
        or {{ when.has_history('named.id') }}
    order by 1
)
