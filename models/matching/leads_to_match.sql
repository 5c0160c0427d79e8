with earlier_geometry as (
    select distinct on (mappings.noco_record_id) mappings.noco_record_id, objects.lat, objects.lon
    from {{ ref('stg_mappings') }} as mappings
    inner join {{ ref('region_objects') }} as objects using (osm_type, osm_id)
    -- An answer that was taken back must not vouch for itself.
    where mappings.ended_reason <> 'withdrawn'
    order by mappings.noco_record_id asc, mappings.mapping_id desc
)

select
    leads.noco_record_id,
    leads.country,
    {{ key_columns('leads') }},
    coalesce(leads.lat, earlier_geometry.lat) as lat,
    coalesce(leads.lon, earlier_geometry.lon) as lon,
    leads.website
from {{ ref('region_leads') }} as leads
left join earlier_geometry using (noco_record_id)
left join {{ ref('standing_duplicates') }} as duplicates using (noco_record_id)
left join {{ ref('stg_mappings') }} as mappings using (mapping_id)
where
    not leads.is_trashed
    and not leads.belongs_elsewhere
    and case
        -- Matched again, to tell whether today's rules would still adopt it.
        when leads.mapping_id is not null then mappings.adoption_rule in ('rank_3', 'rank_4', 'rank_5', 'rank_6')
        when duplicates.link_id is not null then false
        when leads.is_own_id_here
            then leads.noco_record_id in (select barred.noco_record_id from {{ ref('barred_pairs') }} as barred)
        else true
    end
