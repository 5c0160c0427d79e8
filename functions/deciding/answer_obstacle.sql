select case
    when is_reopened then 'reopened'
    when review_outcome = answer then 'stands_already'
    when review_outcome is not null then 'answered_otherwise'
    when is_listed and object is null then 'only_reports'
    when is_listed then null
    -- Another answer settled it. To reject it all the same takes the link back, or bars a pair that lost.
    when linked_object = object then case when answer = 'accepted' then 'stands_already' end
    when coalesce(linked_object, newly_mapped_object) <> object then case when answer = 'accepted' then 'settled' end
    else 'lapsed'
end
