-- A month no longer writes every presence row and mapping again. Views of the tables' names work the stamps out.
-- depends: 0012_standing_patterns 0013_lead_standings

-- The extract on which each region's presence was last recorded.
create table ledger.recorded_snapshot (
    region_id text primary key,
    snapshot_id text not null references ledger.source_snapshot (id),
    data_time timestamptz not null,
    -- Earlier plans stamped the mappings themselves.
    first_recorded_at timestamptz not null default now()
);

-- Here a null `last_seen_at`, `last_seen_snapshot_id` or `latest_snapshot_id` stands for that extract.
alter table ledger.osm_source_presence rename to stored_presence;
alter table ledger.stored_presence reset (fillfactor);

create view ledger.osm_source_presence as
select
    region_id,
    osm_type,
    osm_id,
    source_presence_state,
    first_seen_at,
    coalesce(
        last_seen_at, (select data_time from ledger.recorded_snapshot where region_id = stored.region_id)
    ) as last_seen_at,
    first_missing_at,
    consecutive_missing_snapshots,
    coalesce(
        last_seen_snapshot_id, (select snapshot_id from ledger.recorded_snapshot where region_id = stored.region_id)
    ) as last_seen_snapshot_id,
    first_missing_snapshot_id,
    coalesce(
        latest_snapshot_id, (select snapshot_id from ledger.recorded_snapshot where region_id = stored.region_id)
    ) as latest_snapshot_id,
    extract_metadata_json,
    completeness_status
from ledger.stored_presence as stored;

alter table ledger.noco_lead_mapping rename to stored_mapping;
alter table ledger.stored_mapping reset (fillfactor);

-- A mapping is confirmed by the first plan on each extract that shows its object.
create view ledger.noco_lead_mapping as
select
    id,
    noco_table_id,
    noco_record_id,
    osm_type,
    osm_id,
    adoption_outcome,
    adoption_rule,
    confidence,
    evidence_json,
    active,
    first_mapped_at,
    greatest(last_confirmed_at, (
        select max(snapshot.reconciliation_completed_at)
        from ledger.osm_source_presence as presence
        join ledger.recorded_snapshot as recorded using (region_id)
        join ledger.source_snapshot as snapshot using (region_id)
        where
            (presence.osm_id, presence.osm_type) = (stored.osm_id, stored.osm_type)
            and snapshot.is_in_sequence and snapshot.data_time <= presence.last_seen_at
            and snapshot.reconciliation_completed_at
            between recorded.first_recorded_at and coalesce(stored.ended_at, 'infinity')
    )) as last_confirmed_at,
    superseded_by_mapping_id,
    ended_at,
    ended_reason,
    ended_by
from ledger.stored_mapping as stored;

-- A program that added rows to the table can add them to the view.
create function ledger.store_mapping() returns trigger language plpgsql as $$
begin
    insert into ledger.stored_mapping select new.*;
    return new;
end
$$;
create trigger store_mapping instead of insert on ledger.noco_lead_mapping
for each row execute function ledger.store_mapping();
alter view ledger.noco_lead_mapping
alter id set default nextval('ledger.noco_lead_mapping_id_seq'),
alter evidence_json set default '{}',
alter active set default true;

-- Whoever could read a table can read its view.
do $$
declare
    granted record;
begin
    for granted in
        select view_name, case grantee when 0 then 'public' else grantee::regrole::text end as reader
        from (values ('osm_source_presence', 'stored_presence'), ('noco_lead_mapping', 'stored_mapping'))
            as renamed (view_name, table_name)
        join pg_class on oid = format('ledger.%I', table_name)::regclass
        cross join aclexplode(relacl)
        where privilege_type = 'SELECT'
    loop
        execute format('grant select on ledger.%I to %s', granted.view_name, granted.reader);
    end loop;
end
$$;
