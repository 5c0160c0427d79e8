-- Groups of like rows, the samples on which a person decides one, and the keys by which a business is found.
-- depends: 0006_shared_users 0008_standing_decisions

-- A decision that is taken back leaves its action undecided, or ends its mapping without barring the pair.
alter table ledger.action_decision
drop constraint action_decision_decision_check,
add check (decision in ('approved', 'rejected', 'withdrawn'));
alter table ledger.noco_lead_mapping
drop constraint noco_lead_mapping_ended_reason_check,
add check (ended_reason in ('remapped', 'detached', 'replaced', 'deleted', 'lead_removed', 'withdrawn'));

create function ledger.candidate_pattern(
    kind text, proposed_outcome text, score numeric, match_rank integer, is_suggested boolean
) returns text
language sql immutable parallel safe
return replace(kind, '_', ' ') || case when proposed_outcome is null then '' else
    case
        when kind <> 'match' then coalesce(' at rank ' || match_rank::text, '')
        when score >= 0.99 then ' from 0.99'
        when score >= 0.95 then ' from 0.95'
        when score >= 0.8 then ' from 0.80'
        when score >= 0.5 then ' from 0.50'
        when score >= 0.05 then ' from 0.05'
        else ' under 0.05'
    end || case when is_suggested then ', suggested' else '' end
end;

-- A value without what two spellings of it differ in.
create function ledger.bare_value(field text, value text) returns text
language sql immutable parallel safe
return case
    when field in ('website', 'email') then regexp_replace(lower(value), '^https?://(www\.)?|/$', '', 'g')
    else btrim(regexp_replace(lower(value), '[\s.,()''’/-]+', case when field = 'phone' then '' else ' ' end, 'g'))
end;

-- What replaces a value is named field by field. What only fills blanks is not, or few would be alike.
create function ledger.refresh_pattern(values_before jsonb, values_after jsonb) returns text
language plpgsql immutable parallel safe as $$
declare
    field text;
    earlier text;
    later text;
    status text;
    changed text[];
    cleared text[];
    reformatted text[];
    added text[];
    named text;
begin
    for field, later in
        select key, nullif(value, '') from jsonb_each_text(
            values_after - array['raw_tags_json', 'source_bbox_json', 'job_status', 'scraped_at', 'lead_updated_at']
        )
        order by key collate "C"
    loop
        earlier := nullif(values_before ->> field, '');
        if field = 'business_status' then
            status := coalesce('marked ' || later, 'status cleared');
        elsif later is null then
            cleared := cleared || field;
        elsif earlier is null then
            added := added || field;
        elsif ledger.bare_value(field, earlier) = ledger.bare_value(field, later) then
            reformatted := reformatted || field;
        else
            changed := changed || field;
        end if;
    end loop;
    named := concat_ws(
        '; ', status, array_to_string(changed, ', ') || ' changed', array_to_string(cleared, ', ') || ' cleared',
        array_to_string(reformatted, ', ') || ' reformatted'
    );
    return case
        when added is null then coalesce(nullif(named, ''), 'tags and times only')
        when named = '' and cardinality(added) = 1 then added[1] || ' added'
        else concat_ws('; ', nullif(named, ''), 'blanks filled')
    end;
end
$$;

create function ledger.action_pattern(
    kind text, values_before jsonb, values_after jsonb, reasons text[], evidence jsonb
) returns text
language sql immutable parallel safe
return case
    when kind = 'refresh' then ledger.refresh_pattern(values_before, values_after)
    -- Any further reason names a lead that stood for this object.
    when kind = 'create' and cardinality(reasons) > 1 then 'a second row for its object'
    else coalesce(
        nullif(left(case kind when 'delete' then values_before else values_after end ->> 'category', 200), ''),
        'no category'
    ) || coalesce(' (' || (evidence ->> 'profile') || ')', '')
end;

-- Stored, since it takes unpacking the values, and the home page groups every open action by it.
alter table ledger.action add column pattern text generated always as (
    ledger.action_pattern(kind, values_before, values_after, reasons, evidence_json)
) stored;

create view ledger.retired_region as
select region_id from (
    select distinct on (region_id) region_id, decision from ledger.region_decision order by region_id, id desc
) as newest
where decision = 'retired';

-- One row for each region in use and each candidate or action that waits there for a person. No candidate's kind is
-- an action's, so `kind` says what `id` numbers.
create view ledger.open_row as
select
    candidate.id,
    candidate.kind,
    ledger.candidate_pattern(kind, proposed_outcome, confidence, match_rank, is_suggested) as pattern,
    listed.region_id,
    null::bigint as plan_id,
    candidate.is_question is false as is_finding,
    -- Accepting the others ends a mapping or a tombstone, which cannot be taken back in bulk.
    candidate.is_question is not false and kind not in ('tombstone', 'removed_lead')
    and not (holds_lead and proposed_outcome is not null) as can_be_sampled,
    candidate.confidence as score,
    translate(candidate.evidence_json ->> 'reasons', '_[]"', ' ') as reasons,
    candidate.fingerprint,
    -- The same question, whatever a later plan scores it.
    md5(concat_ws(' ', kind, noco_record_id, candidate_osm_type, candidate_osm_id, compared_hash)) as subject
from ledger.adoption_candidate as candidate
join ledger.open_candidate as listed on listed.candidate_id = candidate.id
where candidate.review_outcome is null and candidate.kind <> 'unmatched'
    and listed.region_id not in (select region_id from ledger.retired_region)

union all

select
    action.id, action.kind, action.pattern, plan.region_id, plan.id, false,
    action.kind in ('create', 'refresh') and plan.kind = 'sync',
    null, array_to_string(action.reasons, ', '), action.fingerprint, action.fingerprint
from ledger.action
join ledger.plan on plan.id = action.plan_id
where plan.superseded_by_plan_id is null and plan.region_id not in (select region_id from ledger.retired_region)
    -- `action_state` is slow to ask, so it is asked only where another action of the object was rejected.
    -- Within `case` these are lookups or a hash, and never a join that stale statistics could make quadratic.
    and case
        when exists (select from ledger.action_decision where action_id = action.id) and (
            select case
                when standing_approval_id is null then decision <> 'withdrawn'
                when standing_approval_id in (select id from ledger.standing_approval_in_force) then true
                else (select decision is not null from ledger.action_state where action_id = action.id)
            end
            from ledger.action_decision where action_id = action.id order by id desc limit 1
        ) then false
        when exists (
            select from ledger.action as twin
            join ledger.action_decision as said on said.action_id = twin.id and said.decision = 'rejected'
            where twin.osm_id = action.osm_id
        ) then (select decision is null from ledger.action_state where action_id = action.id)
        else true
    end;

-- All of it is fixed before the person sees a row.
create table ledger.sample (
    id bigserial primary key,
    kind text not null check (kind in ('match', 'collision', 'remap', 'duplicate', 'reused_id', 'create', 'refresh')),
    -- The pattern, region, reasons and scores that its members were chosen by.
    group_json jsonb not null,
    decision text not null check (decision in ('accepted', 'rejected')),
    tolerance numeric not null check (tolerance > 0 and tolerance < 1),
    -- One more than that of any earlier sample with one of its members. A later attempt must prove more.
    attempt integer not null check (attempt > 0),
    -- Its members are in the order of md5(seed || fingerprint).
    seed text not null,
    size integer not null check (size > 0),
    drawn_by ledger.person not null,
    drawn_at timestamptz not null default now()
);
call ledger.keep_history('sample');

-- By fingerprint, so that a member is still one in a later plan.
create table ledger.sample_member (
    sample_id bigint not null,
    position integer not null,
    fingerprint text collate "C" not null,
    subject text collate "C" not null,
    primary key (sample_id, position)
);
call ledger.keep_history('sample_member');

-- One row for each member that was shown. Those between two of them had left the group unseen.
create table ledger.sample_showing (
    sample_id bigint not null references ledger.sample (id),
    position integer not null,
    -- The candidate or action that stood for the member.
    row_id bigint not null,
    -- The newest decision on any action at that time.
    decision_mark bigint not null,
    shown_at timestamptz not null default now(),
    is_right boolean,
    answered_by ledger.person,
    answered_at timestamptz,
    primary key (sample_id, position),
    check (num_nulls(is_right, answered_by, answered_at) in (0, 3))
);
create unique index sample_showing_one_unanswered on ledger.sample_showing (sample_id) where is_right is null;
call ledger.keep_history('sample_showing', array['is_right', 'answered_by', 'answered_at'], 'old.is_right is not null');

create table ledger.sample_event (
    id bigserial primary key,
    sample_id bigint not null references ledger.sample (id),
    event text not null check (event in ('recounted', 'decided', 'exhausted', 'given_up', 'taken_back')),
    answers integer not null,
    wrong_answers integer not null,
    -- The members that were answered or still open, and the bound on the share of them that is wrong.
    members integer not null,
    bound numeric not null,
    recorded_by ledger.person not null,
    recorded_at timestamptz not null default now()
);
create index on ledger.sample_event (sample_id);
create unique index sample_ends_once on ledger.sample_event (sample_id)
where event in ('decided', 'exhausted', 'given_up');
call ledger.keep_history('sample_event');

-- The decisions that nobody made by hand: a candidate's answer, or a row of `action_decision`.
create table ledger.sampled_decision (
    sample_id bigint not null,
    candidate_id bigint,
    action_decision_id bigint,
    check (num_nonnulls(candidate_id, action_decision_id) = 1)
);
create index on ledger.sampled_decision (sample_id);
create unique index on ledger.sampled_decision (candidate_id) where candidate_id is not null;
create unique index on ledger.sampled_decision (action_decision_id) where action_decision_id is not null;
call ledger.keep_history('sampled_decision');

-- A decision is of its sample's kind, which is never a delete. Once a statement, since it may add 100,000 rows.
create function ledger.check_sampled() returns trigger language plpgsql as $$
begin
    if exists (
        select from added
        left join ledger.sample on sample.id = added.sample_id
        where (sample.kind = coalesce(
            (select kind from ledger.adoption_candidate where id = added.candidate_id),
            (
                select action.kind from ledger.action_decision as decision
                join ledger.action on action.id = decision.action_id
                where decision.id = added.action_decision_id and action.undoes_action_id is null
            )
        )) is not true
    ) then
        raise exception 'a sample covers only decisions of its own kind, and never a delete'
            using errcode = 'integrity_constraint_violation';
    end if;
    return null;
end
$$;
create trigger check_sampled after insert on ledger.sampled_decision
referencing new table as added for each statement execute function ledger.check_sampled();

-- The normalised names, phones and sites of some dozens of businesses, a line for each. Reading these finds any part
-- of a name in millions, and needs no extension and a fraction of the time that a trigram index takes to build.
create table raw.search_pack (
    -- Null for leads.
    region_id text,
    -- The snapshot that the leads' keys are from. A lead that has changed since has a line in a newer pack.
    loaded_in bigint,
    osm_type ledger.osm_type,
    ids bigint[] not null,
    names text collate "C" not null,
    phones text collate "C" not null,
    sites text collate "C" not null
) with (toast_tuple_target = 8160);
create index on raw.search_pack (region_id);
create index on ledger.noco_lead_mapping (osm_id) where not active;
