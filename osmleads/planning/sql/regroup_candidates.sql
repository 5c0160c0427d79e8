-- An open candidate is stored once, so a change of the score bands must reach it here.
update ledger.stored_candidate
set pattern = {{ shared }}.candidate_pattern(kind, proposed_outcome, confidence, match_rank, is_suggested)
where
    id in (select candidate_id from ledger.listed_candidate where region_id = :region) and review_outcome is null
    and pattern <> {{ shared }}.candidate_pattern(kind, proposed_outcome, confidence, match_rank, is_suggested)
