with settings as (
    select downstream_tables from {{ source('raw', 'setting') }}
),

lead_keys as (
    select
        {{ function('downstream_keys') }}(record ->> 'id', null, record ->> 'email', record ->> 'website') as match_keys
),

readable as (
    select name from {{ source('raw', 'downstream_table') }}
    where is_readable and live is null
    union all
    select name from jsonb_to_recordset(live -> 'downstream_tables') as live_tables (name text, is_readable boolean)
    where is_readable
),

hits as (
    select table_name, match_key, is_in_campaign
    from {{ ref('downstream_uses') }}
    where match_key = any((select match_keys from lead_keys)::text[])
    union
    select late.table_name, match_key, {{ is_campaign_mark('late.campaign') }} as is_in_campaign
    from jsonb_populate_recordset(
        null::{{ source('raw', 'downstream_row').include(database=false) }}, live -> 'downstream_rows'
    ) as late
    cross join unnest(
        {{ function('downstream_keys') }}(late.source_id, late.domain, late.email, late.website)
    ) as match_key
    where match_key = any((select match_keys from lead_keys)::text[])
)

select
    jsonb_build_object(
        'is_configured', settings.downstream_tables is not null,
        'unreadable', array(
            select wanted from unnest(settings.downstream_tables) as wanted
            where wanted not in (select readable.name from readable)
        ),
        'hits', array(
            select
                jsonb_build_object(
                    'table', hits.table_name,
                    'by', array_agg(distinct split_part(hits.match_key, ' ', 1)),
                    'is_in_campaign', bool_or(hits.is_in_campaign)
                )
            from hits
            group by hits.table_name
            order by hits.table_name collate "C"
        )
    )
from settings
