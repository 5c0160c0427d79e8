with offers as (
    select
        noco_record_id,
        gone.gone_reason,
        case
            -- What is left of a closed or stripped object describes the premises, not the business.
            when fates.object_state = 'closed' or gone.gone_reason is not null
                then case
                    when (leads.business_status is distinct from 'CLOSED') then '{"business_status": "CLOSED"}'
                    else '{}'::jsonb
                end
            when
                fates.object_state <> 'business'
                or objects.name is not null
                {%- for field in source_value_fields() %}
                and coalesce(leads.{{ field }}, '') = coalesce(objects.{{ field }}, '')
                {%- endfor %}
                then '{}'
            else
                {{ function('offered_changes') }}(
                    {{ source_record('leads') }},
                    objects.tags,
                    {{ function('json_object_of') }}(baselines.field_values ->> 'raw_tags_json')
                )
                -- The business is back, whatever the old scraper would have made of its tags.
                || case
                    when
                        baselines.evidence #>> '{proofs,business_status}' = 'refresh'
                        and leads.business_status = 'CLOSED'
                        then '{"business_status": ""}'
                    else '{}'::jsonb
                end
        end
        || case
            when mappings.adoption_outcome <> 'exact' or fates.object_state = 'absent' then '{}'
            else jsonb_strip_nulls(jsonb_build_object(
                'osm_type', case when coalesce(leads.osm_type, '') = '' then mappings.osm_type end,
                'osm_id', case when coalesce(leads.osm_id, '') = '' then mappings.osm_id::text end,
                'osm_url', case
                    when coalesce(leads.osm_url, '') = '' then {{ osm_url('mappings.osm_type', 'mappings.osm_id') }}
                end
            ))
        end as offered
    from {{ ref('lead_mappings') }} as mappings
    inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
    inner join {{ ref('source_presence') }} as presence using (osm_type, osm_id)
    inner join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
    inner join {{ ref('object_fates') }} as fates using (noco_record_id)
    inner join {{ ref('stg_leads') }} as leads using (noco_record_id)
    cross join lateral (select {{ gone_reason('presence', 'fates') }} as gone_reason) as gone
    where (objects.is_live or gone.gone_reason is not null) and leads.source = 'OSM'
    {{ computed_once() }}
)

select * from offers
where offered <> '{}'
