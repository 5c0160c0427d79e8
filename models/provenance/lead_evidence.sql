{{ config(indexes=[{'columns': ['noco_record_id']}]) }}

with leads as not materialized (
    select * from {{ ref('region_leads') }}
    where not belongs_elsewhere
),

late_twins as (
    select
        leads.noco_record_id,
        {{ function('late_twin_of') }}(table_rows.record) as mapping_id
    from leads
    inner join {{ ref('lead_mappings') }} as others using (osm_type, osm_id)
    cross join {{ row_by_key(ref('stg_leads'), 'leads') }} as table_rows
    where others.adoption_rule = 'created' and others.noco_record_id <> leads.noco_record_id
),

-- A lead whose object has a new tenant goes by its last baseline, and a late twin by its original's first.
borrowed as (
    select lent.*, mappings.osm_type::text, mappings.osm_id, baselines.*,
        case when lent.is_twin then mappings.noco_record_id end as twin_of
    from (
        select noco_record_id, mapping_id, false as is_twin from {{ ref('replaced_leads') }}
        union all
        select noco_record_id, mapping_id, true as is_twin from late_twins
    ) as lent
    inner join {{ source('ledger', 'noco_lead_mapping') }} as mappings on lent.mapping_id = mappings.id
    cross join lateral ({{ baseline_of('lent.mapping_id', 'lent.is_twin') }}) as baselines
),

gathered as (
    select
        leads.noco_record_id,
        coalesce(mappings.osm_type, borrowed.osm_type) as osm_type,
        coalesce(mappings.osm_id, borrowed.osm_id) as osm_id,
        coalesce(mappings.noco_record_id, borrowed.twin_of) is not null as is_mapped,
        coalesce(mappings.mapping_id, borrowed.mapping_id) as mapping_id,
        borrowed.twin_of,
        leads.downstream_keys,
        coalesce(baselines.field_values, borrowed.field_values) as baseline_values
    from leads
    left join {{ ref('lead_mappings') }} as mappings on leads.noco_record_id = mappings.noco_record_id
    left join {{ ref('lead_baselines') }} as baselines on leads.noco_record_id = baselines.noco_record_id
    left join borrowed on leads.noco_record_id = borrowed.noco_record_id and mappings.noco_record_id is null
)

select
    gathered.noco_record_id,
    gathered.osm_type,
    gathered.osm_id,
    gathered.is_mapped,
    gathered.mapping_id,
    gathered.twin_of,
    gathered.twin_of is not null or out_of_scope.osm_id is not null as waives_staleness,
    gathered.baseline_values is not null as has_baseline,
    table_rows.departed_values,
    case when table_rows.departed_values is not null then gathered.baseline_values end as baseline_values,
    {{ row_evidence('table_rows') }},
    case
        when (select comments_readable from {{ source('raw', 'lead_snapshot') }} order by id desc limit 1)
            then coalesce(comments.comment_count, 0)
    end as comments,
    {{ downstream_state(source('raw', 'downstream_table')) }} as downstream_state,
    gathered.downstream_keys
from gathered
cross join lateral (
    select *, {{ departed_values('own', 'gathered.baseline_values') }} as departed_values
    from {{ ref('stg_leads') }} as own
    where own.noco_record_id = gathered.noco_record_id
    {{ computed_once() }}
) as table_rows
left join {{ ref('out_of_scope_objects') }} as out_of_scope
    on gathered.osm_type = out_of_scope.osm_type and gathered.osm_id = out_of_scope.osm_id
left join {{ source('raw', 'lead_comment') }} as comments on gathered.noco_record_id = comments.noco_record_id
