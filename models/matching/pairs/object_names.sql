with names as (
    select
        *,
        unnest(case
            when cardinality(name_keys || old_name_keys || loose_name_keys) <= 1 then array[name_key]
            else {{ sorted_set('name_key || name_keys || old_name_keys[:5] || loose_name_keys[:5]') }}
        end) as name
    from {{ ref('region_objects') }}
    where is_live_business and name_key is not null
),

namesakes as (
    select name, count(*) as bearers from names
    group by name
    having count(*) > 1
),

namesakes_in_cities as (
    select name, coalesce(city_key, '') as city, count(*) as bearers from names
    group by name, coalesce(city_key, '')
    having count(*) > 1
)

select
    {{ object_number() }} as object_number,
    osm_type,
    osm_id,
    coalesce(namesakes.bearers, 1) as namesakes,
    coalesce(in_city.bearers, 1) as namesakes_in_city,
    is_chain,
    names.name = any(old_name_keys) as is_former_name,
    {{ likeness_columns() }}
from names
{{ joined_signatures() }}
left join namesakes on names.name = namesakes.name
left join namesakes_in_cities as in_city on names.name = in_city.name and coalesce(names.city_key, '') = in_city.city
