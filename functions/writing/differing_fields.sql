select array(
    select field.key
    from jsonb_each(expected) as field
    where
        field.value is distinct from record -> field.key
        and field.key not in ('created_at', 'updated_at', 'created_by', 'updated_by', 'nc_order', 'nc_row_meta')
        -- NocoDB cuts times to whole seconds.
        and case
            when field.key in ('scraped_at', 'lead_created_at', 'lead_updated_at', 'website_last_checked_at')
                then
                    date_trunc('second', (expected ->> field.key)::timestamp)
                    is distinct from date_trunc('second', (record ->> field.key)::timestamp)
            else true
        end
    order by field.key collate "C"
)
