-- An answer that made or ended a mapping or a tombstone is not taken back by forgetting it.
select case
    when review_outcome is null then 'unanswered'
    when kind = 'reused_id' and mapped_object is null then 'lead_released'
    when became_link then null
    when review_outcome = 'accepted' and proposed_outcome is not null then 'became_mapping'
    when review_outcome = 'accepted' and kind in ('tombstone', 'removed_lead') then 'freed_object'
end
