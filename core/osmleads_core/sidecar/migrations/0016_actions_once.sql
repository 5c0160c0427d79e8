-- An action's content is stored once, and each plan links to it. Its pattern is a column that the rules fill.
-- depends: 0015_payloads_once

-- What an action says in whichever plan. Its JSON lacks what the other columns and its context hold.
create table ledger.action_content (
    id serial primary key,
    noco_record_id bigint check ((noco_record_id is null) = (kind = 'create')),
    osm_id bigint not null,
    undoes_action_id bigint,
    -- The tags of the evidence's payload, and whether `raw_tags_json` is set to their text.
    tags_hash uuid,
    writes_tags boolean not null,
    kind text not null check (kind in ('create', 'refresh', 'delete', 'restore')),
    osm_type ledger.osm_type not null,
    -- Equal for the same change, so that a decision carries over. The evidence may differ, and is then stored anew.
    fingerprint text not null,
    pattern text,
    -- The evidence's lead, without its nulls.
    record jsonb,
    -- Null where they are that lead, as in a delete.
    values_before jsonb,
    values_after jsonb not null,
    evidence_json jsonb not null
);

-- What changes from plan to plan, and is the same for many actions of one: its run, the snapshot, how long gone.
create table ledger.action_context (
    plan_id bigint not null,
    number integer not null,
    reasons text[] not null,
    values_after jsonb not null,
    evidence_json jsonb not null,
    primary key (plan_id, number)
);

-- Contents and contexts cannot be deleted, and a foreign key would lock, and so rewrite, each row that it checks.
create table ledger.plan_action (
    id bigint not null default nextval('ledger.action_id_seq'),
    plan_id bigint not null,
    content_id integer not null,
    context_number integer not null
);
alter sequence ledger.action_id_seq owned by ledger.plan_action.id;

-- A lead with nothing in it. Actions' hashes depend on it, so it stays as it is whatever becomes of `raw.lead`.
do $$
begin
    execute format(
        'create function ledger.blank_lead() returns jsonb language sql immutable parallel safe return %L::jsonb',
        raw.lead_record(jsonb_populate_record(null::raw.lead, '{}'))
    );
end
$$;

-- Takes an action apart without loss, whichever fields are shared. The view `ledger.action` puts it together.
create function ledger.split_action(
    before jsonb, after jsonb, evidence jsonb, shared_fields text[],
    out tags jsonb, out tags_hash uuid, out writes_tags boolean, out record jsonb,
    out own_before jsonb, out own_after jsonb, out own_evidence jsonb, out shared_after jsonb, out shared_evidence jsonb
) language plpgsql immutable parallel safe as $$
declare
    shared_keys constant text[] := '{snapshot_id, presence, safety}';
    tags_text text;
    whole_record jsonb;
    name text;
begin
    own_evidence := evidence - shared_keys;
    own_after := after - shared_fields;
    shared_evidence := '{}';
    shared_after := after - array(select jsonb_object_keys(own_after));
    foreach name in array shared_keys loop
        shared_evidence := coalesce(jsonb_set(shared_evidence, array[name], evidence -> name), shared_evidence);
    end loop;

    tags := own_evidence #> '{payload,tags}';
    tags_text := tags;
    tags_hash := md5(tags_text);
    writes_tags := coalesce(own_after -> 'raw_tags_json' = to_jsonb(tags_text), false);
    if tags is not null then
        own_evidence := own_evidence #- '{payload,tags}';
    end if;
    if writes_tags then
        own_after := own_after - 'raw_tags_json';
    end if;

    own_before := before;
    whole_record := own_evidence -> 'record';
    if ledger.blank_lead() || jsonb_strip_nulls(whole_record) = whole_record then
        record := jsonb_strip_nulls(whole_record);
        own_evidence := own_evidence - 'record';
        own_before := nullif(before, whole_record);
    end if;
end
$$;

create temporary table parts as
select
    id, plan_id, noco_record_id, osm_id, undoes_action_id, kind, osm_type, fingerprint, pattern, reasons, split.*,
    md5(row(
        noco_record_id, osm_id, undoes_action_id, tags_hash, writes_tags, kind, osm_type, fingerprint, pattern,
        record, own_before, own_after, own_evidence
    )::text)::uuid as content_hash,
    md5(row(reasons, shared_after, shared_evidence)::text)::uuid as context_hash
from ledger.action, ledger.split_action(
    values_before, values_after, evidence_json,
    '{job_id, job_status, lead_created_at, scraped_at, lead_updated_at, source_bbox_json, source, country, country_name,
    country_code, query_name, query_display_name, selector_id, industry_slug}'
) as split;

insert into ledger.plan_action
select
    id, plan_id, min(id) over (partition by content_hash),
    dense_rank() over (partition by plan_id order by context_hash)
from parts
order by id;
analyze parts (id, plan_id, context_hash), ledger.plan_action;
insert into ledger.osm_tags select tags_hash, tags from parts where tags is not null on conflict do nothing;
insert into ledger.action_content
select
    id, noco_record_id, osm_id, undoes_action_id, tags_hash, writes_tags, kind, osm_type, fingerprint, pattern,
    record, own_before, own_after, own_evidence
from parts
where id in (select content_id from ledger.plan_action);
do $$ begin perform setval('ledger.action_content_id_seq', max(id)) from ledger.action_content; end $$;
insert into ledger.action_context
select plan_id, context_number, reasons, shared_after, shared_evidence
from parts
join (select min(id) as id, context_number from ledger.plan_action group by plan_id, context_number) as firsts using (id);
drop table parts;

alter table ledger.plan_action
add primary key (id),
-- Deferred, because a plan's row holds the hash of its actions and so comes last.
add foreign key (plan_id) references ledger.plan deferrable initially deferred;
create index on ledger.plan_action (plan_id);
create index on ledger.plan_action (content_id);
alter table ledger.action_content add foreign key (undoes_action_id) references ledger.plan_action;
create index on ledger.action_content (noco_record_id) where noco_record_id is not null;
create index on ledger.action_content (osm_id);
create index on ledger.action_content (fingerprint);
call ledger.keep_history('plan_action');
call ledger.keep_history('action_content');
call ledger.keep_history('action_context');
alter table ledger.action_decision
drop constraint action_decision_action_id_fkey, add foreign key (action_id) references ledger.plan_action;
alter table ledger.write_journal
drop constraint write_journal_action_id_fkey, add foreign key (action_id) references ledger.plan_action;

-- They take the table's row type, which goes with it.
drop function ledger.actions_hash, ledger.action_hash;

-- A query pays for a subquery only if it asks for its column. Joins would count, here and in `action_state`, towards
-- the eight relations that PostgreSQL reorders. Beyond those it works out every action's state to find a few.
call ledger.replace_by_view('ledger.action', $$
    select
        link.id, link.plan_id, kind, noco_record_id, osm_type, osm_id,
        coalesce(values_before, ledger.blank_lead() || record) as values_before,
        (
            select case when not writes_tags then values_after else values_after || (
                select jsonb_build_object('raw_tags_json', tags::text) from ledger.osm_tags
                where tags_hash = content.tags_hash
            ) end
            from ledger.action_context where plan_id = link.plan_id and number = context_number
        ) || values_after as values_after,
        (select reasons from ledger.action_context where plan_id = link.plan_id and number = context_number) as reasons,
        jsonb_set_lax(
            (select evidence_json from ledger.action_context where plan_id = link.plan_id and number = context_number)
            || case when tags_hash is null then evidence_json else jsonb_set(
                evidence_json, '{payload,tags}', (select tags from ledger.osm_tags where tags_hash = content.tags_hash)
            ) end,
            '{record}', ledger.blank_lead() || record, true, 'return_target'
        ) as evidence_json,
        fingerprint, undoes_action_id, pattern
    from ledger.plan_action as link
    left join ledger.action_content as content on content.id = link.content_id
$$);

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

do $$
begin
    execute 'create or replace view ledger.tags_in_use as select tags_hash from ledger.action_content union all '
    || pg_get_viewdef('ledger.tags_in_use');
end
$$;

-- As of the last plan that proposed it.
alter table ledger.stored_candidate add column pattern text generated always as (
    ledger.candidate_pattern(kind, proposed_outcome, confidence, match_rank, is_suggested)
) stored;
alter table ledger.stored_candidate alter column pattern drop expression;

analyze ledger.plan_action, ledger.action_context, ledger.stored_candidate (pattern),
ledger.action_content (id, noco_record_id, osm_id, undoes_action_id, kind, osm_type, fingerprint, pattern);
