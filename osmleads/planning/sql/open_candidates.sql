-- What waits in a region now, by kind.
select
    kind,
    count(*) as candidates,
    count(distinct ledger.question_key(
        kind, fingerprint, noco_record_id, candidate_osm_type::text, candidate_osm_id, collision_details_json
    )) filter (where is_question is not false) as questions,
    count(*) filter (where not is_question) as findings
from ledger.listed_candidate
inner join ledger.stored_candidate on candidate_id = id
where region_id = :region and review_outcome is null and kind <> 'unmatched'
group by kind
order by kind
