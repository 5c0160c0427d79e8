select id,
    exists (select from raw.lead_snapshot where id > plan.lead_snapshot_id and changed_rows > 0)
    or exists (
        select from ledger.source_snapshot
        where region_id = plan.region_id and completeness_status = 'complete'
            and reconciliation_completed_at is null
    ) as has_newer_data
from ledger.plan where region_id = :region and kind = 'sync' order by id desc limit 1
