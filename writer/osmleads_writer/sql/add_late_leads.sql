with keyed as materialized (
    select live.id, lead_keys(to_jsonb(live)) || coalesce((
        -- Another region's plan knows where its lead lies, which the row does not say.
        select jsonb_build_object(
            'lat', evidence_json #> '{keys,lat}', 'lon', evidence_json #> '{keys,lon}'
        )
        from ledger.write_journal inner join ledger.action on action.id = action_id
        where write_journal.noco_record_id = live.id and event = 'applied' and kind = 'create'
        order by write_journal.id limit 1
    ), '{}') as keys
    from jsonb_populate_recordset(null::raw.lead, :rows) as live
    where not exists (
        select from raw.lead
        where id = live.id and loaded_in <= :snapshot
            and (name, website, phone, address, city, postcode, osm_type, osm_id, osm_url) is not distinct from (
                live.name, live.website, live.phone, live.address, live.city, live.postcode,
                live.osm_type, live.osm_id, live.osm_url
            )
    ) and not exists (
        select from ledger.write_journal inner join ledger.action on action.id = action_id
        where write_journal.noco_record_id = live.id and event = 'applied' and plan_id = any(:own_plans)
    )
)

insert into late_lead select id, 'duplicate', keys, index_keys(keys) from keyed
on conflict (noco_record_id, reason) do update set keys = excluded.keys, blocks = excluded.blocks
