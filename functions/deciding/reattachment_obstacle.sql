select case
    when (ended_reason in ('detached', 'replaced')) is not true then 'not_parted'
    when object_lead is not null then 'object_taken'
end
