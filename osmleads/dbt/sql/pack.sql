with keyed as (
    {% if of_leads %}
    select null::text as osm_type, noco_record_id as id, name_key, phone_keys, site_keys
    from {{ schema }}.int_leads_normalized where loaded_in > :since
    {% else %}
    select osm_type::text as osm_type, osm_id as id, name_key, phone_keys, site_keys
    from {{ schema }}.int_objects_keyed
    {% endif %}
),

lines as (
    select
        osm_type, id,
        row_number() over () / {{ pack_lines }} as pack,
        coalesce(replace(name_key, ' ', ''), '') as name,
        coalesce(array_to_string(phone_keys, ' '), '') as phones,
        coalesce(array_to_string(site_keys, ' '), '') as sites
    from keyed
)

insert into raw.search_pack (region_id, loaded_in, osm_type, ids, names, phones, sites)
select
    :region, :loaded_in, osm_type, array_agg(id),
    ' ' || string_agg(name, e' \n ') || ' ',
    ' ' || string_agg(phones, e' \n ') || ' ',
    ' ' || string_agg(sites, e' \n ') || ' '
from lines
group by pack, osm_type
