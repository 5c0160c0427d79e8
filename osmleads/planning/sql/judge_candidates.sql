-- Candidates as the ledger has them now, with the verdicts of functions/deciding/.
with found as (
    -- A lead's id may be mapped under more than one table.
    select distinct on (candidate.id)
        candidate.id, candidate.kind, candidate.noco_record_id, candidate.proposed_outcome, candidate.holds_lead,
        candidate.review_outcome, candidate.reviewed_by, candidate.reviewed_at, candidate.confidence,
        candidate.evidence_json #>> '{lead,source}' = 'OSM' as is_osm_source,
        case when candidate.id = any(:accepted_ids::bigint[]) then 'accepted' else 'rejected' end as answer,
        candidate.candidate_osm_type || '/' || candidate.candidate_osm_id as object,
        candidate.evidence_json ->> 'from_object' as from_object,
        (candidate.evidence_json ->> 'tombstone_id')::bigint as tombstone_id,
        exists(select from ledger.reopened_candidate where candidate_id = candidate.id) as is_reopened,
        exists(select from ledger.open_candidate where candidate_id = candidate.id) as is_listed,
        exists(select from raw.lead where id = candidate.noco_record_id and __nc_deleted is not true) as has_lead,
        exists(
            select from ledger.osm_source_object
            where (osm_type, osm_id) = (candidate.candidate_osm_type, candidate.candidate_osm_id)
        ) as has_object,
        -- A handover rests on the lead's mapping, and on the answer that the two are one business.
        candidate.kind <> 'handover' or of_lead.id is not null and (
            select review_outcome = 'accepted' from ledger.stored_candidate as said
            where said.kind = 'duplicate' and (said.noco_record_id, said.candidate_osm_type, said.candidate_osm_id)
                = (candidate.noco_record_id, candidate.candidate_osm_type, candidate.candidate_osm_id)
            order by id desc limit 1
        ) is true as has_grounds,
        of_lead.id as mapping_id,
        of_lead.osm_type || '/' || of_lead.osm_id as mapped_object,
        case when of_lead.first_mapped_at > candidate.created_at then of_lead.osm_type || '/' || of_lead.osm_id end
            as newly_mapped_object,
        (
            select osm_type || '/' || osm_id from ledger.duplicate_in_force
            where noco_record_id = candidate.noco_record_id
        ) as linked_object,
        case
            when (candidate.kind, candidate.review_outcome) = ('reused_id', 'rejected') and exists (
                select from ledger.noco_lead_mapping
                where noco_record_id = candidate.noco_record_id and ended_reason = 'replaced'
                    and ended_at >= candidate.reviewed_at and not exists (
                        select from ledger.reopened_candidate
                        where candidate_id = candidate.id and reopened_at <= ended_at
                    )
            ) then 'replaced'
            else left(candidate.review_outcome, -2)
        end as given_answer,
        case when not holder.gives_way then of_object.noco_record_id end as holder,
        case when holder.gives_way then of_object.id end as vacated_mapping_id
    from ledger.adoption_candidate as candidate
    left join ledger.noco_lead_mapping as of_lead
        on of_lead.active and candidate.noco_record_id = of_lead.noco_record_id
    left join ledger.noco_lead_mapping as of_object
        on of_object.active
        and (of_object.osm_type, of_object.osm_id) = (candidate.candidate_osm_type, candidate.candidate_osm_id)
    -- A lead that the plan did not know of may be newer than the snapshot.
    cross join lateral (
        select coalesce(of_object.noco_record_id::text = candidate.evidence_json ->> 'mapped_record_id', false)
        and (candidate.kind = 'handover' or not exists (
            select from raw.lead where id = of_object.noco_record_id and __nc_deleted is not true
        )) as gives_way
    ) as holder
    where candidate.id = any(:ids::bigint[])
    order by candidate.id
),

-- As if all were accepted together. Of several matches the best gets the object; a collision's winner must be named.
contested as (
    select
        *,
        count(proposed_outcome) over (partition by noco_record_id) > 1
        or (
            holder is null and kind <> 'match'
            and count(proposed_outcome) filter (where kind <> 'match') over (partition by object) > 1
        ) as is_contested,
        coalesce(holder, nullif(first_value(case when proposed_outcome is not null then noco_record_id end) over (
            partition by object
            order by proposed_outcome is null, kind = 'match', is_osm_source is not true, confidence desc, id asc
        ), noco_record_id)) as object_lead
    from found
)

select
    id, kind, noco_record_id, object, mapping_id, mapped_object, object_lead, tombstone_id, vacated_mapping_id,
    review_outcome, reviewed_by, reviewed_at, given_answer,
    case when not is_reopened then given_answer end as standing_answer,
    {{ shared }}.answer_obstacle(
        answer, review_outcome, is_reopened, is_listed, object, linked_object, newly_mapped_object
    ) as answer_obstacle,
    {{ shared }}.acceptance_obstacle(
        proposed_outcome, is_contested, has_lead, has_object, object_lead, mapped_object, holds_lead, from_object,
        has_grounds
    ) as acceptance_obstacle,
    {{ shared }}.acceptance_effect(kind, proposed_outcome, object, mapped_object, has_lead, object_lead)
        as acceptance_effect,
    {{ shared }}.replacement_obstacle(kind, object, mapped_object) as replacement_obstacle
from contested
order by id
