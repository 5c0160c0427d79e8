{{ config(indexes=[{'columns': ['key_hash']}]) }}

with uses as materialized (
    select distinct on (downstream.table_name, match_key)
        downstream.table_name,
        match_key,
        {{ token_hash('match_key') }} as key_hash,
        {{ downstream_row_name('downstream') }} collate "C" as downstream_row,
        {{ is_campaign_mark('downstream.campaign') }} as is_in_campaign
    from {{ source('raw', 'downstream_row') }} as downstream
    cross join unnest(
        {{ function('downstream_keys') }}(downstream.source_id, downstream.domain, downstream.email, downstream.website)
    ) as match_key
    order by downstream.table_name asc, match_key asc, is_in_campaign desc, downstream_row asc
),

-- A node and a building of one name are one business, which is mapped twice.
namesakes as (
    select
        key_hash,
        greatest(
            count(distinct leads.osm_id) filter (where leads.osm_type = 'node'),
            count(distinct leads.osm_id) filter (where leads.osm_type <> 'node')
        ) as businesses
    from {{ ref('normalized_leads') }} as leads
    cross join unnest(leads.downstream_keys) as key_hash
    where
        leads.is_osm_source and not leads.is_trashed
        and key_hash in (select uses.key_hash from uses where uses.match_key ~ '^(site|text) ')
    group by key_hash, leads.name_key
),

shared as (
    select key_hash from namesakes
    group by key_hash
    having sum(businesses) > 1
)

select uses.*, shared.key_hash is not null as is_shared
from uses
left join shared using (key_hash)
