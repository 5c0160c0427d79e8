select actions.kind, actions.osm_type, actions.osm_id
from {{ ref('actions') }} as actions
left join {{ ref('lead_mappings') }} as mappings using (osm_type, osm_id)
left join {{ ref('source_presence') }} as presence using (osm_type, osm_id)
left join {{ ref('lead_assessments') }} as assessed on actions.noco_record_id = assessed.noco_record_id
left join {{ ref('replaced_leads') }} as replaced on actions.noco_record_id = replaced.noco_record_id
where
    case actions.kind
        when 'create' then mappings.noco_record_id is null and actions.values_after ->> 'name' <> ''
        when 'refresh'
            then
                actions.noco_record_id = coalesce(replaced.noco_record_id, mappings.noco_record_id)
                and assessed.record ->> 'source' = 'OSM'
                and not exists (
                    select 1 from jsonb_each_text(actions.values_after) as written
                    where
                        (coalesce(written.value, '') = '' and written.key <> 'business_status')
                        or not {{ is_source_owned("assessed.provenance -> written.key ->> 'class'") }}
                )
        when 'delete'
            then
                mappings.noco_record_id = coalesce(assessed.twin_of, actions.noco_record_id)
                and assessed.safety ->> 'decision' = 'safe_to_delete'
                and (presence.source_presence_state = 'stale_confirmed' or assessed.waives_staleness)
    end is not true
union all
select min(kind) as kind, osm_type, osm_id from {{ ref('actions') }}
group by osm_type, osm_id, noco_record_id
having count(*) > 1
