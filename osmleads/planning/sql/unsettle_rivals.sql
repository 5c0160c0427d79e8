-- Lists the rivals that these answers had settled, where their winner is still listed, and ends the losers' links.
with rivals as (
    select settled.*
    from ledger.settled_rival as settled
    inner join ledger.stored_candidate as rival on settled.candidate_id = rival.id
    where settled.winner_id = any(:ids::bigint[]) and rival.review_outcome is null
),

unlinked as (
    update ledger.duplicate_link set ended_at = now(), ended_reason = 'reopened', ended_by = :by
    where ended_at is null and candidate_id in (select candidate_id from rivals)
)

insert into ledger.listed_candidate (region_id, candidate_id)
select rivals.region_id, rivals.candidate_id
from rivals
inner join ledger.listed_candidate as listed
    on rivals.region_id = listed.region_id and rivals.winner_id = listed.candidate_id
on conflict do nothing
