{{ kept(['noco_record_id'], follows=['int_leads_to_match', 'int_pairs_ranked']) }}

with names as (
    select
        unidentified.*,
        unnest(array[name_key] || {{ function('loose_name_keys') }}(array[name_key])) as name
    from {{ touched(ref('int_leads_to_match')) }} as unidentified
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
    {{ likeness_columns() }}
from leads
