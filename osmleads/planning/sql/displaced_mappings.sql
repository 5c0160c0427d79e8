-- The mappings that these answers ended, where lead and object are both still free.
select distinct on (mapping.noco_record_id) mapping.id, candidate.id as candidate_id
from ledger.adoption_candidate as candidate
cross join lateral (
    select * from ledger.noco_lead_mapping
    where noco_record_id = candidate.noco_record_id and not active
    union all
    select * from ledger.noco_lead_mapping
    where osm_id = candidate.candidate_osm_id and osm_type = candidate.candidate_osm_type and not active
) as mapping
where
    candidate.id = any(:ids::bigint[])
    and case mapping.ended_reason
        when 'replaced' then candidate.kind = 'reused_id' and mapping.ended_at >= candidate.reviewed_at
        else mapping.ended_reason in ('remapped', 'lead_removed') and mapping.ended_at = candidate.reviewed_at
    end
    and not exists (select from ledger.noco_lead_mapping where active and noco_record_id = mapping.noco_record_id)
    and not exists (
        select from ledger.noco_lead_mapping where active and osm_type = mapping.osm_type and osm_id = mapping.osm_id
    )
order by mapping.noco_record_id asc, mapping.id desc
