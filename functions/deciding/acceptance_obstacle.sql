select case
    when proposed_outcome is null then null
    when is_contested then 'contested'
    when (has_lead and has_object) is not true then 'side_gone'
    when not has_grounds then 'grounds_gone'
    when mapped_object is null then null
    when object_lead is not null then 'object_taken'
    -- A mapped lead moves only if the candidate was raised about that mapping.
    when (holds_lead and coalesce(from_object, mapped_object) = mapped_object) is not true then 'lead_mapped_since'
end
