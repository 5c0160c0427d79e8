-- For each kind of key, how many of a downstream table's rows match a lead by that key alone.
with keyed as materialized (
    select
        listed.ctid as row_id, given.key, given.value,
        {{ shared }}.downstream_keys(
            case given.key when 'source_id' then value end, case given.key when 'domain' then value end,
            case given.key when 'email' then value end, case given.key when 'website' then value end
        ) as match_keys
    from raw.downstream_row as listed
    cross join lateral (
        values ('source_id', source_id), ('domain', domain), ('email', email), ('website', website)
    ) as given (key, value)
    where table_name = :table
),

known as (
    select match_key from {{ shared }}.downstream_uses
    where table_name = :table
        and key_hash in (select unnest(downstream_keys) from {{ shared }}.normalized_leads)
),

matching as (
    select key, count(distinct row_id) as matching
    from keyed
    cross join unnest(match_keys) as match_key
    inner join known using (match_key)
    group by key
)

select key, count(*) as all_rows, coalesce(max(matching), 0) as matching, min(nullif(value, '')) as example
from keyed
left join matching using (key)
group by key
