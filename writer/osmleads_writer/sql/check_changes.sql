with batch as materialized ({% include 'batch.sql' %}),

evidenced as materialized (
    select
        batch.*,
        case when record is not null then recorded_relationships(record, detail) end as relationships,
        evidence_json -> 'twin_of' as twin_of,
        -- No plan can make any other value pass for one that we overwrote.
        evidence_json ? 'puts_back' and exists (
            select from ledger.write_journal
            where action_id = batch.undoes_action_id and detail_json -> 'lost_values' @> batch.values_after
        ) as puts_back
    from batch
),

judged as materialized (
    select batch.id, twin_of, mapping.id as mapping_id, batch.evidence_json -> 'tombstone' as tombstone,
        (
            select id from ledger.noco_source_baseline where mapping_id = mapping.id and superseded_at is null
        ) as baseline_id,
        write_obstacle(
            case when puts_back then 'put_back' else kind end,
            values_after,
            case when puts_back then values_before else batch.evidence_json -> 'record' end,
            record,
            relationships,
            case
                when twin_of is null then mapping.id is not null
                else relationships #> '{mapping,twin_of}' = twin_of
            end,
            coalesce((detail ->> 'comments')::integer, case when not comments_readable then 0 end)
            - coalesce(known.comment_count, 0),
            :waive_staleness or twin_of is not null
        ) as verdict
    from evidenced as batch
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
    || jsonb_strip_nulls(jsonb_build_object('twin_of', twin_of))
    || case when tombstone is null then '{}' else jsonb_build_object('tombstone', tombstone) end as detail
from judged
