-- Closes what the accepted candidates leave no room for: their leads' other objects, and their objects' other rows.
with winners as (
    select * from ledger.stored_candidate
    where id = any(:ids::bigint[]) and proposed_outcome is not null
),

rivals as (
    select rival.id, winners.id as winner_id, false as is_duplicate
    from winners
    inner join ledger.stored_candidate as rival using (noco_record_id)
    where rival.review_outcome is null and rival.proposed_outcome is not null
    union all
    select rival.id, winners.id as winner_id, true as is_duplicate
    from winners
    inner join ledger.noco_lead_mapping as won
        on won.active and winners.noco_record_id = won.noco_record_id
    inner join ledger.stored_candidate as rival
        on (won.osm_type, won.osm_id) = (rival.candidate_osm_type, rival.candidate_osm_id)
    where
        rival.review_outcome is null and rival.kind = 'collision'
        and not exists (select from ledger.noco_lead_mapping where active and noco_record_id = rival.noco_record_id)
        and {{ shared }}.is_duplicate_of_winner(rival.evidence_json, winners.evidence_json, rival.match_rank)
),

closed as (
    delete from ledger.listed_candidate where candidate_id in (select id from rivals)
    returning candidate_id as id, region_id
),

remembered as (
    insert into ledger.settled_rival (winner_id, candidate_id, region_id)
    select distinct winner_id, id, region_id from closed inner join rivals using (id)
)

select id, bool_and(is_duplicate) as is_duplicate
from closed inner join rivals using (id)
group by id order by id
