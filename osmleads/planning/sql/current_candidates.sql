select asked.id, coalesce((
    select max(later.id) from ledger.adoption_candidate as later
    where later.noco_record_id = asked.noco_record_id and later.fingerprint = asked.fingerprint
), asked.id) as current_id
from ledger.adoption_candidate as asked
where asked.id = any(:ids::bigint[])
