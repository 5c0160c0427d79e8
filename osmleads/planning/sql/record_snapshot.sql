insert into ledger.recorded_snapshot (region_id, snapshot_id, data_time)
select region_id, id, data_time from ledger.source_snapshot
where id = (select min(latest_snapshot_id) from {{ schema }}.source_presence)
on conflict (region_id) do update set snapshot_id = excluded.snapshot_id, data_time = excluded.data_time
