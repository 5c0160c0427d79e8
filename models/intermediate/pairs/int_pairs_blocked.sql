with objects as not materialized (
    select * from {{ ref('int_objects_profiled') }}
),

leads as not materialized (
    select
        profiled.noco_record_id,
        profiled.name_tokens,
        profiled.site_keys,
        profiled.phone_keys,
        profiled.street,
        profiled.house_number,
        profiled.city_key,
        profiled.postcode_key,
        coalesce(profiled.lat, placed.likely_lat) as lat,
        coalesce(profiled.lon, placed.likely_lon) as lon
    from {{ ref('int_leads_profiled') }} as profiled
    left join {{ ref('int_leads_placed') }} as placed on profiled.noco_record_id = placed.noco_record_id
),

object_tokens as (
    select
        object_number,
        {{ token_hash('unnest(' ~ tokens_of_row() ~ ')') }} as token,
        array_remove(array[
            {{ token_hash('city_key') }}, {{ token_hash('postcode_key') }}, {{ token_hash(grid_cell()) }},
            {{ token_hash("coalesce(street, '?' || coalesce(city_key, ''))") }}
        ], null) as places
    from objects
),

tokens as (
    select
        token,
        count(*) as sharers,
        case when count(*) <= {{ token_block_limit() }} then array_agg(object_number) end as members
    from object_tokens
    where token is not null
    group by token
),

-- A token that is common in the region may still be rare in a city, a postcode, a street or a grid cell,
-- or among the objects that name no street.
common_object_tokens as (
    select
        object_tokens.object_number,
        int8xor(object_tokens.token, unnest(object_tokens.places)) as local_token
    from object_tokens
    inner join tokens on object_tokens.token = tokens.token
    where tokens.members is null
),

local_tokens as (
    select
        local_token,
        array_agg(object_number) as members
    from common_object_tokens
    group by local_token
    having count(*) <= {{ token_block_limit() }}
),

-- The four cells nearest to a lead hold all within half a cell of it.
all_lead_tokens as (
    select
        noco_record_id,
        {{ token_hash('unnest(' ~ tokens_of_row() ~ ')') }} as token,
        array_remove(array[
            {{ token_hash('city_key') }}, {{ token_hash('postcode_key') }}, {{ token_hash('street') }},
            {{ token_hash("'?' || city_key") }}, {{ token_hash("'?'") }},
            {{ token_hash(grid_cell(-0.5, -0.5)) }}, {{ token_hash(grid_cell(-0.5, 0.5)) }},
            {{ token_hash(grid_cell(0.5, -0.5)) }}, {{ token_hash(grid_cell(0.5, 0.5)) }}
        ], null) as places
    from leads
),

lead_tokens as (
    select
        all_lead_tokens.noco_record_id,
        tokens.token,
        tokens.members,
        case when tokens.members is null then all_lead_tokens.places end as places
    from all_lead_tokens
    inner join tokens on all_lead_tokens.token = tokens.token
),

common_lead_tokens as (
    select
        noco_record_id,
        int8xor(token, unnest(places)) as local_token
    from lead_tokens
    where members is null
),

blocks as (
    select
        noco_record_id,
        members
    from lead_tokens
    where members is not null
    union all
    select
        common_lead_tokens.noco_record_id,
        local_tokens.members
    from common_lead_tokens
    inner join local_tokens on common_lead_tokens.local_token = local_tokens.local_token
),

-- Rarest first, while the lead's allowance lasts. Blocks of one size go together, so no order decides.
budgeted as (
    select
        noco_record_id,
        members,
        sum(cardinality(members)) over (
            partition by noco_record_id order by cardinality(members)
            range between unbounded preceding and 1 preceding
        ) as spent
    from blocks
)

select
    noco_record_id,
    array_agg(distinct member) as object_numbers
from budgeted
cross join unnest(members) as member
where coalesce(spent, 0) < {{ comparisons_per_lead() }}
group by noco_record_id
