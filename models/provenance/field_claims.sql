{{ config(indexes=[{'columns': ['noco_record_id']}]) }}

{%- set fields = column_array(refreshed_fields()) %}

with leads as not materialized (
    select * from {{ ref('lead_evidence') }}
),

writes as not materialized (
    select * from {{ ref('lead_writes') }}
),

-- For good: also when the field was cleared, set back, or came to equal OSM.
written as materialized (
    select
        noco_record_id,
        field,
        case write_class when 'person' then 'manual_owned' when 'workflow' then 'enrichment_owned' else 'unknown' end
            as provenance_class,
        write_class || case
            when witness = 'created_by' then '_created'
            when field is null then '_wrote_unknown_fields'
            else '_wrote'
        end as reason,
        min(author collate "C") as subject,
        bool_or(role = 'person' and field is null) as is_by_unnamed_user
    from writes
    where
        (write_class in ('osmleads', 'scraper', 'other_scraper')) is not true
        and coalesce(field = any({{ fields }}), true)
    group by 1, 2, 3, 4
),

markers as materialized (
    select * from {{ marker_rows() }} where claims <> ''
),

-- A marker that was set and cleared again still shows that the workflow has been here.
marked as (
    select noco_record_id, column_name, max(seen_at) as last_written_at
    from (
        select noco_record_id, unnest(workflow_columns || added_columns) as column_name, null as seen_at from leads
        union all
        select noco_record_id, field, seen_at from writes
        where old_value <> '' or new_value <> ''
    ) as signs
    where column_name in (select markers.column_name from markers)
    group by noco_record_id, column_name
),

in_use as (
    select
        marked.noco_record_id,
        case markers.claims when 'all' then 'generated_asset' else 'marker_claims' end as reason,
        marked.column_name as subject,
        case markers.claims when 'all' then null else regexp_split_to_array(markers.claims, '\s+') end as fields,
        coalesce(marked.last_written_at, '-infinity') as since
    from marked
    inner join markers using (column_name)
    union all
    select distinct noco_record_id, 'used_downstream', null, null::text[], 'infinity'::timestamptz
    from {{ ref('downstream_matches') }}
    where is_shared is not true
),

-- A workflow relies on the values that it found, and so not on a blank, nor on what we filled in after it.
relied_on as materialized (
    select in_use.noco_record_id, claimed.field, in_use.reason, in_use.subject
    from in_use
    inner join leads using (noco_record_id)
    cross join unnest(coalesce(in_use.fields, array_remove({{ fields }}, 'business_status'))) as claimed (field)
    where
        claimed.field <> all(leads.blank_fields)
        and not exists (
            select 1 from writes
            where
                writes.noco_record_id = in_use.noco_record_id and writes.field = claimed.field
                and writes.write_class = 'osmleads' and writes.old_value = '' and writes.seen_at > in_use.since
        )
),

departed as (
    select
        leads.*,
        held.key as field,
        held.value,
        leads.baseline_values ? held.key as was_proven,
        scraped.noco_record_id is not null as is_scraped
    from leads
    cross join jsonb_each_text(leads.departed_values) as held
    left join (
        select noco_record_id, field, array_agg(new_value) as new_values from writes
        where write_class = 'scraper' and is_changed
        group by noco_record_id, field
    ) as scraped
        on
            leads.noco_record_id = scraped.noco_record_id and held.key = scraped.field
            and (held.key = 'raw_tags_json' or held.value = any(scraped.new_values))
    where
        leads.source = 'OSM'
        and not exists (
            select 1 from written
            where written.noco_record_id = leads.noco_record_id and coalesce(written.field = held.key, true)
        )
    {{ computed_once() }}
),

-- OSM can prove what a scraper wrote since the baseline, and what the row held when it was adopted.
unproven as (
    select noco_record_id, field, case when was_proven then 'unexplained_value' else 'never_proven' end as reason
    from departed
    where case
        when is_scraped or not was_proven
            then {{ function('osm_proves') }}(
                field, value, baseline_values, noco_record_id, osm_type, osm_id,
                case when not is_scraped then (
                    select mappings.first_mapped_at from {{ source('ledger', 'noco_lead_mapping') }} as mappings
                    where mappings.id = departed.mapping_id
                ) end
            )
    end is not true
)

-- A null field stands for all of them.
select noco_record_id, field, provenance_class, reason, subject, is_by_unnamed_user from written
union all
select noco_record_id, field, 'enrichment_owned', reason, subject, false from relied_on
union all
select noco_record_id, field, 'unknown', reason, null, false from unproven
union all
select noco_record_id, null, whole.provenance_class, whole.reason, null, false
from leads
cross join lateral (
    values
    ('manual_owned', 'foreign_row_meta', has_foreign_row_meta is not false),
    ('unknown', 'downstream_unknown', source = 'OSM' and (downstream_state is distinct from 'read')),
    ('unknown', 'other_source', source <> 'OSM' and source <> ''),
    ('unknown', 'no_source', coalesce(source, '') = ''),
    ('unknown', 'no_baseline', source = 'OSM' and has_baseline is not true)
) as whole (provenance_class, reason, applies)
where whole.applies
