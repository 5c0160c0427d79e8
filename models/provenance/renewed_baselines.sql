-- What another scraper wrote is proven by today's payload, which a later month may no longer show.
with scraped as (
    select assessed.noco_record_id, jsonb_object_agg(fields.key, assessed.record -> fields.key) as written
    from {{ ref('lead_assessments') }} as assessed
    cross join jsonb_each(assessed.provenance) as fields
    where
        fields.value ->> 'class' = 'proven_source_refresh'
        and coalesce(assessed.record ->> fields.key, '')
        is distinct from assessed.relationships #> '{baseline,values}' ->> fields.key
    group by assessed.noco_record_id
)

select
    assessed.noco_record_id,
    assessed.payload_snapshot_id,
    assessed.payload,
    renewed -> 'values' as field_values,
    renewed -> 'evidence' as evidence
from scraped
inner join {{ ref('lead_assessments') }} as assessed using (noco_record_id)
cross join {{ function('baseline_after_write') }}(
    assessed.relationships #> '{baseline,values}',
    assessed.relationships #> '{baseline,evidence}',
    scraped.written,
    assessed.payload,
    'scraper_refresh'
) as renewed
