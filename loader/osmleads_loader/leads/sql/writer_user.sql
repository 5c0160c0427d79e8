-- The user that our token writes as. One read-back may bear someone else's stamp; most do not.
select mode() within group (order by coalesce(record_json ->> 'updated_by', record_json ->> 'created_by'))
from (
    select record_json from ledger.write_journal
    where event = 'applied' and record_json is not null order by id desc limit 100
) as recent
