-- The object that is or was last mapped, unless detached; else the one that the lead names.
select osm_type::text, osm_id, id from ledger.noco_lead_mapping
where noco_record_id = :lead and coalesce(ended_reason, '') not in ('detached', 'withdrawn')
union all
select osm_type, osm_id, 0 from {{ shared }}.normalized_leads
where noco_record_id = :lead and osm_type is not null and osm_id is not null
order by id desc limit 1
