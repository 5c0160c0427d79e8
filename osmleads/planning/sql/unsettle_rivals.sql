-- Lists the rivals that these answers had settled, and ends the links that they made.
with rivals as (
    select settled.*
    from ledger.settled_rival as settled
    inner join ledger.stored_candidate as rival on settled.candidate_id = rival.id
    where settled.winner_id = any(:ids::bigint[]) and rival.review_outcome is null
),

unlinked as (
    update ledger.duplicate_link set ended_at = now(), ended_reason = 'reopened', ended_by = :by
    where ended_at is null and candidate_id in (
        select candidate_id from rivals
        union all
        select unnest(:ids::bigint[])
    )
)

insert into ledger.listed_candidate (region_id, candidate_id)
select region_id, candidate_id from rivals
on conflict do nothing
