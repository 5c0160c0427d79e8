select case
    when proposed_outcome is not null then case when object_lead is null then 'map' else 'link' end
    when kind = 'duplicate' and has_lead and object_lead is not null and (mapped_object is distinct from object)
        then 'link'
    when kind = 'removed_lead' and mapped_object = object and not has_lead then 'end_mapping'
    when kind = 'tombstone' then 'supersede_tombstone'
end
