{{ config(pre_hook=prefer_hash_joins()) }}

with lead_tokens as (
    {{ lead_tokens(leads_listed_in('int_leads_to_block', ref('int_leads_profiled')), ref('int_leads_placed')) }}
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
