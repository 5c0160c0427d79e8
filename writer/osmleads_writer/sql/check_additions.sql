with wanted as materialized (
    select id, noco_record_id, osm_type, osm_id, keys, is_chain, search_keys(keys, is_chain) as blocks
    from ledger.action,
        jsonb_set(evidence_json -> 'keys', '{osm_ref}', to_jsonb(osm_type || '/' || osm_id)) as keys,
        lateral (select evidence_json -> 'is_chain' = 'true' as is_chain) as chained
    -- A late twin that is put back is known to have its original beside it.
    where id = any(:ids) and not evidence_json ? 'twin_of'
),

judged as materialized (
    select
        id,
        addition_obstacle(osm_type, osm_id, keys, is_chain, (
            select jsonb_agg(jsonb_build_object(
                'noco_record_id', late_lead.noco_record_id, 'reason', late_lead.reason, 'keys', late_lead.keys
            ))
            from late_lead
            where
                late_lead.blocks && wanted.blocks
                and late_lead.noco_record_id is distinct from wanted.noco_record_id
        )) as obstacle
    from wanted
)

select id, obstacle ->> 'reason' as reason, obstacle ->> 'why' as why
from judged
where obstacle is not null
