select
    case
        when jsonb_typeof(row_meta) = 'object' then (
            select string_agg(sending, ' ' order by sending collate "C")
            from (
                select concat({{ is_stamp('value') }}, value -> 'modifiedBy', array_agg(key order by key collate "C"))
                from jsonb_each(row_meta)
                group by value
            ) as sendings (sending)
        )
        else row_meta::text
    end
