with baselines as not materialized (
    select * from {{ ref('lead_baselines') }}
),

-- What a scraper wrote is proven by today's payload, which a later month may no longer show.
scraped as (
    select leads.noco_record_id, jsonb_object_agg(held.key, held.value) as written
    from {{ ref('lead_evidence') }} as leads
    cross join jsonb_each(leads.departed_values) as held
    where not exists (
        select 1 from {{ ref('field_claims') }} as claims
        where claims.noco_record_id = leads.noco_record_id and coalesce(claims.field = held.key, true)
    )
    group by leads.noco_record_id
),

-- Taken for a scraper's under other settings or rules.
misjudged as (
    select noco_record_id, array_agg(writes.field) as fields
    from {{ ref('lead_writes') }} as writes
    inner join baselines using (noco_record_id)
    where
        writes.write_class in ('person', 'workflow')
        and baselines.evidence #>> array['proofs', writes.field] = 'scraper_refresh'
        and baselines.field_values ->> writes.field = writes.new_value
    group by noco_record_id
)

select
    noco_record_id,
    objects.payload_snapshot_id,
    {{ payload_of('objects') }} as payload,
    renewed -> 'values' as field_values,
    renewed -> 'evidence' as evidence
from scraped
full join misjudged using (noco_record_id)
inner join baselines using (noco_record_id)
inner join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
cross join {{ function('baseline_after_write') }}(
    baselines.field_values - coalesce(misjudged.fields, '{}'),
    baselines.evidence
    || jsonb_build_object('proofs', (baselines.evidence -> 'proofs') - coalesce(misjudged.fields, '{}')),
    scraped.written,
    {{ payload_of('objects') }},
    'scraper_refresh'
) as renewed
