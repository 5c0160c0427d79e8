update ledger.noco_lead_mapping as mapping set last_confirmed_at = now()
from {{ schema }}.lead_mappings as built
inner join {{ schema }}.int_objects_seen as objects using (osm_type, osm_id)
where mapping.id = built.mapping_id and built.has_lead and objects.is_live and mapping.last_confirmed_at < (
    select max(parser_completed_at) from ledger.source_snapshot where region_id = :region and is_in_sequence
)
