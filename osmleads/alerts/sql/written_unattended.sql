-- What standing approvals have written since the last whole digest, by plan and pattern. The last day is always told.
select plan_id, region_id as region, kind, pattern, count(*) as written
from ledger.unattended_write
where written_at > least(
    now() - interval '1 day',
    greatest((select max(sent_at) from ledger.sent_digest), now() - make_interval(days => :days))
)
group by plan_id, region_id, kind, pattern
order by plan_id desc, written desc, pattern asc
