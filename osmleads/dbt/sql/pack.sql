with keyed as (
    {% if of_leads %}
    select null::text as osm_type, noco_record_id as id, name_key, phone_keys, site_keys
    from {{ schema }}.normalized_leads where loaded_in > :since
    {% else %}
    select osm_type::text as osm_type, osm_id as id, name_key, phone_keys, site_keys
    from {{ schema }}.region_objects
    {% endif %}
),

lines as (
    select
        osm_type, id,
        row_number() over ({{ '' if of_leads else 'order by osm_type, id' }}) / {{ pack_lines }} as pack,
        coalesce(replace(name_key, ' ', ''), '') as name,
        coalesce(array_to_string(phone_keys, ' '), '') as phones,
        coalesce(array_to_string(site_keys, ' '), '') as sites
    from keyed
),

packs as (
    select
        osm_type, array_agg(id order by id) as ids,
        ' ' || string_agg(name, e' \n ' order by id) || ' ' as names,
        ' ' || string_agg(phones, e' \n ' order by id) || ' ' as phones,
        ' ' || string_agg(sites, e' \n ' order by id) || ' ' as sites
    from lines
    group by pack, osm_type
),

outdated as (
    delete from raw.search_pack as known
    where region_id = :region and not exists (
        select from packs
        where
            (osm_type, ids, names, phones, sites)
            = (known.osm_type, known.ids, known.names, known.phones, known.sites)
    )
)

insert into raw.search_pack (region_id, loaded_in, osm_type, ids, names, phones, sites)
select :region, :loaded_in, * from (
    select * from packs
    except
    select osm_type, ids, names, phones, sites from raw.search_pack where region_id = :region
) as added
