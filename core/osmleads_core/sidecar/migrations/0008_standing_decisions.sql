-- Which decision stands on an action, across plans and regions, and what a decision was made in.
-- depends: 0005_raw_leads

-- A person's yes, given in advance, to the creates and refreshes of named patterns.
create table ledger.standing_approval (
    id bigserial primary key,
    create_patterns text[] not null,
    refresh_patterns text[] not null,
    -- Null for every region.
    region_ids text[],
    -- The most actions that it approves in one plan. Beyond that it approves none.
    cap integer not null check (cap > 0),
    -- Its last day, in UTC.
    valid_until date not null,
    given_by ledger.person not null,
    given_at timestamptz not null default now(),
    reason text,
    revoked_by ledger.person,
    revoked_at timestamptz,
    check ((revoked_by is null) = (revoked_at is null))
);
call ledger.keep_history('standing_approval', array['revoked_by', 'revoked_at'], 'old.revoked_at is not null');

create view ledger.standing_approval_in_force as
select * from ledger.standing_approval where revoked_at is null and valid_until >= (now() at time zone 'UTC')::date;

alter table ledger.action_decision
    -- Set where nobody saw the action. Such a decision lapses with its approval, and weighs against no person's.
    add column standing_approval_id bigint references ledger.standing_approval (id),
    -- The review page or the sheet that a file came from. Null for a decision on the command line.
    add column made_in text,
    -- Which of that page's downloads.
    add column download integer;
create index on ledger.action_decision (standing_approval_id) where standing_approval_id is not null;
call ledger.keep_history('action_decision');

create function ledger.check_standing() returns trigger language plpgsql as $$
begin
    if exists (
        select from added
        where standing_approval_id is not null and (decision <> 'approved' or (
            select kind not in ('create', 'refresh') or undoes_action_id is not null
            from ledger.action where id = added.action_id
        ))
    ) then
        raise exception 'a standing approval covers only creates and refreshes, and never a delete or an undo'
            using errcode = 'integrity_constraint_violation';
    end if;
    return null;
end
$$;
create trigger check_standing after insert on ledger.action_decision
referencing new table as added for each statement execute function ledger.check_standing();

-- The downloads of review pages that were read. Each outdates its page's earlier ones.
create table ledger.page_download (
    page text not null,
    download integer not null,
    read_by ledger.person not null,
    read_at timestamptz not null default now(),
    primary key (page, download)
);
call ledger.keep_history('page_download');

-- The business's name, trade, contacts and address as OSM has them, which no setting or release reformats.
-- Without their keys, since `phone` and `contact:phone` say the same.
create function ledger.business_values(tags jsonb) returns text[]
language sql immutable parallel safe
return array(
    select distinct btrim(value) collate "C" from jsonb_each_text(tags)
    where key in ('name', 'brand', 'amenity', 'shop', 'tourism', 'office', 'craft', 'leisure', 'healthcare', 'cuisine')
        or key ~ '^(contact:)?(phone|email|website)$'
        or (key like 'addr:%' and key <> 'addr:country')
    order by 1
);

-- What a person says no to, for one object. A fingerprint is narrower: it is the very values to be written.
create function ledger.action_subject(kind text, values_before jsonb, evidence jsonb) returns jsonb
language sql immutable parallel safe
return case kind
    when 'create' then jsonb_build_array(kind, ledger.business_values(evidence #> '{payload,tags}'))
    when 'refresh' then jsonb_build_array(
        kind, ledger.business_values(evidence #> '{payload,tags}'),
        (select jsonb_object_agg(key, value) from jsonb_each(values_before) where evidence -> 'changed_fields' ? key)
    )
    -- Gone from OSM, or out of scope.
    when 'delete' then jsonb_build_array(kind, evidence -> 'waive_staleness')
end;

-- A person's. A carried approval is a copy, and as old as its original.
create function ledger.newest_decision(of_fingerprint text) returns setof ledger.action_decision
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

-- One row for each fingerprint whose newest decision is a rejection. An undo is one too.
create view ledger.rejection as
select
    decision.id as decision_id,
    decision.decided_by,
    decision.decided_at,
    decision.action_hash,
    action.id as action_id,
    action.osm_type,
    action.osm_id,
    action.fingerprint,
    case
        when action.undoes_action_id is null
            then ledger.action_subject(action.kind, action.values_before, action.evidence_json)
    end as subject,
    -- To accept the tombstone of an undone create is to ask for it again.
    action.kind = 'create' and exists (
        select from ledger.write_journal as journal
        join ledger.osm_lead_tombstone as tombstone on tombstone.previous_noco_record_id = journal.noco_record_id
        where journal.action_id = action.id and journal.event = 'applied'
            and tombstone.superseded_at > decision.decided_at
    ) as is_lifted
from ledger.action
join ledger.action_decision as decision on decision.action_id = action.id and decision.decision = 'rejected'
where decision.id = (select id from ledger.newest_decision(action.fingerprint));

-- The rejection of this action or of its subject, unless these very values were approved since.
-- An undo's action has no subject. A lifted rejection holds nothing, but revives no older approval either.
create function ledger.rejection_of(of_type text, of_id bigint, of_fingerprint text, of_subject jsonb)
returns setof ledger.rejection
language sql stable parallel safe
begin atomic
    -- `offset 0`: a subject is computed only for an object that has a rejection.
    select * from (select * from ledger.rejection where osm_id = of_id and osm_type = of_type offset 0) as rejection
    where fingerprint = of_fingerprint or (
        subject = of_subject
        and not exists (select from ledger.newest_decision(of_fingerprint) where id > rejection.decision_id)
    )
    order by is_lifted, decision_id desc limit 1;
end;

-- A rejection holds wherever it was made. An approval is the action's own, or was carried to it.
-- An applied action keeps the decision that it was written under, until it is undone.
create or replace view ledger.action_state as
select
    action.id as action_id,
    action.plan_id,
    action.kind,
    action.fingerprint,
    decision.id as decision_id,
    decision.decision,
    decision.decided_by,
    decision.decided_at,
    decision.action_hash as decided_hash,
    journal.event as outcome,
    journal.reason as outcome_reason,
    journal.recorded_at as outcome_at,
    coalesce(journal.noco_record_id, action.noco_record_id) as noco_record_id
from ledger.action
left join lateral (
    select event, reason, recorded_at, noco_record_id
    from ledger.write_journal where action_id = action.id order by id desc limit 1
) as journal on true
left join lateral (
    select id, decision from ledger.action_decision
    where action_id = action.id and (
        standing_approval_id is null or journal.event in ('intent', 'applied')
        or standing_approval_id in (select id from ledger.standing_approval_in_force)
    )
    order by id desc limit 1
) as own on true
left join lateral ledger.rejection_of(
    action.osm_type, action.osm_id, action.fingerprint,
    case
        when action.undoes_action_id is null
            then ledger.action_subject(action.kind, action.values_before, action.evidence_json)
    end
) as rejection on true
left join lateral (
    select * from ledger.action_decision
    where id = case
        when journal.event = 'applied' then own.id
        when not rejection.is_lifted then rejection.decision_id
        when rejection.decision_id is null and own.decision = 'approved' then own.id
    end
    limit 1
) as decision on true;
