-- Tags are stored once, by their hash. Tables that held copies become views of narrow ones.
-- depends: 0014_unstamped_rows

-- Puts a view in a table's place. Its readers, and the views and functions built on it, move to the view.
create procedure ledger.replace_by_view(old regclass, query text) language plpgsql as $$
declare
    name text := (pg_identify_object('pg_class'::regclass, old, 0)).identity;
    later text[] := array(
        select format(
            'create or replace view %s %s as %s', ev_class::regclass,
            'with (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(ev_class)
        )
        from pg_depend
        join pg_rewrite on (classid, objid) = ('pg_rewrite'::regclass, pg_rewrite.oid)
        join pg_class on pg_class.oid = ev_class and relkind = 'v'
        where refobjid = old and ev_class <> old
        union
        select pg_get_functiondef(objid) from pg_depend where classid = 'pg_proc'::regclass and refobjid = old
        union
        select format('grant select on %s to %s', name, coalesce(nullif(grantee, 0)::regrole::text, 'public'))
        from pg_class, aclexplode(relacl)
        where oid = old and privilege_type = 'SELECT'
    );
    stuck text := (
        select string_agg(distinct ev_class::regclass::text, ', ')
        from pg_depend
        join pg_rewrite on (classid, objid) = ('pg_rewrite'::regclass, pg_rewrite.oid)
        join pg_class on pg_class.oid = ev_class
        where refobjid = old and (relkind <> 'v' or not pg_has_role(relowner, 'usage'))
    );
    command text;
begin
    if stuck is not null then
        raise exception '% becomes a view, and what is materialized or another role''s cannot follow it: %',
            name, stuck;
    end if;
    execute format('alter table %s rename to replaced', old);
    execute format('create view %s as %s', name, query);
    foreach command in array later loop
        begin
            execute command;
        -- Such as one that groups by the table's key alone.
        exception when syntax_error_or_access_rule_violation then
            raise exception '% becomes a view, and % cannot follow it (%)',
                name, substring(command from '(?:view|FUNCTION) ([^ (]+)'), sqlerrm;
        end;
    end loop;
    execute format('drop %s %s', (pg_identify_object('pg_class'::regclass, old, 0)).type, old);
end
$$;

-- The key is `md5(tags::text)::uuid`.
create table ledger.osm_tags (
    tags_hash uuid primary key,
    tags jsonb not null
);

-- One row for each stretch of snapshots in which an object kept its tags and position.
create table raw.osm_span (
    osm_id bigint not null,
    first_seen_at timestamptz not null,
    -- Null while the region's newest snapshot still holds it, so an unchanged object costs no write.
    last_seen_at timestamptz,
    osm_version bigint,
    lat double precision,
    lon double precision,
    tags_hash uuid not null,
    region_id text not null,
    osm_type ledger.osm_type not null,
    first_snapshot_id text not null,
    last_snapshot_id text
);
insert into ledger.osm_tags select md5(tags::text)::uuid, tags from raw.osm_object on conflict do nothing;
insert into raw.osm_span
select
    osm_id, first_seen_at, last_seen_at, osm_version, lat, lon, md5(tags::text)::uuid, region_id, osm_type,
    first_snapshot_id, last_snapshot_id
from raw.osm_object;
alter table raw.osm_span add primary key (osm_id, osm_type, region_id, first_seen_at);
create index on raw.osm_span (region_id);
create index on raw.osm_span (lat, lon);

-- Here and below, a left join on a key is skipped by a query that asks for none of its columns.
call ledger.replace_by_view('raw.osm_object', $$
    select
        region_id, osm_type, osm_id, first_seen_at, first_snapshot_id, last_seen_at, last_snapshot_id, osm_version,
        tags, lat, lon, tags_hash
    from raw.osm_span
    left join ledger.osm_tags using (tags_hash)
$$);

-- The newest recorded payload of each object.
create table ledger.stored_object (
    osm_id bigint not null,
    osm_version bigint,
    lat double precision,
    lon double precision,
    -- Across regions the newest payload wins.
    payload_seen_at timestamptz,
    tags_hash uuid not null,
    osm_type ledger.osm_type not null
);
insert into ledger.osm_tags
select tags_hash::uuid, source_payload_json -> 'tags' from ledger.osm_source_object on conflict do nothing;
insert into ledger.stored_object
select
    osm_id, current_version, (source_payload_json ->> 'lat')::float8, (source_payload_json ->> 'lon')::float8,
    payload_seen_at, tags_hash::uuid, osm_type
from ledger.osm_source_object;
alter table ledger.stored_object add primary key (osm_type, osm_id);

call ledger.replace_by_view('ledger.osm_source_object', $$
    select
        osm_type, osm_id, osm_version as current_version, payload as source_payload_json,
        md5(payload::text) as source_payload_hash, replace(tags_hash::text, '-', '') as tags_hash,
        md5(jsonb_build_array(lat, lon)::text) as geometry_hash, payload_seen_at
    from (
        select *, jsonb_build_object('tags', tags, 'lat', lat, 'lon', lon, 'version', osm_version) as payload
        from ledger.stored_object
        left join ledger.osm_tags using (tags_hash)
    ) as objects
$$);

-- How each field of a baseline was proven. Most baselines share theirs with thousands. The key is as for tags.
create table ledger.field_proofs (
    proofs_hash uuid primary key,
    proofs jsonb not null
);
call ledger.keep_history('field_proofs');

-- `true` stands for a `raw_tags_json` that is the very text of the payload's tags, as in every lead that we create.
create function ledger.packed_values(field_values jsonb, payload jsonb) returns jsonb
language sql immutable parallel safe
return case
    when field_values ->> 'raw_tags_json' = payload ->> 'tags' then field_values || '{"raw_tags_json": true}'
    else field_values
end;

create table ledger.stored_baseline (
    id bigint not null default nextval('ledger.noco_source_baseline_id_seq'),
    noco_record_id bigint not null,
    mapping_id bigint not null,
    previous_baseline_id bigint,
    valid_from timestamptz not null default now(),
    superseded_at timestamptz,
    tags_hash uuid,
    proofs_hash uuid,
    noco_table_id text not null,
    source_snapshot_id text,
    code_version text not null,
    rule_version text not null,
    payload_without_tags jsonb not null,
    evidence_without_proofs jsonb not null,
    packed_values jsonb
);
alter sequence ledger.noco_source_baseline_id_seq owned by ledger.stored_baseline.id;
insert into ledger.osm_tags
select md5((source_payload_json -> 'tags')::text)::uuid, source_payload_json -> 'tags'
from ledger.noco_source_baseline where source_payload_json ? 'tags'
on conflict do nothing;
insert into ledger.field_proofs
select md5((provenance_evidence_json -> 'proofs')::text)::uuid, provenance_evidence_json -> 'proofs'
from ledger.noco_source_baseline where provenance_evidence_json ? 'proofs'
on conflict do nothing;
insert into ledger.stored_baseline
select
    id, noco_record_id, mapping_id, previous_baseline_id, valid_from, superseded_at,
    md5((source_payload_json -> 'tags')::text)::uuid, md5((provenance_evidence_json -> 'proofs')::text)::uuid,
    noco_table_id, source_snapshot_id, code_version, rule_version,
    source_payload_json - 'tags', provenance_evidence_json - 'proofs',
    ledger.packed_values(source_owned_field_values, source_payload_json)
from ledger.noco_source_baseline;

call ledger.replace_by_view('ledger.noco_source_baseline', $$
    select
        id, noco_table_id, noco_record_id, mapping_id, source_snapshot_id, previous_baseline_id,
        payload as source_payload_json, md5(payload::text) as source_payload_hash,
        md5(field_values ->> 'raw_tags_json') as raw_tags_json_hash,
        ledger.field_hashes(field_values) as source_owned_field_hashes, field_values as source_owned_field_values,
        valid_from, superseded_at, code_version, rule_version,
        coalesce(jsonb_set(evidence_without_proofs, '{proofs}', proofs), evidence_without_proofs)
            as provenance_evidence_json
    from (
        select
            *, coalesce(jsonb_set(payload_without_tags, '{tags}', tags), payload_without_tags) as payload,
            case
                when packed_values -> 'raw_tags_json' = 'true'
                    then packed_values || jsonb_build_object('raw_tags_json', tags::text)
                else packed_values
            end as field_values
        from ledger.stored_baseline
        left join ledger.osm_tags using (tags_hash)
    ) as baselines
    left join ledger.field_proofs using (proofs_hash)
$$);
alter table ledger.stored_baseline
add primary key (id),
add foreign key (mapping_id) references ledger.stored_mapping (id),
add foreign key (source_snapshot_id) references ledger.source_snapshot (id),
add foreign key (previous_baseline_id) references ledger.stored_baseline (id);
create unique index noco_source_baseline_one_current_mapping on ledger.stored_baseline (mapping_id)
where superseded_at is null;
create index on ledger.stored_baseline (noco_record_id);
call ledger.keep_history('stored_baseline', array['superseded_at'], 'old.superseded_at is not null');

-- Supersedes the mapping's current baseline and adds the next, in the caller's transaction.
create or replace function ledger.append_baseline(
    mapping_id bigint, snapshot_id text, payload jsonb, field_values jsonb, evidence jsonb,
    code_version text, rule_version text
) returns bigint language plpgsql as $$
declare
    of_tags uuid := md5((payload -> 'tags')::text);
    of_proofs uuid := md5((evidence -> 'proofs')::text);
    previous_id bigint;
    next_id bigint;
begin
    update ledger.stored_baseline as baseline set superseded_at = now()
    where baseline.mapping_id = append_baseline.mapping_id and baseline.superseded_at is null
    returning baseline.id into previous_id;

    insert into ledger.osm_tags select of_tags, payload -> 'tags' where of_tags is not null on conflict do nothing;
    insert into ledger.field_proofs
    select of_proofs, evidence -> 'proofs' where of_proofs is not null on conflict do nothing;
    insert into ledger.stored_baseline (
        noco_table_id, noco_record_id, mapping_id, source_snapshot_id, previous_baseline_id, tags_hash, proofs_hash,
        payload_without_tags, evidence_without_proofs, packed_values, code_version, rule_version
    )
    select
        mapping.noco_table_id, mapping.noco_record_id, mapping.id, snapshot_id, previous_id, of_tags, of_proofs,
        payload - 'tags', evidence - 'proofs', ledger.packed_values(field_values, payload), code_version, rule_version
    from ledger.stored_mapping as mapping
    where mapping.id = append_baseline.mapping_id
    returning id into strict next_id;
    return next_id;
end
$$;

drop function ledger.store_mapping cascade;
alter view ledger.noco_lead_mapping alter id drop default, alter evidence_json drop default, alter active drop default;

-- What the leads that one plan left unmatched for one reason have in common.
create table ledger.unmatched_batch (
    id serial primary key,
    noco_table_id text not null,
    run_id text not null,
    created_at timestamptz not null default now(),
    result_status text not null,
    evidence_json jsonb not null,
    is_question boolean default false
);

-- The candidates of the kind `unmatched`, which nobody answers. They take their ids in turn with the others.
create table ledger.unmatched_lead (
    id bigint not null default nextval('ledger.adoption_candidate_id_seq'),
    noco_record_id bigint not null,
    compared_hash uuid,
    fingerprint uuid not null,
    batch_id integer not null
);

-- Those that each region's last plan still found: bit n stands for the id `first_id + n`.
-- Every region of a country lists nearly all of its unmatched leads.
create table ledger.listed_unmatched (
    first_id bigint not null check (first_id & 63 = 0),
    bits bigint not null,
    region_id text not null,
    primary key (first_id, region_id)
);

create table ledger.stored_candidate (like ledger.adoption_candidate including defaults including constraints);
alter sequence ledger.adoption_candidate_id_seq owned by ledger.stored_candidate.id;
create table ledger.listed_candidate (like ledger.open_candidate);

insert into ledger.stored_candidate
select * from ledger.adoption_candidate where kind <> 'unmatched' or review_outcome is not null;
insert into ledger.unmatched_batch (noco_table_id, run_id, created_at, result_status, evidence_json, is_question)
select distinct noco_table_id, run_id, created_at, result_status, evidence_json, is_question
from ledger.adoption_candidate where kind = 'unmatched';
insert into ledger.unmatched_lead
select candidate.id, noco_record_id, compared_hash::uuid, fingerprint::uuid, batch.id
from ledger.adoption_candidate as candidate
join ledger.unmatched_batch as batch using (noco_table_id, run_id, created_at, result_status, evidence_json)
where kind = 'unmatched' and review_outcome is null and candidate.is_question is not distinct from batch.is_question
order by candidate.id;
insert into ledger.listed_candidate
select listed.* from ledger.open_candidate as listed join ledger.stored_candidate on id = candidate_id;
insert into ledger.listed_unmatched
select id & -64, bit_or(1::bigint << (id & 63)::integer), region_id
from ledger.open_candidate join ledger.unmatched_lead on id = candidate_id
group by 1, 3;

call ledger.replace_by_view('ledger.open_candidate', $$
    select region_id, candidate_id from ledger.listed_candidate
    union all
    select region_id, id
    from ledger.listed_unmatched
    join ledger.unmatched_lead on first_id = id & -64 and (bits >> (id & 63)::integer) & 1 <> 0
$$);

alter table ledger.reopened_candidate drop constraint reopened_candidate_candidate_id_fkey;
alter table ledger.duplicate_link drop constraint duplicate_link_candidate_id_fkey;
alter table ledger.settled_rival
drop constraint settled_rival_winner_id_fkey, drop constraint settled_rival_candidate_id_fkey;

-- Subqueries, since PostgreSQL cannot look a joined id up in a part of a union that is itself a join.
call ledger.replace_by_view('ledger.adoption_candidate', $$
    select * from ledger.stored_candidate
    union all
    select
        id, (select noco_table_id from ledger.unmatched_batch where id = batch_id), noco_record_id,
        null::ledger.osm_type, null, (select result_status from ledger.unmatched_batch where id = batch_id), null, null,
        (select evidence_json from ledger.unmatched_batch where id = batch_id), '{}', null, null, null,
        (select run_id from ledger.unmatched_batch where id = batch_id),
        (select created_at from ledger.unmatched_batch where id = batch_id), 'unmatched', 9::smallint, false, false,
        replace(compared_hash::text, '-', ''), replace(fingerprint::text, '-', ''), null,
        (select is_question from ledger.unmatched_batch where id = batch_id)
    from ledger.unmatched_lead
$$);

alter table ledger.stored_candidate add primary key (id);
create unique index adoption_candidate_one_undecided on ledger.stored_candidate (fingerprint)
where review_outcome is null;
create index on ledger.stored_candidate (noco_record_id);
create index on ledger.stored_candidate (candidate_osm_id);
create index on ledger.stored_candidate (reviewed_at) where reviewed_at is not null;
call ledger.keep_history(
    'stored_candidate',
    array['review_outcome', 'reviewed_by', 'reviewed_at', 'review_note', 'is_question'],
    'old.review_outcome is not null'
);
alter table ledger.listed_candidate
add primary key (candidate_id, region_id), add foreign key (candidate_id) references ledger.stored_candidate;
alter table ledger.reopened_candidate add foreign key (candidate_id) references ledger.stored_candidate;
alter table ledger.duplicate_link add foreign key (candidate_id) references ledger.stored_candidate;
alter table ledger.settled_rival
add foreign key (winner_id) references ledger.stored_candidate,
add foreign key (candidate_id) references ledger.stored_candidate;
alter table ledger.unmatched_lead add primary key (id);
create index on ledger.unmatched_lead (noco_record_id);
call ledger.keep_history('unmatched_lead');
call ledger.keep_history('unmatched_batch');

-- Every column that refers to `ledger.osm_tags`. A foreign key would lock, and so rewrite, each row that it checks.
create view ledger.tags_in_use as
select tags_hash from raw.osm_span
union all
select tags_hash from ledger.stored_object
union all
select tags_hash from ledger.stored_baseline;

create function ledger.keep_used_tags() returns trigger language plpgsql as $$
begin
    if exists (select tags_hash from removed intersect select tags_hash from ledger.tags_in_use) then
        raise exception 'ledger.osm_tags is history: tags that are in use cannot be deleted'
            using errcode = 'integrity_constraint_violation';
    end if;
    return null;
end
$$;
call ledger.keep_history('osm_tags');
drop trigger keep_rows on ledger.osm_tags;
create trigger keep_rows after delete on ledger.osm_tags
referencing old table as removed for each statement execute function ledger.keep_used_tags();

analyze ledger.osm_tags (tags_hash), raw.osm_span, ledger.stored_object, ledger.stored_baseline, ledger.field_proofs,
ledger.stored_candidate, ledger.listed_candidate, ledger.unmatched_lead, ledger.listed_unmatched;
