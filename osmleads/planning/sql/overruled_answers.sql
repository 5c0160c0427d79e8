-- For each candidate, the earlier answer that stands again once its last step is taken back. Unless that is to be
-- `exactly` the one before, one's own earlier answers go too.
with recursive earlier as (
    select
        candidate.id as from_id, candidate.reviewed_by as taker,
        case when review_outcome is not null then overrules_id else (
            select max(old.id) from ledger.stored_candidate as old
            where old.noco_record_id = candidate.noco_record_id and old.fingerprint = candidate.fingerprint
                and old.id < candidate.id and :exactly
        ) end as id
    from ledger.stored_candidate as candidate
    where candidate.id = any(:ids::bigint[])
    union all
    select earlier.from_id, earlier.taker, own.overrules_id as id
    from earlier inner join ledger.stored_candidate as own using (id)
    where own.reviewed_by = earlier.taker and not :exactly
)

select from_id, id, reviewed_by, overrules_id
from earlier inner join ledger.stored_candidate using (id)
where review_outcome is not null and (:exactly or reviewed_by <> taker)
