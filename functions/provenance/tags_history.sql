select coalesce(jsonb_agg(tags order by first_seen_at, tags), '[]')
from (
    select objects.tags, max(objects.first_seen_at) as first_seen_at
    from {{ source('raw', 'osm_object') }} as objects
    where
        objects.osm_id = object_id and objects.osm_type = object_type
        and objects.first_seen_at <= coalesce((
            select snapshots.data_time
            from {{ source('ledger', 'plan') }} as plans
            inner join {{ source('ledger', 'source_snapshot') }} as snapshots on plans.source_snapshot_id = snapshots.id
            where plans.region_id = objects.region_id and plans.kind <> 'undo' and plans.created_at >= known_by
            order by plans.id limit 1
        ), 'infinity')
    group by objects.tags
) as versions
