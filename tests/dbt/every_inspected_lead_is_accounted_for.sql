select leads.noco_record_id
from {{ ref('region_leads') }} as leads
left join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
left join (select distinct noco_record_id from {{ ref('candidates') }}) as asked using (noco_record_id)
left join {{ ref('lead_duplicates') }} as duplicates using (noco_record_id)
left join {{ ref('lead_protections') }} as protections using (noco_record_id)
where
    not leads.belongs_elsewhere
    and (
        protections.noco_record_id is null
        or (
            not leads.is_trashed
            and coalesce(mappings.noco_record_id, duplicates.noco_record_id, asked.noco_record_id) is null
        )
    )
