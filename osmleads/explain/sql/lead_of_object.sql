-- The lead that is or was last mapped, unless detached; else the oldest that names the object.
select coalesce(
    (
        select noco_record_id from ledger.noco_lead_mapping
        where osm_type = :osm_type and osm_id = :osm_id and coalesce(ended_reason, '') not in ('detached', 'withdrawn')
        order by active desc, id desc limit 1
    ),
    (
        select min(noco_record_id) from {{ shared }}.normalized_leads as lead
        where osm_type = :osm_type and osm_id = :osm_id and not exists (
            select from ledger.noco_lead_mapping where noco_record_id = lead.noco_record_id
        )
    )
)
