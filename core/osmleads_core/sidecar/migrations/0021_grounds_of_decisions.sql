-- A frozen action is written only while its grounds stand, and a decision that was overruled can stand again.
-- depends: 0020_wiped_work

-- The other objects that a plan took for the business of a create: its twin, or what it was redrawn from.
create table ledger.action_twin (
    osm_id bigint not null,
    content_id integer not null,
    osm_type ledger.osm_type not null
);
create index on ledger.action_twin (osm_id);
create index on ledger.action_twin (content_id);
call ledger.keep_history('action_twin');

create view ledger.create_object as
select id as content_id, osm_type, osm_id from ledger.action_content where kind = 'create'
union all
select content_id, osm_type, osm_id from ledger.action_twin;

-- Actions whose plan did not know what a person said later. They are never written: the next plan decides anew.
create table ledger.outdated_action (
    action_id bigint primary key references ledger.plan_action,
    cause text not null check (cause in ('answer_withdrawn', 'business_rejected')),
    outdated_by ledger.person not null,
    outdated_at timestamptz not null default now()
);
call ledger.keep_history('outdated_action');

-- Approvals that count no longer: a standing one covers less, or the change has turned out suspicious.
create table ledger.lapsed_decision (
    decision_id bigint primary key references ledger.action_decision,
    lapsed_at timestamptz not null default now()
);
call ledger.keep_history('lapsed_decision');
create index on ledger.action_decision (decided_at) where standing_approval_id is not null;

alter table ledger.action_decision
-- Set on the copy by which a decision stands again, once the one after it is taken back.
add column restores_decision_id bigint references ledger.action_decision,
-- What was taken back, so that this step can be reversed in its turn.
add column takes_back_decision_id bigint references ledger.action_decision;
call ledger.keep_history('action_decision');

-- A person's. A carried approval is a copy, and as old as its original.
create or replace function ledger.newest_decision(of_fingerprint text) returns setof ledger.action_decision
language sql stable parallel safe
begin atomic
    select decision.*
    from ledger.action
    cross join lateral (
        select * from ledger.action_decision
        where action_id = action.id and carried_from_decision_id is null and standing_approval_id is null
        order by id desc limit 1
    ) as decision
    where action.fingerprint = of_fingerprint
    order by decision.id desc limit 1;
end;

-- The same question under an earlier number: the one whose answer this one's has replaced,
alter table ledger.stored_candidate
add column overrules_id bigint references ledger.stored_candidate,
-- the one whose answer was taken back to leave this one open,
add column reopens_id bigint references ledger.stored_candidate,
-- and the one whose answer was taken back to let this one's stand again.
add column takes_back_id bigint references ledger.stored_candidate;
call ledger.keep_history(
    'stored_candidate',
    '{review_outcome, reviewed_by, reviewed_at, review_note, is_question, pattern, overrules_id, reopens_id,
    takes_back_id}',
    'old.review_outcome is not null'
);

-- Each digest that arrived whole. The next one tells what was written since.
create table ledger.sent_digest (sent_at timestamptz not null);

create view ledger.unattended_write as
select action.*, plan.region_id, said.standing_approval_id, journal.recorded_at as written_at
from ledger.action_decision as said
join ledger.write_journal as journal on journal.action_id = said.action_id and journal.event = 'applied'
join ledger.action on action.id = said.action_id
join ledger.plan on plan.id = action.plan_id
where said.standing_approval_id is not null and not exists (
    select from ledger.action_decision as later
    where later.action_id = said.action_id and later.id > said.id and later.decision = 'approved'
);

create index on ledger.action_content (id) where evidence_json ? 'suspicion';
create view ledger.suspicion as
select
    content.fingerprint, content.evidence_json, plan.created_at as found_at,
    plan.superseded_by_plan_id is null and plan.region_id not in (select region_id from ledger.retired_region)
        as is_current
from ledger.action_content as content
join ledger.plan_action as action on action.content_id = content.id
join ledger.plan on plan.id = action.plan_id
where content.evidence_json ? 'suspicion';

-- A change that one region's plan finds suspicious is so in every region, also in one too small to see it.
create view ledger.suspicious_change as select fingerprint from ledger.suspicion where is_current;

-- A rejection holds wherever it was made. An approval is the action's own, or was carried to it.
-- An applied action keeps the decision that it was written under, until it is undone.
create or replace view ledger.action_state as
select
    action.id as action_id,
    action.plan_id,
    content.kind,
    content.fingerprint,
    decision.id as decision_id,
    decision.decision,
    decision.decided_by,
    decision.decided_at,
    decision.action_hash as decided_hash,
    case
        when journal.event in ('intent', 'applied') then journal.event
        when exists (select from ledger.outdated_action where action_id = action.id) then 'outdated'
        else journal.event
    end as outcome,
    journal.reason as outcome_reason,
    journal.recorded_at as outcome_at,
    coalesce(journal.noco_record_id, content.noco_record_id) as noco_record_id
from ledger.plan_action as action
join ledger.action_content as content on content.id = action.content_id
left join lateral (
    select event, reason, recorded_at, noco_record_id
    from ledger.write_journal where action_id = action.id order by id desc limit 1
) as journal on true
left join lateral (
    select * from ledger.action_decision
    where id = (
        select case
            when journal.event = 'applied' then own.id
            when not rejection.is_lifted then rejection.decision_id
            -- A lifted rejection holds nothing, but revives no older approval either.
            when rejection.decision_id is null and own.decision = 'approved' then own.id
        end
        from (select) as once
        left join (
            select id, decision from ledger.action_decision as said
            where action_id = action.id and (
                journal.event in ('intent', 'applied')
                or (standing_approval_id is null
                    or standing_approval_id in (select id from ledger.standing_approval_in_force))
                and not exists (select from ledger.lapsed_decision where decision_id = said.id)
            )
            order by id desc limit 1
        ) as own on true
        left join (
            select decision_id, is_lifted from ledger.rejection where fingerprint = content.fingerprint limit 1
        ) as rejection on true
    )
    limit 1
) as decision on true;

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
    and not (holds_lead and proposed_outcome is not null) as can_be_sampled,
    candidate.confidence as score,
    translate(candidate.evidence_json ->> 'reasons', '_[]"', ' ') as reasons,
    candidate.fingerprint,
    -- The same question, whatever a later plan scores it.
    md5(concat_ws(' ', kind, noco_record_id, candidate_osm_type, candidate_osm_id, compared_hash)) as subject
from ledger.stored_candidate as candidate
join ledger.listed_candidate as listed on listed.candidate_id = candidate.id
where candidate.review_outcome is null and listed.region_id not in (select region_id from ledger.retired_region)

union all

select
    action.id, content.kind, content.pattern, plan.region_id, plan.id, false,
    content.kind in ('create', 'refresh') and plan.kind = 'sync' and not content.evidence_json ? 'needs_person'
    and content.fingerprint not in (select fingerprint from ledger.suspicious_change),
    null,
    (select array_to_string(reasons, ', ') from ledger.action_context where plan_id = plan.id and number = context_number),
    content.fingerprint, content.fingerprint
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

drop function ledger.rejection_of;

-- One row for each fingerprint whose newest decision is a rejection. An undo is one too.
call ledger.replace_by_view('ledger.rejection', $$
    select
        decision.id as decision_id,
        decision.decided_by,
        decision.decided_at,
        decision.action_hash,
        action.id as action_id,
        action.osm_type,
        action.osm_id,
        action.fingerprint,
        -- To accept the tombstone of an undone create is to ask for it again.
        action.kind = 'create' and exists (
            select from ledger.write_journal as journal
            join ledger.osm_lead_tombstone as tombstone on tombstone.previous_noco_record_id = journal.noco_record_id
            where journal.action_id = action.id and journal.event = 'applied'
                and tombstone.superseded_at > decision.decided_at
        ) as is_lifted,
        action.kind,
        action.noco_record_id,
        action.undoes_action_id,
        action.pattern,
        action.values_before,
        action.values_after,
        action.evidence_json
    from ledger.action
    join ledger.action_decision as decision on decision.action_id = action.id and decision.decision = 'rejected'
    -- No equality, which a hash join would work out for every action.
    where (select id = decision.id from ledger.newest_decision(action.fingerprint))
$$);

drop function ledger.candidate_pattern, ledger.action_pattern, ledger.refresh_pattern, ledger.bare_value,
ledger.action_subject, ledger.business_values;

-- A rejection is about the business. Which of its other frozen actions say the same is for the next plan to tell.
create function ledger.outdate_for_rejections(decision_ids bigint[], only_plan bigint default null) returns void
language sql
begin atomic
    insert into ledger.outdated_action (action_id, cause, outdated_by)
    select action.id, 'business_rejected', decision.decided_by
    from unnest(decision_ids) as given (id)
    cross join lateral (
        select decided_by, action_id from ledger.action_decision where id = given.id and decision = 'rejected' offset 0
    ) as decision
    cross join lateral (
        select content.* from ledger.plan_action join ledger.action_content as content on content.id = content_id
        where plan_action.id = decision.action_id and undoes_action_id is null offset 0
    ) as rejected
    cross join lateral (
        select id from ledger.action_content where noco_record_id = rejected.noco_record_id
        union
        select content_id from ledger.create_object
        where rejected.kind = 'create' and osm_id = rejected.osm_id and osm_type = rejected.osm_type
        union
        select content.id from ledger.action_twin join ledger.action_content as content using (osm_type, osm_id)
        where content_id = rejected.id and content.kind = 'create'
    ) as related
    cross join lateral (
        select plan_action.id from ledger.plan_action join ledger.action_content as content on content.id = content_id
        where content_id = related.id and fingerprint <> rejected.fingerprint and undoes_action_id is null
            and plan_id = coalesce(only_plan, plan_id)
            and (select superseded_by_plan_id is null from ledger.plan where id = plan_id)
            and not exists (select from ledger.write_journal where action_id = plan_action.id and event = 'applied')
        offset 0
    ) as action
    on conflict do nothing;
end;

create function ledger.outdate_for_added() returns trigger language plpgsql as $$
begin
    perform ledger.outdate_for_rejections(array_agg(id)) from added where decision = 'rejected' having count(*) > 0;
    return null;
end
$$;
create trigger outdate_for_added after insert on ledger.action_decision
referencing new table as added for each statement execute function ledger.outdate_for_added();
