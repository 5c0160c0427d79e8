with compared as materialized (
    select
        late_lead.noco_record_id,
        late_lead.reason,
        {{ function('rival_reason') }}(wanted, late_lead.keys, is_chain) as likeness
    from jsonb_to_recordset(late_leads) as late_lead (noco_record_id bigint, reason text, keys jsonb)
),

obstacles as (
    select noco_record_id, 'already_mapped' as reason, 'same_osm_object' as likeness
    from {{ source('ledger', 'noco_lead_mapping') }}
    where active and osm_type = object_type and osm_id = object_id
    union all
    select noco_record_id, reason, likeness from compared
    where likeness is not null
)

select
    jsonb_build_object('reason', reason, 'why', {{ words('like_lead', 'noco_record_id', 'worded') }})
from obstacles
cross join {{ function('in_words') }}(likeness, null) as worded
order by reason, noco_record_id
limit 1
