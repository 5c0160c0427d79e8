select
    mappings.mapping_id,
    mappings.noco_record_id,
    mappings.osm_type,
    mappings.osm_id,
    mappings.adoption_rule,
    case
        when
            mappings.evidence_json -> 'lead' = {{ shown_values('table_rows') }}
            and (
                mappings.adoption_rule in ('rank_1', 'rank_2')
                or mappings.evidence_json -> 'object' = {{ shown_values('objects', is_lead=false) }}
            )
            then 'the rules changed'
        else 'the lead or the object changed'
    end as cause
from {{ ref('stg_mappings') }} as mappings
inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
inner join {{ ref('region_leads') }} as leads using (noco_record_id)
inner join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
left join {{ ref('exact_pairs') }} as ranked
    on ranked.is_best and mappings.noco_record_id = ranked.noco_record_id
    and mappings.osm_type = ranked.osm_type and mappings.osm_id = ranked.osm_id
where
    mappings.active and objects.is_live_business and not leads.is_trashed
    and case
        when mappings.adoption_rule in ('rank_1', 'rank_2')
            then not leads.has_own_id or (leads.osm_type, leads.osm_id) <> (mappings.osm_type, mappings.osm_id)
        when mappings.adoption_rule in ('rank_3', 'rank_4', 'rank_5', 'rank_6') then ranked.osm_id is null
    end
