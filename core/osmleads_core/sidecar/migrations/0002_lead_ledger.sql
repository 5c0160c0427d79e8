-- Which lead belongs to which object, what the source owns in it, and who else changed it.
-- depends: 0001_source_ledger

create table ledger.business_identity (
    id bigserial primary key,
    normalized_name text,
    normalized_domain text,
    normalized_phone text,
    normalized_address text,
    country text,
    city text,
    geohash text,
    identity_hash text not null unique
);
call ledger.keep_history('business_identity');

create table ledger.noco_lead_mapping (
    id bigserial primary key,
    noco_table_id text not null,
    noco_record_id bigint not null,
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    adoption_outcome text not null check (adoption_outcome in ('exact', 'high_confidence', 'remapped')),
    adoption_rule text not null,
    confidence numeric,
    evidence_json jsonb not null default '{}'::jsonb,
    active boolean not null default true,
    first_mapped_at timestamptz not null,
    last_confirmed_at timestamptz not null,
    -- Deferred, because the old mapping must end before its successor can begin.
    superseded_by_mapping_id bigint references ledger.noco_lead_mapping (id) deferrable initially deferred,
    ended_at timestamptz,
    ended_reason text check (ended_reason in ('remapped', 'detached', 'deleted', 'lead_removed')),
    ended_by text
-- Each month confirms every row again. With room beside it, its next version needs no index entries.
) with (fillfactor = 45);
create unique index noco_lead_mapping_one_active_noco_row on ledger.noco_lead_mapping (noco_table_id, noco_record_id)
where active = true;
create unique index noco_lead_mapping_one_active_source_object on ledger.noco_lead_mapping (osm_type, osm_id)
where active = true;
create index on ledger.noco_lead_mapping (noco_record_id);
call ledger.keep_history(
    'noco_lead_mapping',
    array['active', 'last_confirmed_at', 'superseded_by_mapping_id', 'ended_at', 'ended_reason', 'ended_by'],
    'not old.active'
);

create table ledger.adoption_candidate (
    id bigserial primary key,
    noco_table_id text not null,
    noco_record_id bigint,
    candidate_osm_type ledger.osm_type,
    candidate_osm_id bigint,
    result_status text not null check (
        result_status in ('ambiguous', 'unmatched', 'rejected', 'collision', 'needs_review', 'accepted')
    ),
    proposed_outcome text check (proposed_outcome in ('exact', 'high_confidence', 'remapped')),
    confidence numeric,
    evidence_json jsonb not null default '{}'::jsonb,
    collision_details_json jsonb not null default '{}'::jsonb,
    review_outcome text check (review_outcome in ('accepted', 'rejected')),
    reviewed_by text,
    reviewed_at timestamptz,
    run_id text not null,
    created_at timestamptz not null,
    kind text not null default 'match' check (
        kind in ('match', 'collision', 'remap', 'duplicate', 'reused_id', 'tombstone', 'removed_lead', 'unmatched')
    ),
    match_rank smallint,
    is_suggested boolean not null default false,
    -- While it is open, its mapped lead is neither refreshed nor deleted.
    holds_lead boolean not null default false,
    -- A person's decision stands while the compared values keep this hash.
    compared_hash text,
    -- A candidate with a known fingerprint is not stored again.
    fingerprint text,
    review_note text
);
create unique index adoption_candidate_one_undecided on ledger.adoption_candidate (fingerprint)
where review_outcome is null;
create index on ledger.adoption_candidate (noco_record_id);
create index on ledger.adoption_candidate (candidate_osm_id) where candidate_osm_id is not null;
call ledger.keep_history(
    'adoption_candidate',
    array['review_outcome', 'reviewed_by', 'reviewed_at', 'review_note'],
    'old.review_outcome is not null'
);

-- The candidates that each region's last plan still proposed. One that is in no region's list has lapsed.
create table ledger.open_candidate (
    region_id text not null,
    candidate_id bigint not null references ledger.adoption_candidate (id),
    primary key (candidate_id, region_id)
);

create table ledger.noco_source_baseline (
    id bigserial primary key,
    noco_table_id text not null,
    noco_record_id bigint not null,
    mapping_id bigint not null references ledger.noco_lead_mapping (id),
    source_snapshot_id text references ledger.source_snapshot (id),
    previous_baseline_id bigint references ledger.noco_source_baseline (id),
    source_payload_json jsonb not null,
    source_payload_hash text not null,
    raw_tags_json_hash text,
    source_owned_field_hashes jsonb not null,
    source_owned_field_values jsonb,
    valid_from timestamptz not null,
    superseded_at timestamptz,
    code_version text not null,
    rule_version text not null,
    provenance_evidence_json jsonb not null
);
create unique index noco_source_baseline_one_current_mapping on ledger.noco_source_baseline (mapping_id)
where superseded_at is null;
create index on ledger.noco_source_baseline (noco_record_id);
call ledger.keep_history('noco_source_baseline', array['superseded_at'], 'old.superseded_at is not null');

create function ledger.field_hashes(field_values jsonb) returns jsonb
language sql immutable parallel safe
return (
    select coalesce(jsonb_object_agg(key, left(md5(coalesce(value, '')), 16)), '{}')
    from jsonb_each_text(field_values)
);

-- Supersedes the mapping's current baseline and adds the next, in the caller's transaction.
create function ledger.append_baseline(
    mapping_id bigint, snapshot_id text, payload jsonb, field_values jsonb, evidence jsonb,
    code_version text, rule_version text
) returns bigint language plpgsql as $$
declare
    previous_id bigint;
    next_id bigint;
begin
    update ledger.noco_source_baseline as baseline set superseded_at = now()
    where baseline.mapping_id = append_baseline.mapping_id and baseline.superseded_at is null
    returning baseline.id into previous_id;

    insert into ledger.noco_source_baseline (
        noco_table_id, noco_record_id, mapping_id, source_snapshot_id, previous_baseline_id, source_payload_json,
        source_payload_hash, raw_tags_json_hash, source_owned_field_hashes, source_owned_field_values, valid_from,
        code_version, rule_version, provenance_evidence_json
    )
    select
        mapping.noco_table_id, mapping.noco_record_id, mapping.id, snapshot_id, previous_id, payload,
        md5(payload::text), md5(field_values ->> 'raw_tags_json'), ledger.field_hashes(field_values), field_values,
        now(), append_baseline.code_version, append_baseline.rule_version, evidence
    from ledger.noco_lead_mapping as mapping
    where mapping.id = append_baseline.mapping_id
    returning id into strict next_id;
    return next_id;
end
$$;

-- Changes that our journal does not explain. Kept, because every later write overwrites `updated_by`.
create table ledger.lead_change (
    id bigserial primary key,
    noco_table_id text not null,
    noco_record_id bigint not null,
    origin text not null check (origin in ('snapshot', 'audit', 'removed')),
    -- Column names, without NocoDB's stamps. Null where the fields are not known.
    changed_fields text[],
    old_values jsonb not null default '{}'::jsonb,
    new_values jsonb not null default '{}'::jsonb,
    -- A NocoDB user id. Null where the change left no stamp, as a script's SQL does.
    changed_by text,
    changed_at timestamp,
    -- The stamp that the row bore before.
    previous_by text,
    previous_at timestamp,
    audit_id text,
    recorded_at timestamptz not null default now()
);
create index on ledger.lead_change (noco_record_id);
create unique index on ledger.lead_change (audit_id, noco_record_id) where audit_id is not null;
call ledger.keep_history('lead_change');

create table ledger.osm_lead_tombstone (
    id bigserial primary key,
    noco_table_id text not null,
    previous_noco_record_id bigint not null,
    deleted_at timestamptz not null,
    deleted_by_service_run_id text not null,
    deletion_reason text not null,
    prior_osm_identities jsonb not null,
    normalized_business_identity jsonb not null,
    last_known_name text,
    last_known_domain text,
    last_known_phone text,
    last_known_address text,
    last_known_lat double precision,
    last_known_lon double precision,
    last_known_country text,
    source_payload_hash text not null,
    safety_evidence_json jsonb not null,
    superseded_at timestamptz,
    superseded_reason text,
    superseded_by text,
    check ((superseded_at is null) = (superseded_reason is null))
);
create index on ledger.osm_lead_tombstone (previous_noco_record_id);
call ledger.keep_history(
    'osm_lead_tombstone',
    array['superseded_at', 'superseded_reason', 'superseded_by'],
    'old.superseded_at is not null'
);
