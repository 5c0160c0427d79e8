select array(
    select field.key
    from jsonb_each(expected) as field
    where
        field.value is distinct from record -> field.key
        and field.key not in ('created_at', 'updated_at', 'created_by', 'updated_by', 'nc_order', 'nc_row_meta')
        -- NocoDB cuts times to whole seconds.
        and case
            when field.key = any({{ column_array(columns_stamped_with(['sync_time', 'creation_time', 'check_time'])) }})
                then
                    date_trunc('second', (expected ->> field.key)::timestamp)
                    is distinct from date_trunc('second', (record ->> field.key)::timestamp)
            else true
        end
    order by field.key collate "C"
)
