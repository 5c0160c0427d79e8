-- Only what changed is written. Of regions that overlap, the one that was planned last speaks for a lead.
with built as materialized (
    select noco_record_id, withheld.*
    from {{ schema }}.lead_assessments
    cross join jsonb_to_recordset(withheld) as withheld (
        field text, lead_value text, osm_value text, reason text, explanation text
    )
),

lapsed as (
    delete from ledger.withheld_value as known
    where
        (region_id = :region or noco_record_id in (select noco_record_id from {{ schema }}.lead_mappings))
        and not exists (select from built where noco_record_id = known.noco_record_id and field = known.field)
)

{% set values = ['lead_value', 'osm_value', 'reason', 'explanation'] -%}
insert into ledger.withheld_value as known (noco_record_id, field, region_id, {{ values | join(', ') }})
select noco_record_id, field, :region as region_id, {{ values | join(', ') }} from built
on conflict (noco_record_id, field) do update
set (region_id, {{ values | join(', ') }}) = (excluded.region_id, excluded.{{ values | join(', excluded.') }})
where known is distinct from excluded
