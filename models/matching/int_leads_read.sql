{{ kept(['noco_record_id'], follows=['int_leads_listed.loaded_in, is_own_id_here, belongs_elsewhere']) }}
{{ config(pre_hook='set local enable_memoize = off') }}

select
    leads.*,
    listed.has_own_id,
    listed.is_own_id_here,
    listed.belongs_elsewhere,
    nullif(left(table_rows.website, 500), '') as website,
    table_rows.created_at,
    {{ filled_columns('table_rows', 'workflow') }} as workflow_columns,
    {{ filled_columns('table_rows', 'other_source') }} as other_source_columns,
    array(
        select {{ token_hash('match_key') }}
        from unnest({{ function('downstream_keys') }}(table_rows.id::text, null, table_rows.email, table_rows.website))
            as match_key
    ) as downstream_keys
from {{ touched(ref('int_leads_listed')) }} as listed
cross join {{ row_by_key(ref('int_leads_normalized'), 'noco_record_id', 'listed') }} as leads
cross join {{ row_by_key(source('raw', 'lead'), 'id', 'listed') }} as table_rows
