select
    leads.noco_record_id,
    uses.table_name,
    uses.downstream_row,
    -- The surest key first. A `text` key is a hash, which tells a reader nothing.
    (array_agg(
        regexp_replace(uses.match_key, '^text .*', 'spelling')
        order by uses.is_shared, uses.match_key not like 'id %', uses.match_key collate "C"
    ))[1] as match_key,
    bool_or(uses.is_in_campaign) as is_in_campaign,
    bool_and(uses.is_shared) as is_shared
from {{ ref('lead_evidence') }} as leads
cross join unnest(leads.downstream_keys) as lead_key
inner join {{ ref('downstream_uses') }} as uses on lead_key = uses.key_hash
group by leads.noco_record_id, uses.table_name, uses.downstream_row
