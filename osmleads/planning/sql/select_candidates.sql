-- The open candidates of a kind. A filter that is null or empty lets all pass.
select distinct candidate.id
from ledger.stored_candidate as candidate
inner join ledger.listed_candidate as listed on candidate.id = listed.candidate_id
where review_outcome is null and kind = :kind and (is_suggested or not :suggested)
    and (match_rank = any(:ranks::integer[]) or cardinality(:ranks::integer[]) = 0)
    and (confidence >= :min_score::numeric or :min_score::numeric is null)
    and (confidence <= :max_score::numeric or :max_score::numeric is null)
    and (evidence_json #>> '{lead,source}' = :source or :source::text is null)
    and (region_id = :region or :region::text is null)
order by 1
