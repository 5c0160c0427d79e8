-- For each former region, the mapped leads whose objects no region in use has seen.
select old.region_id as region, count(distinct mapping.noco_record_id) as leads
from raw.osm_object as old
inner join ledger.noco_lead_mapping as mapping using (osm_type, osm_id)
where old.region_id = any(:former) and mapping.active and not exists (
    select from raw.osm_object as other
    where other.osm_id = old.osm_id and other.osm_type = old.osm_type and other.region_id <> all(:former)
)
group by old.region_id
order by old.region_id
