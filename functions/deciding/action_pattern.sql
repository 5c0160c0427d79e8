select case
    when evidence ? 'suspicion' then 'suspicious: ' || (evidence ->> 'suspicion')
    when kind = 'refresh'
        then replace(
            {{ function('refresh_pattern') }}(values_before, values_after, evidence -> 'origins'),
            'marked CLOSED', concat('marked CLOSED', ' (' || (evidence ->> 'closure') || ')')
        )
    -- Such a reason names a lead that stood for this object.
    when kind = 'create' and starts_with(reasons[2], 'lead ') then 'a second row for its object'
    else coalesce(
        nullif(left(case kind when 'delete' then values_before else values_after end ->> 'category', 200), ''),
        -- The table has no column for it.
        case
            when kind = 'create' and not values_after ? 'category'
                then nullif(left({{ function('business_category') }}(evidence #> '{payload,tags}'), 200), '')
        end,
        'no category'
    ) || coalesce(' (' || (evidence ->> 'profile') || ')', '')
end
