{{ config(indexes=[{'columns': ['match_key'], 'type': 'hash'}]) }}

select
    downstream.table_name,
    match_key,
    bool_or({{ is_campaign_mark('downstream.campaign') }}) as is_in_campaign
from {{ source('raw', 'downstream_row') }} as downstream
cross join unnest(
    {{ function('downstream_keys') }}(downstream.source_id, downstream.domain, downstream.email, downstream.website)
) as match_key
group by downstream.table_name, match_key
