select noco_record_id::text as mapped_twice from {{ ref('lead_mappings') }}
group by noco_record_id
having count(*) > 1
union all
select {{ osm_ref('osm_type', 'osm_id') }} as mapped_twice from {{ ref('lead_mappings') }}
group by osm_type, osm_id
having count(*) > 1
