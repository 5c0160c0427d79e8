with offers as (
    select
        noco_record_id,
        objects.placed_values,
        leads.empty_cells,
        -- A column that was made anew gets the lead's value back, unless there is a newer one.
        case when leads.empty_cells is null or not fates.is_refreshed then '{}' else (
            select coalesce(jsonb_object_agg(key, value), '{}')
            from jsonb_each_text({{ source_record('leads') }} - 'source' - 'raw_tags_json')
            where leads.empty_cells ? key and value <> ''
        ) end
        || case
            when fates.closure is not null and (leads.business_status is distinct from 'CLOSED')
                then '{"business_status": "CLOSED"}'
            when fates.is_open and leads.business_status = 'CLOSED' then '{"business_status": ""}'
            else '{}'::jsonb
        end
        || case
            -- What is left of a closed or stripped object describes the premises, not the business.
            when
                not fates.is_refreshed
                or objects.business_payload_key = objects.payload_key
                {%- for field in source_value_fields() if field != 'business_status' %}
                and coalesce(objects.placed_values -> '{{ field }}' ->> 'value', objects.{{ field }}, '')
                in ('', coalesce(leads.{{ field }}, ''))
                {%- endfor %}
                then '{}'
            else {{ function('offered_changes') }}(
                {{ source_record('leads') }},
                objects.tags,
                objects.country,
                case
                    when objects.business_payload_key = objects.payload_key
                        then jsonb_build_object(
                            {%- for field in source_value_fields() %}
                            '{{ field }}', coalesce(objects.{{ field }}, ''){{ ',' if not loop.last }}
                            {%- endfor %}
                        )
                    else {{ function('source_values') }}(objects.tags, objects.country)
                end,
                objects.placed_values,
                {{ function('json_object_of') }}(baselines.field_values ->> 'raw_tags_json'),
                (
                    select jsonb_agg(earlier.source_owned_field_values)
                    from {{ source('ledger', 'noco_source_baseline') }} as earlier
                    where earlier.noco_record_id = mappings.noco_record_id and earlier.superseded_at is not null
                )
            )
        end
        || case
            when mappings.adoption_outcome <> 'exact' or not objects.is_live then '{}'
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
    inner join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
    inner join {{ ref('lead_fates') }} as fates using (noco_record_id)
    inner join {{ ref('stg_leads') }} as leads using (noco_record_id)
    where leads.source = 'OSM'
    {{ computed_once() }}
),

writable as (
    select
        noco_record_id,
        placed_values,
        offered - {{ unwritable_fields() }} - case when empty_cells is null then '{}' else array(
            -- An empty cell shows its column's default already.
            select key from jsonb_each(empty_cells) where value = offered -> key
        ) end as offered
    from offers
)

select noco_record_id, offered, {{ origins_of('placed_values', 'offered') }} -> 'origins' as origins from writable
where offered <> '{}'
