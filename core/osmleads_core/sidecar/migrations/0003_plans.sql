-- What was planned, who approved it, and what became of each write.
-- depends: 0002_lead_ledger

create table ledger.plan (
    id bigserial primary key,
    region_id text not null,
    kind text not null check (kind in ('sync', 'cleanup', 'undo')),
    noco_table_id text not null,
    -- Also the `job_id` of the leads that it creates.
    run_id text not null unique,
    created_at timestamptz not null default now(),
    code_version text not null,
    rules_hash text not null,
    actions_hash text not null,
    report_hash text,
    source_snapshot_id text references ledger.source_snapshot (id),
    lead_snapshot_id bigint,
    mapped_leads bigint not null,
    summary_json jsonb not null default '{}'::jsonb,
    undoes_plan_id bigint references ledger.plan (id),
    superseded_by_plan_id bigint references ledger.plan (id),
    check ((kind = 'undo') = (undoes_plan_id is not null))
);
call ledger.keep_history('plan', array['superseded_by_plan_id'], 'old.superseded_by_plan_id is not null');

create table ledger.action (
    id bigserial primary key,
    -- Deferred, because a plan's row holds the hash of its actions and so comes last.
    plan_id bigint not null references ledger.plan (id) deferrable initially deferred,
    kind text not null check (kind in ('create', 'refresh', 'delete', 'restore')),
    noco_record_id bigint check ((noco_record_id is null) = (kind = 'create')),
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    -- Both are keyed by column name.
    values_before jsonb not null,
    values_after jsonb not null,
    reasons text[] not null,
    evidence_json jsonb not null,
    -- Equal for the same change in another plan, so that a decision carries over.
    fingerprint text not null,
    undoes_action_id bigint references ledger.action (id)
);
create index on ledger.action (plan_id, kind);
create index on ledger.action (noco_record_id) where noco_record_id is not null;
create index on ledger.action (osm_id);
create index on ledger.action (fingerprint);
call ledger.keep_history('action');

create function ledger.action_hash(action ledger.action) returns text
language sql immutable parallel safe
return encode(sha256(convert_to(jsonb_build_array(
    action.id, action.plan_id, action.kind, action.noco_record_id, action.osm_type, action.osm_id,
    action.values_before, action.values_after, action.reasons, action.evidence_json, action.fingerprint,
    action.undoes_action_id
)::text, 'UTF8')), 'hex');

create function ledger.actions_hash(of_plan bigint) returns text
language sql stable
return (
    select encode(sha256(coalesce(string_agg(decode(ledger.action_hash(action), 'hex'), '' order by id), '')), 'hex')
    from ledger.action
    where plan_id = of_plan
);

create table ledger.action_decision (
    id bigserial primary key,
    action_id bigint not null references ledger.action (id),
    decision text not null check (decision in ('approved', 'rejected')),
    decided_by ledger.person not null,
    decided_at timestamptz not null default now(),
    -- The action as the person saw it.
    action_hash text not null,
    carried_from_decision_id bigint references ledger.action_decision (id),
    note text
);
create index on ledger.action_decision (action_id, id);
create index on ledger.action_decision (action_id) where decision = 'rejected';
call ledger.keep_history('action_decision');

create table ledger.write_journal (
    id bigserial primary key,
    action_id bigint not null references ledger.action (id),
    -- An intent that no later row follows is open: the write may or may not have happened.
    event text not null check (event in ('intent', 'applied', 'skipped', 'failed')),
    noco_record_id bigint,
    reason text,
    -- For an intent the row as last checked; for `applied` the row as read back. Keyed by column name.
    record_json jsonb,
    detail_json jsonb not null default '{}'::jsonb,
    recorded_at timestamptz not null default clock_timestamp()
);
create index on ledger.write_journal (action_id, id);
create index on ledger.write_journal (noco_record_id) where noco_record_id is not null;
create unique index write_journal_applied_once on ledger.write_journal (action_id) where event = 'applied';
call ledger.keep_history('write_journal');

create view ledger.action_state as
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
    select * from ledger.action_decision where action_id = action.id order by id desc limit 1
) as decision on true
left join lateral (
    select event, reason, recorded_at, noco_record_id
    from ledger.write_journal where action_id = action.id order by id desc limit 1
) as journal on true;
