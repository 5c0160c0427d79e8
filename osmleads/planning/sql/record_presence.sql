-- Without the newest extract's stamps, which `ledger.osm_source_presence` fills in, a live object's row stays as it is.
-- Unchanged rows are left out before the insert, since a conflict would lock and so rewrite them.
{% set values = [
    'source_presence_state', 'first_seen_at', 'last_seen_at', 'first_missing_at', 'consecutive_missing_snapshots',
    'last_seen_snapshot_id', 'first_missing_snapshot_id', 'latest_snapshot_id', 'extract_metadata_json',
    'completeness_status',
] %}
with built as (
    select
        region_id, osm_type, osm_id, source_presence_state, first_seen_at, first_missing_at,
        consecutive_missing_snapshots, first_missing_snapshot_id, extract_metadata_json, completeness_status,
        null::text as latest_snapshot_id,
        case when last_seen_snapshot_id <> latest_snapshot_id then last_seen_at end as last_seen_at,
        nullif(last_seen_snapshot_id, latest_snapshot_id) as last_seen_snapshot_id
    from {{ schema }}.source_presence
)

insert into ledger.stored_presence (region_id, osm_type, osm_id, {{ values | join(', ') }})
select region_id, osm_type, osm_id, built.{{ values | join(', built.') }}
from built
left join (select * from ledger.stored_presence where region_id = :region) as known using (region_id, osm_type, osm_id)
where (built.{{ values | join(', built.') }}) is distinct from (known.{{ values | join(', known.') }})
on conflict (region_id, osm_type, osm_id) do update
set ({{ values | join(', ') }}) = (excluded.{{ values | join(', excluded.') }})
