with leads as not materialized (
    select * from {{ ref('int_leads_inspected') }}
    where not belongs_elsewhere
),

lead_keys as (
    select
        leads.noco_record_id,
        unnest({{ function('downstream_keys') }}(table_rows.id::text, null, table_rows.email, table_rows.website))
            as match_key
    from leads
    inner join {{ source('raw', 'lead') }} as table_rows on leads.noco_record_id = table_rows.id
    where exists (select 1 from {{ ref('int_downstream_rows_keyed') }})
),

-- Read whole, which for a region's keys is quicker than its index.
downstream as (
    select match_key from {{ ref('int_downstream_rows_keyed') }}
    {{ computed_once() }}
),

used_downstream as (
    select distinct lead_keys.noco_record_id
    from lead_keys
    inner join downstream using (match_key)
),

proven_fields as (
    select array_agg(column_name) as names from {{ ref('field_ownership') }}
    where starts_with(owner, 'source_')
),

edited as (
    select distinct changes.noco_record_id
    from {{ source('ledger', 'lead_change') }} as changes
    cross join {{ source('raw', 'setting') }} as settings
    left join {{ source('raw', 'noco_user') }} as users on changes.changed_by = users.user_id
    where {{ user_role('changes.changed_by', 'users.email', 'settings') }} <> 'scraper'
),

written_by_us as (
    select distinct noco_record_id from {{ source('ledger', 'write_journal') }}
    where event = 'applied'
)

select
    leads.noco_record_id,
    array_remove(array[
        case when coalesce(leads.source_label, '') = '' then 'unknown source' end,
        case when leads.source_label <> '' and not leads.is_osm_source then 'another source' end,
        case when leads.other_source_columns <> '{}' then 'values of another source' end,
        case when leads.is_trashed then 'in the trash' end,
        case when baselines.noco_record_id is null then 'no baseline' end,
        case when not baselines.field_values ?& proven_fields.names then 'incomplete baseline' end,
        case when comments.noco_record_id is not null then 'commented on' end,
        case when used_downstream.noco_record_id is not null then 'used downstream' end,
        case when table_rows.extra_json is not null then 'a value in an added column' end,
        case when {{ has_value('table_rows.nc_row_meta') }} and table_rows.nc_row_meta <> '{}' then 'row meta' end,
        case
            when
                edited.noco_record_id is not null
                or (
                    written_by_us.noco_record_id is null
                    and {{ user_role('table_rows.updated_by', 'users.email', 'settings') }} in ('person', 'workflow')
                )
                then 'edited'
        end
    ], null)
    || array(select workflow_column || ' is set' from unnest(leads.workflow_columns) as workflow_column)
    || leads.problems as reasons
from leads
inner join {{ source('raw', 'lead') }} as table_rows on leads.noco_record_id = table_rows.id
cross join proven_fields
cross join {{ source('raw', 'setting') }} as settings
left join {{ ref('int_baselines_current') }} as baselines using (noco_record_id)
left join {{ source('raw', 'lead_comment') }} as comments using (noco_record_id)
left join used_downstream using (noco_record_id)
left join edited using (noco_record_id)
left join written_by_us using (noco_record_id)
left join {{ source('raw', 'noco_user') }} as users on table_rows.updated_by = users.user_id
