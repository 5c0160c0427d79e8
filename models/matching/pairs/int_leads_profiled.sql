with towns as (
    select distinct city_key as town from {{ ref('int_objects_to_match') }}
),

names as (
    select
        unidentified.*,
        unnest(array[name_key] || {{ function('loose_name_keys') }}(array[name_key])) as name
    from {{ ref('int_leads_to_match') }} as unidentified
    where
        (name_key is not null or phone_keys <> '{}' or site_keys <> '{}')
        and not exists (
            select 1 from {{ ref('int_pairs_ranked') }} as ranked
            where ranked.noco_record_id = unidentified.noco_record_id
        )
),

leads as (
    select
        *,
        {{ function('name_core') }}(name) as name_core
    from names
    {{ computed_once() }}
)

select
    noco_record_id,
    towns.town is not null as is_town_known,
    {{ likeness_columns() }}
from leads
left join towns on leads.city_key = towns.town
