select case
    when (kind is distinct from 'reused_id') then 'other_kind'
    when mapped_object is not null and (mapped_object is distinct from object) then 'out_of_date'
end
