{{ kept(['noco_record_id'], follows=['int_leads_listed.loaded_in']) }}

select
    listed.noco_record_id,
    array(
        select {{ token_hash('match_key') }}
        from unnest({{ function('downstream_keys') }}(table_rows.id::text, null, table_rows.email, table_rows.website))
            as match_key
    ) as key_hashes
from {{ touched(ref('int_leads_listed')) }} as listed
cross join {{ row_by_key(source('raw', 'lead'), 'id', 'listed') }} as table_rows
