update ledger.stored_candidate as stored set is_question = asked.fingerprint is not null
from {{ schema }}.candidates as built
left join {{ schema }}.questions as asked using (fingerprint)
where stored.fingerprint = built.fingerprint and stored.review_outcome is null
    and stored.is_question is distinct from (asked.fingerprint is not null)
