with leads as not materialized (
    select * from {{ ref('lead_evidence') }}
),

mapped as (
    select
        leads.noco_record_id,
        leads.osm_type,
        leads.osm_id,
        objects.is_live,
        leads.waives_staleness,
        leads.twin_of,
        objects.payload_snapshot_id,
        {{ payload_of('objects') }} as payload,
        coalesce(offers.offered, '{}') as offered,
        offers.origins,
        fates.closure,
        fates.gone_reason || coalesce(' (' || fates.closing_tag || ')', '') as gone_reason,
        {{ presence_evidence('presence') }} as presence
    from leads
    inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
    inner join {{ ref('source_presence') }} as presence using (osm_type, osm_id)
    left join {{ ref('lead_fates') }} as fates using (noco_record_id)
    left join {{ ref('offered_values') }} as offers using (noco_record_id)
    where leads.is_mapped and (offers.offered is not null or not objects.is_live or leads.waives_staleness)
),

-- The object's tags are the new tenant's, and must not be merged into the old lead.
replaced as (
    select
        mappings.noco_record_id,
        mappings.osm_type,
        mappings.osm_id,
        true as is_live,
        false as waives_staleness,
        null::bigint as twin_of,
        baselines.source_snapshot_id as payload_snapshot_id,
        baselines.source_payload_json || '{"tags": {}}' as payload,
        '{"business_status": "CLOSED"}'::jsonb as offered,
        null::jsonb as origins,
        'new tenant' as closure,
        {{ words('new_tenant') }} as gone_reason,
        null::jsonb as presence
    from {{ ref('replaced_leads') }} as mappings
    inner join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
    inner join {{ source('ledger', 'noco_source_baseline') }} as baselines
        on mappings.mapping_id = baselines.mapping_id and baselines.superseded_at is null
    where
        table_rows.source = 'OSM' and (table_rows.business_status is distinct from 'CLOSED')
        and 'business_status' <> all({{ unwritable_fields() }}::text[])
),

assessed as (
    select
        chosen.*,
        table_rows.record,
        table_rows.empty_cells,
        chosen.noco_record_id in (
            select doubts.noco_record_id from {{ ref('answered_doubts') }} as doubts
            -- These two leave no doubt about what is offered meanwhile.
            where doubts.holds_lead and doubts.kind not in ('ended', 'handover')
        ) as is_questioned,
        ({{ provenance_of(ref('lead_fields') ~ ' as fields where fields.noco_record_id = chosen.noco_record_id') }})
            as provenance,
        case when chosen.waives_staleness or not chosen.is_live then ({{ safety_verdict(
            ref('lead_checks') ~ ' as checks where checks.noco_record_id = chosen.noco_record_id',
            'chosen.waives_staleness'
        ) }}) end as safety
    from (
        select * from mapped
        union all
        select * from replaced
    ) as chosen
    cross join {{ row_by_key(ref('stg_leads'), 'chosen') }} as table_rows
    {{ computed_once() }}
)

select
    *,
    safety ->> 'decision' as decision,
    (
        select string_agg(labels.by_check ->> (answer ->> 'check'), ', ' order by place)
        from jsonb_array_elements(safety -> 'checks') with ordinality as checks (answer, place)
        cross join (select {{ seed_lookup('wordings', 'code', 'label', "topic = 'check'") }} as by_check) as labels
        where answer ->> 'result' <> 'passed'
    ) as failed_checks,
    (
        select
            jsonb_agg(jsonb_build_object(
                'field', offers.key,
                'lead_value', coalesce(record ->> offers.key, ''),
                'osm_value', offers.value,
                'reason', provenance -> offers.key ->> 'reason',
                'explanation', provenance -> offers.key ->> 'evidence'
            ))
        from jsonb_each_text(offered) as offers
        where
            offers.key = any({{ column_array(source_value_fields()) }})
            and not {{ is_source_owned("provenance -> offers.key ->> 'class'") }}
            -- A blank is news only where it says that a closed lead is open.
            and (offers.value <> '' or record ->> offers.key = 'CLOSED')
    ) as withheld
from assessed
