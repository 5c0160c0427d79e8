select
    jsonb_build_object(
        'snapshot_record', (
            select raw.lead_record(leads) from {{ source('raw', 'lead') }} as leads
            where leads.id = (record ->> 'id')::bigint
        ),
        'changes', {{ function('lead_changes') }}(record, live),
        'downstream', {{ function('downstream_evidence') }}(record, live),
        'comments', case
            when live is not null then (live ->> 'comments')::integer
            when (select comments_readable from {{ source('raw', 'lead_snapshot') }} order by id desc limit 1)
                then coalesce((
                    select comments.comment_count from {{ source('raw', 'lead_comment') }} as comments
                    where comments.noco_record_id = (record ->> 'id')::bigint
                ), 0)
        end,
        'identities', array(
            select {{ osm_ref('object_type', 'object_id') }} where object_id is not null
            union
            select {{ osm_ref('mappings.osm_type', 'mappings.osm_id') }}
            from {{ source('ledger', 'noco_lead_mapping') }} as mappings
            where
                mappings.noco_record_id = (record ->> 'id')::bigint
                and coalesce(mappings.ended_reason, '') not in ('detached', 'withdrawn')
            order by 1
        ),
        'source_tags', {{ function('tags_history') }}(object_type, object_id),
        'filled_blanks', array(
            select jsonb_build_object('field', earlier.key, 'record', journal.record_json - 'nc_row_meta')
            from {{ source('ledger', 'write_journal') }} as journal
            inner join {{ source('ledger', 'action') }} as actions on journal.action_id = actions.id
            cross join jsonb_each(actions.values_before) as earlier
            where
                journal.noco_record_id = (record ->> 'id')::bigint and journal.event = 'applied'
                and actions.kind = 'refresh' and not {{ has_value('earlier.value') }}
            order by journal.id, earlier.key
        )
    )
