with objects as (
    select
        object_number,
        is_main_name,
        {{ tokens_of_row() }} as tokens,
        array_remove(array[
            {{ token_hash('city_key') }}, {{ token_hash('postcode_key') }}, {{ grid_cell() }},
            {{ token_hash("coalesce(street, '?' || coalesce(city_key, ''))") }}
        ], null) as places
    from {{ ref('object_names') }}
),

object_tokens as materialized (
    select object_number, {{ token_hash('unnest(tokens)') }} as token, places
    from objects
    where is_main_name
    union all
    -- Twenty translations of one name must not fill its block.
    select distinct object_number, {{ token_hash('unnest(tokens)') }} as token, places
    from objects
    where not is_main_name
),

tokens as materialized (
    select
        token,
        case when count(*) <= {{ var('token_block_limit') }} then array_agg(object_number order by object_number) end
            as members
    from object_tokens
    group by token
),

-- A token that is common in the region may still be rare in a city, a postcode, a street or a grid cell,
-- or among the objects that name no street.
local_tokens as (
    select
        object_tokens.object_number,
        int8xor(object_tokens.token, unnest(object_tokens.places)) as token
    from object_tokens
    inner join tokens on object_tokens.token = tokens.token
    where tokens.members is null
)

select token, false as is_local, members
from tokens
where token is not null
union all
select token, true as is_local, array_agg(object_number order by object_number) as members
from local_tokens
group by token
having count(*) <= {{ var('token_block_limit') }}
