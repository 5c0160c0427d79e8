with batch as materialized ({% include 'batch.sql' %}),

judged as materialized (
    select batch.id, mapping.id as mapping_id, batch.evidence_json -> 'tombstone' as tombstone,
        (
            select id from ledger.noco_source_baseline where mapping_id = mapping.id and superseded_at is null
        ) as baseline_id,
        write_obstacle(
            kind, values_after, batch.evidence_json -> 'record', record,
            case when record is not null then recorded_relationships(record, detail) end,
            mapping.id is not null,
            coalesce((detail ->> 'comments')::integer, case when not comments_readable then 0 end)
            - coalesce(known.comment_count, 0),
            :waive_staleness
        ) as verdict
    from batch
    left join ledger.mapping_in_force as mapping
        on mapping.noco_table_id = :table
        and batch.noco_record_id = mapping.noco_record_id
        and batch.osm_type = mapping.osm_type and batch.osm_id = mapping.osm_id
    left join raw.lead_snapshot as snapshot on snapshot.id = :lead_snapshot_id
    -- A later snapshot may count comments that the plan never saw.
    left join raw.lead_comment as known
        on batch.noco_record_id = known.noco_record_id
        and snapshot.id = (select max(id) from raw.lead_snapshot)
)

select id, verdict ->> 'reason' as reason,
    jsonb_build_object('mapping_id', mapping_id, 'baseline_id', baseline_id) || (verdict - 'reason')
    || case when tombstone is null then '{}' else jsonb_build_object('tombstone', tombstone) end as detail
from judged
