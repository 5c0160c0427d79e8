-- The mapping that each answer made, those that it ended, and whether they have stayed so.
select
    candidate.id, made.id as mapping_id, displaced.ids as displaced_ids,
    made.active is false or displaced.is_taken is true or (candidate.kind = 'duplicate' and exists (
        select from ledger.noco_lead_mapping
        where active and adoption_rule = 'accepted_handover' and noco_record_id = candidate.noco_record_id
    )) as is_built_on
from ledger.stored_candidate as candidate
left join lateral (
    select id, active from ledger.noco_lead_mapping
    where noco_record_id = candidate.noco_record_id and evidence_json ->> 'candidate_id' = candidate.id::text
    order by id desc limit 1
) as made on true
cross join lateral (
    select
        coalesce(array_agg(ended.id), '{}') as ids,
        bool_or(exists (
            select from ledger.noco_lead_mapping as taken
            where taken.active and taken.id is distinct from made.id and (
                taken.noco_record_id = ended.noco_record_id
                or (taken.osm_type, taken.osm_id) = (ended.osm_type, ended.osm_id)
            )
        )) as is_taken
    from (
        select id, noco_record_id, osm_type, osm_id, ended_reason, ended_at from ledger.noco_lead_mapping
        where noco_record_id = candidate.noco_record_id and not active
        union
        select id, noco_record_id, osm_type, osm_id, ended_reason, ended_at from ledger.noco_lead_mapping
        where osm_id = candidate.candidate_osm_id and osm_type = candidate.candidate_osm_type and not active
    ) as ended
    where case ended.ended_reason
        when 'replaced' then candidate.kind = 'reused_id' and ended.noco_record_id = candidate.noco_record_id
            and candidate.review_outcome = 'rejected' and ended.ended_at >= candidate.reviewed_at
        else ended.ended_reason in ('remapped', 'lead_removed', 'handed_over')
            and ended.ended_at = candidate.reviewed_at
            and candidate.review_outcome = 'accepted' and (made.id is not null or candidate.kind = 'removed_lead')
    end
) as displaced
where candidate.id = any(:ids::bigint[])
