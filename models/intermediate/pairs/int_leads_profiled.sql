with leads as (
    select
        *,
        {{ function('name_core') }}(name_key) as name_core
    from {{ ref('int_leads_to_match') }} as unidentified
    where
        name_key is not null
        and not exists (
            select 1 from {{ ref('int_pairs_ranked') }} as ranked
            where ranked.noco_record_id = unidentified.noco_record_id
        )
    {{ computed_once() }}
)

select
    noco_record_id,
    {{ likeness_columns() }}
from leads
