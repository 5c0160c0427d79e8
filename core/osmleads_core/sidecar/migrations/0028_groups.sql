-- A group is the open rows that ask one question, and a collision is one row of it.
-- depends: 0027_search

-- For each side of a collision, its other open sides and the regions where they wait. The best is the suggested one.
create view ledger.other_side as
select
    side.id, listed.region_id, (not other.is_suggested, other.id) < (not side.is_suggested, side.id) as is_better
from ledger.stored_candidate as side
cross join lateral (
    select * from ledger.stored_candidate
    where noco_record_id = side.noco_record_id or candidate_osm_id = side.candidate_osm_id
    offset 0
) as other
join ledger.listed_candidate as listed on listed.candidate_id = other.id
where other.id <> side.id and other.kind = 'collision' and other.review_outcome is null
    and (other.is_question is false) = (side.is_question is false)
    and ledger.question_key(
        other.kind, other.fingerprint, other.noco_record_id, other.candidate_osm_type, other.candidate_osm_id,
        other.collision_details_json
    ) = ledger.question_key(
        side.kind, side.fingerprint, side.noco_record_id, side.candidate_osm_type, side.candidate_osm_id,
        side.collision_details_json
    )
    and listed.region_id not in (select region_id from ledger.retired_region);

-- Few rows ask this. As a subquery it would be costed for all, until the planner saw no harm in a quadratic join.
create function ledger.regions_of_other_sides(of_side bigint, only_better boolean) returns text[]
language sql stable parallel safe cost 1
return array(select region_id from ledger.other_side where id = of_side and (is_better or not only_better));

-- One row for each region in use and each candidate or action that waits there for a person. No candidate's kind is
-- an action's, so `kind` says what `id` numbers.
create or replace view ledger.open_row as
select
    candidate.id,
    candidate.kind,
    candidate.pattern,
    listed.region_id,
    null::bigint as plan_id,
    candidate.is_question is false as is_finding,
    -- Accepting the others closes a lead unseen, or ends a mapping or a tombstone, which cannot be taken back in bulk.
    candidate.is_question is not false and kind not in ('ended', 'tombstone', 'removed_lead')
    and not (holds_lead and proposed_outcome is not null)
    -- Without a suggestion, the side that stands for a collision is no likelier than the others.
    and (kind <> 'collision' or is_suggested or ledger.regions_of_other_sides(candidate.id, false) = '{}')
        as can_be_sampled,
    candidate.confidence as score,
    translate(candidate.evidence_json ->> 'reasons', '_[]"', ' ') as reasons,
    candidate.fingerprint,
    -- The same question, whatever a later plan scores it.
    md5(concat_ws(' ', kind, noco_record_id, candidate_osm_type, candidate_osm_id, compared_hash)) as subject,
    case
        when kind = 'match' and is_suggested then 'likely'
        when kind = 'match' and confidence < 0.05 then 'unlikely'
        else 'usual'
    end as purpose,
    candidate.is_suggested,
    -- The regions in which another row stands for its question.
    case when kind = 'collision' then ledger.regions_of_other_sides(candidate.id, true) else '{}' end as yields_in
from ledger.stored_candidate as candidate
join ledger.listed_candidate as listed on listed.candidate_id = candidate.id
where candidate.review_outcome is null and listed.region_id not in (select region_id from ledger.retired_region)

union all

select
    action.id, content.kind, content.pattern, plan.region_id, plan.id, false,
    content.kind in ('create', 'refresh') and plan.kind = 'sync' and not content.evidence_json ? 'needs_person'
    and content.fingerprint not in (select fingerprint from ledger.suspicious_change),
    null,
    (
        select array_to_string(reasons, ', ') from ledger.action_context
        where plan_id = plan.id and number = context_number
    ),
    content.fingerprint, content.fingerprint,
    case
        when plan.kind <> 'sync' then plan.kind
        when content.fingerprint in (select fingerprint from ledger.suspicious_change) then 'suspicious'
        when content.kind = 'refresh' and content.values_after ->> 'business_status' = 'CLOSED' then 'closing'
        else 'usual'
    end,
    false, '{}'
from ledger.plan_action as action
join ledger.action_content as content on content.id = action.content_id
join ledger.plan on plan.id = action.plan_id
where plan.superseded_by_plan_id is null and plan.region_id not in (select region_id from ledger.retired_region)
    -- `action_state` is slow to ask, so it is asked only where another action of the object was rejected.
    -- Within `case` these are lookups or a hash, and never a join that stale statistics could make quadratic.
    and case
        when exists (select from ledger.outdated_action where action_id = action.id) then false
        when exists (select from ledger.action_decision where action_id = action.id) and (
            select case
                when (standing_approval_id is null or standing_approval_id in (
                    select id from ledger.standing_approval_in_force
                )) and not exists (select from ledger.lapsed_decision where decision_id = said.id)
                    then decision <> 'withdrawn'
                else (select decision is not null from ledger.action_state where action_id = action.id)
            end
            from ledger.action_decision as said where action_id = action.id order by id desc limit 1
        ) then false
        when exists (
            select from ledger.action as twin
            join ledger.action_decision as said on said.action_id = twin.id and said.decision = 'rejected'
            where twin.osm_id = content.osm_id
        ) then (select decision is null from ledger.action_state where action_id = action.id)
        else true
    end;
