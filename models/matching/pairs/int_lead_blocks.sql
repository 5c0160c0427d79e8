{{ config(pre_hook=prefer_hash_joins()) }}

with positioned as (
    select
        profiled.noco_record_id,
        {{ tokens_of_row() }} as tokens,
        profiled.street,
        profiled.city_key,
        profiled.postcode_key,
        coalesce(profiled.lat, placed.likely_lat) as lat,
        coalesce(profiled.lon, placed.likely_lon) as lon
    from {{ ref('int_leads_profiled') }} as profiled
    left join {{ ref('int_leads_placed') }} as placed on profiled.noco_record_id = placed.noco_record_id
),

-- The four cells nearest to a lead hold all within half a cell of it.
leads as (
    select
        noco_record_id,
        tokens,
        array_remove(array[
            {{ token_hash('city_key') }}, {{ token_hash('postcode_key') }}, {{ token_hash('street') }},
            {{ token_hash("'?' || city_key") }}, {{ token_hash("'?'") }},
            {{ grid_cell(-0.5, -0.5) }}, {{ grid_cell(-0.5, 0.5) }},
            {{ grid_cell(0.5, -0.5) }}, {{ grid_cell(0.5, 0.5) }}
        ], null) as places
    from positioned
    {{ computed_once() }}
),

lead_tokens as (
    select noco_record_id, {{ token_hash('unnest(tokens)') }} as token, places
    from leads
),

-- A rare token brings its block. A common one is looked up again in each of the lead's places.
known_tokens as (
    select
        lead_tokens.noco_record_id,
        blocks.members,
        int8xor(
            lead_tokens.token, unnest(case when blocks.members is null then lead_tokens.places else '{null}' end)
        ) as local_token
    from lead_tokens
    inner join {{ ref('int_object_blocks') }} as blocks on lead_tokens.token = blocks.token and not blocks.is_local
),

blocks as (
    select known_tokens.noco_record_id, coalesce(known_tokens.members, local_blocks.members) as members
    from known_tokens
    left join {{ ref('int_object_blocks') }} as local_blocks
        on known_tokens.local_token = local_blocks.token and local_blocks.is_local
),

-- Rarest first, while the lead's allowance lasts. Blocks of one size go together, so no order decides.
budgeted as (
    select
        noco_record_id,
        members,
        row_number() over (partition by noco_record_id order by cardinality(members)) as block_number,
        sum(cardinality(members)) over (
            partition by noco_record_id order by cardinality(members)
            range between unbounded preceding and 1 preceding
        ) as spent
    from blocks
    where members is not null
)

select noco_record_id, block_number, members
from budgeted
where coalesce(spent, 0) < {{ comparisons_per_lead() }}
