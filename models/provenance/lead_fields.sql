{{ config(materialized='lasting_view') }}

with owners as not materialized (
    select
        leads.noco_record_id,
        fields.field,
        claims.provenance_class,
        coalesce(claims.reason, case
            when leads.departed_values ? fields.field then 'scraped_since'
            when baselines.evidence #>> array['proofs', fields.field] in ('refresh', 'scraper_refresh') then 'refreshed'
            else 'unchanged'
        end) as reason,
        claims.subject,
        baselines.field_values ->> fields.field as baseline_value
    from {{ ref('lead_evidence') }} as leads
    left join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
    cross join unnest({{ column_array(refreshed_fields()) }}) as fields (field)
    left join lateral (
        select * from {{ ref('field_claims') }} as claimed
        where claimed.noco_record_id = leads.noco_record_id and coalesce(claimed.field = fields.field, true)
        order by
            array_position(array['manual_owned', 'enrichment_owned', 'unknown'], claimed.provenance_class),
            claimed.field nulls last, claimed.reason collate "C", claimed.subject collate "C"
        limit 1
    ) as claims on true
)

select
    noco_record_id,
    field,
    coalesce(
        provenance_class, case reason when 'unchanged' then 'unchanged_source_owned' else 'proven_source_refresh' end
    ) as provenance_class,
    {{ function('in_words') }}(reason, subject) as evidence,
    (
        select table_rows.record ->> owners.field from {{ ref('stg_leads') }} as table_rows
        where table_rows.noco_record_id = owners.noco_record_id
    ) as held_value,
    baseline_value,
    reason
from owners
