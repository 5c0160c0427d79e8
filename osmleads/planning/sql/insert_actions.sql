-- Stores the temporary table `parts` as a plan's actions. A content that an earlier plan stored is only linked to.
-- It is compared value by value, so that one which was altered in the ledger is never taken up again.
with looked_up as materialized (
    select
        parts.*, stored.id is null as is_new,
        coalesce(stored.id, nextval('ledger.action_content_id_seq')) as content_id
    from parts
    left join lateral (
        select id from ledger.action_content as content
        where content.fingerprint = parts.fingerprint and (
            content.kind, content.noco_record_id, content.osm_type, content.osm_id, content.undoes_action_id,
            content.pattern, content.tags_hash, content.writes_tags, content.record,
            content.values_before, content.values_after, content.evidence_json
        ) is not distinct from (
            parts.kind, parts.noco_record_id, parts.osm_type, parts.osm_id, parts.undoes_action_id,
            parts.pattern, parts.tags_hash, parts.writes_tags, parts.record,
            parts.own_before, parts.own_after, parts.own_evidence
        )
        order by id limit 1
    ) as stored on true
),

new_tags as (
    insert into ledger.osm_tags (tags_hash, tags)
    select tags_hash, tags from looked_up where tags is not null
    on conflict do nothing
),

new_contents as (
    insert into ledger.action_content (
        id, kind, noco_record_id, osm_type, osm_id, undoes_action_id, fingerprint, pattern, tags_hash,
        writes_tags, record, values_before, values_after, evidence_json
    )
    select
        content_id, kind, noco_record_id, osm_type, osm_id, undoes_action_id, fingerprint, pattern, tags_hash,
        writes_tags, record, own_before, own_after, own_evidence
    from looked_up where is_new
),

twins as (
    insert into ledger.action_twin (content_id, osm_type, osm_id)
    select content_id, split_part(twin, '/', 1), split_part(twin, '/', 2)::bigint
    from looked_up cross join jsonb_array_elements_text(own_evidence -> 'twins') as twin
    where is_new
),

contexts as (
    insert into ledger.action_context (plan_id, number, reasons, values_after, evidence_json)
    select distinct on (context_hash)
        :plan_id, dense_rank() over (order by context_hash), reasons, shared_after, shared_evidence
    from looked_up
    order by context_hash
)

insert into ledger.plan_action (plan_id, content_id, context_number)
select :plan_id, content_id, dense_rank() over (order by context_hash)
from looked_up
order by array_position(array['delete', 'restore', 'refresh', 'create'], kind), noco_record_id, osm_type, osm_id
