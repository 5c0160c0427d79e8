-- Who sent each field of a lead, users that scripts and people share, and more answers to candidates.
-- depends: 0005_raw_leads

alter table raw.setting add column shared_users text[] not null default '{}';

-- The keys of `nc_row_meta` are these ids. A column without a name is virtual, as a link is.
create table raw.noco_column (
    column_id text primary key,
    column_name text
);

-- A user who is named twice takes the role that protects more.
create function raw.user_role(user_id text, email text) returns text
language sql stable parallel safe
return (
    select
        case
            when user_id is null then 'unknown'
            when names && setting.workflow_users then 'workflow'
            when names && setting.shared_users then 'shared'
            when names && setting.scraper_users then 'scraper'
            else 'person'
        end
    from (select array[lower(user_id collate "C"), lower(email collate "C")] as names) as asked
    left join raw.setting on true
);

alter table ledger.noco_lead_mapping
drop constraint noco_lead_mapping_ended_reason_check,
add check (ended_reason in ('remapped', 'detached', 'replaced', 'deleted', 'lead_removed'));

-- The mapping whose baseline says what the source owns in a lead. A lead whose object has a new tenant keeps
-- its last one for that purpose, so that it can be marked closed.
create view ledger.mapping_in_force as
select *
from ledger.noco_lead_mapping as mapping
where mapping.active or mapping.ended_reason = 'replaced' and not exists (
    select from ledger.noco_lead_mapping as later
    where later.noco_record_id = mapping.noco_record_id and later.id > mapping.id
);

-- Whether its answer can change an action, as of the last plan that proposed it. Null before such a plan.
alter table ledger.adoption_candidate add column is_question boolean;
call ledger.keep_history(
    'adoption_candidate',
    array['review_outcome', 'reviewed_by', 'reviewed_at', 'review_note', 'is_question'],
    'old.review_outcome is not null'
);

-- Answers that a person took back. The next plan raises the candidate anew.
create table ledger.reopened_candidate (
    candidate_id bigint primary key references ledger.adoption_candidate (id),
    reopened_by ledger.person not null,
    reopened_at timestamptz not null default now(),
    note text
);
call ledger.keep_history('reopened_candidate');
