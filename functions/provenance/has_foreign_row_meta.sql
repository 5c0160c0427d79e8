select
    case jsonb_typeof(row_meta)
        when 'object'
            then exists (select 1 from jsonb_each(row_meta) as entries where not {{ is_stamp('entries.value') }})
        else {{ has_value('row_meta') }}
    end
