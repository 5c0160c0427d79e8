with mapped as (
    select
        mappings.noco_record_id,
        mappings.osm_type,
        mappings.osm_id,
        mappings.adoption_outcome,
        fates.object_state,
        gone.gone_reason,
        objects.tags,
        objects.source_fields,
        baselines.field_values ->> 'raw_tags_json' as known_tags,
        baselines.evidence #>> '{proofs,business_status}' = 'refresh' as is_status_ours,
        {{ source_record('table_rows') }} as record
    from {{ ref('lead_mappings') }} as mappings
    inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
    inner join {{ ref('source_presence') }} as presence using (osm_type, osm_id)
    inner join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
    inner join {{ ref('object_fates') }} as fates using (noco_record_id)
    inner join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
    cross join lateral (select {{ gone_reason('presence', 'fates') }} as gone_reason) as gone
    where (objects.is_live or gone.gone_reason is not null) and table_rows.source = 'OSM'
    {{ computed_once() }}
),

offers as (
    select
        noco_record_id,
        gone_reason,
        case
            -- What is left of a closed or stripped object describes the premises, not the business.
            when object_state = 'closed' or gone_reason is not null
                then case
                    when (record ->> 'business_status' is distinct from 'CLOSED') then '{"business_status": "CLOSED"}'
                    else '{}'::jsonb
                end
            when object_state <> 'business' or record @> source_fields then '{}'
            else
                {{ function('offered_changes') }}(record, tags, {{ function('json_object_of') }}(known_tags))
                -- The business is back, whatever the old scraper would have made of its tags.
                || case
                    when is_status_ours and record ->> 'business_status' = 'CLOSED' then '{"business_status": ""}'
                    else '{}'::jsonb
                end
        end
        || case
            when adoption_outcome <> 'exact' or object_state = 'absent' then '{}'
            else jsonb_strip_nulls(jsonb_build_object(
                'osm_type', case when coalesce(record ->> 'osm_type', '') = '' then osm_type end,
                'osm_id', case when coalesce(record ->> 'osm_id', '') = '' then osm_id::text end,
                'osm_url', case
                    when coalesce(record ->> 'osm_url', '') = '' then {{ osm_url('osm_type', 'osm_id') }}
                end
            ))
        end as offered
    from mapped
    {{ computed_once() }}
)

select * from offers
where offered <> '{}'
