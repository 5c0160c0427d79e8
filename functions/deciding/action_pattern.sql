select case
    when kind = 'refresh' then {{ function('refresh_pattern') }}(values_before, values_after)
    -- Any further reason names a lead that stood for this object.
    when kind = 'create' and cardinality(reasons) > 1 then 'a second row for its object'
    else coalesce(
        nullif(left(case kind when 'delete' then values_before else values_after end ->> 'category', 200), ''),
        'no category'
    ) || coalesce(' (' || (evidence ->> 'profile') || ')', '')
end
