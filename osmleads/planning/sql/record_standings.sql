-- Only what changed is written. Another region's row gives way to a lower claim, or to any once that region is retired.
with dropped as (
    delete from ledger.lead_standing as known
    where region_id = :region
        and not exists (select from {{ schema }}.lead_standings where noco_record_id = known.noco_record_id)
)

{% set values = ['lat', 'lon', 'country', 'claim', 'limited_by', 'gone_reason', 'kept_because'] -%}
insert into ledger.lead_standing (noco_record_id, region_id, {{ values | join(', ') }})
select noco_record_id, :region as region_id, built.{{ values | join(', built.') }}
from {{ schema }}.lead_standings as built
left join ledger.lead_standing as known using (noco_record_id)
where case
    when known.region_id = :region
        then (built.{{ values | join(', built.') }}) is distinct from (known.{{ values | join(', known.') }})
    else known.region_id is null or known.region_id in (select region_id from ledger.retired_region)
        or (built.claim, :region collate "C") < (known.claim, known.region_id)
end
on conflict (noco_record_id) do update
set (region_id, {{ values | join(', ') }}) = (excluded.region_id, excluded.{{ values | join(', excluded.') }})
