{{ config(indexes=[{'columns': ['name'], 'type': 'hash'}]) }}

with sides as (
    select name_key || name_keys || old_name_keys || loose_name_keys as names, address_key
    from {{ ref('region_objects') }}
    where is_live_business
    union all
    select name_key || {{ function('loose_name_keys') }}(array[name_key]) as names, address_key
    from {{ ref('region_leads') }}
),

names as (
    select distinct unnest(names || split_part(address_key, '|', 1)) as name from sides
),

cored as (
    select name, {{ function('name_core') }}(name) as name_core
    from names
    where
        name is not null
        {% if is_incremental() %}
            and not exists (select from {{ this }} as cached where cached.name = names.name)
        {% endif %}
    {{ computed_once() }}
)

select
    name,
    name_core,
    {{ function('trigram_signature') }}(name) as name_signature,
    -- Null where it would equal `name_signature`, which saves a third of the signatures.
    case when name_core <> name then {{ function('trigram_signature') }}(name_core) end as core_signature,
    {{ function('name_tokens') }}(name, name_core) as name_tokens
from cored
