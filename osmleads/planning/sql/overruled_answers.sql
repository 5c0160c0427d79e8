-- For each candidate, the earlier answer that stands again once its last step is taken back, if there is one. Unless
-- that is to be `exactly` the one before, one's own earlier answers go too.
with recursive steps_back as (
    select
        id as from_id, reviewed_by as taker,
        case
            when review_outcome is null then case when :exactly then reopens_id end
            when :exactly then coalesce(takes_back_id, overrules_id)
            else overrules_id
        end as id
    from ledger.stored_candidate
    where id = any(:ids::bigint[])
    union all
    select steps_back.from_id, steps_back.taker, own.overrules_id as id
    from steps_back inner join ledger.stored_candidate as own using (id)
    where own.reviewed_by = steps_back.taker and not :exactly
)

select
    candidate.id, candidate.review_outcome is not null as is_answered,
    earlier.id as earlier_id, earlier.reviewed_by as earlier_by, earlier.overrules_id,
    case
        when earlier.id is not null then earlier.reopens_id
        when :exactly then candidate.reopens_id
        else candidate.id
    end as reopens_id,
    case when :exactly then earlier.takes_back_id when earlier.id is not null then candidate.id end as takes_back_id
from ledger.stored_candidate as candidate
left join (
    select steps_back.from_id, overruled.* from steps_back inner join ledger.stored_candidate as overruled using (id)
    where :exactly or overruled.reviewed_by <> steps_back.taker
) as earlier on candidate.id = earlier.from_id
where candidate.id = any(:ids::bigint[])
