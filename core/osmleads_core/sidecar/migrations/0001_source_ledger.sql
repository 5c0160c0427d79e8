-- What OpenStreetMap was seen to hold, and what people decided about it.
create schema ledger;

create function ledger.refuse_change() returns trigger language plpgsql as $$
begin
    raise exception 'ledger.% is history: this % is not allowed', tg_table_name, lower(tg_op)
        using errcode = 'integrity_constraint_violation';
end
$$;

-- Rows can be added. `free` columns may change until `closed_when` holds for the old row; nothing else may.
create procedure ledger.keep_history(
    table_name text, free text[] default '{}', closed_when text default 'true'
) language plpgsql as $$
declare
    relation regclass := format('ledger.%I', table_name)::regclass;
    fixed_columns text := (
        select string_agg(quote_ident(attname), ', ')
        from pg_attribute
        where attrelid = relation and attnum > 0 and not attisdropped and attname <> all(free)
    );
    refuse text := 'execute function ledger.refuse_change()';
begin
    execute format('create or replace trigger keep_rows before delete on %s for each row %s', relation, refuse);
    execute format('create or replace trigger keep_table before truncate on %s %s', relation, refuse);
    execute format(
        'create or replace trigger keep_values before update of %s on %s for each row %s',
        fixed_columns, relation, refuse
    );
    execute format(
        'create or replace trigger keep_closed_rows before update on %s for each row when (%s) %s',
        relation, closed_when, refuse
    );
end
$$;

create domain ledger.osm_type as text check (value in ('node', 'way', 'relation'));
create domain ledger.person as text check (btrim(value) <> '');

create table ledger.source_snapshot (
    id text primary key,
    region_id text not null,
    source_url text not null,
    downloaded_at timestamptz not null,
    validated_at timestamptz,
    parser_completed_at timestamptz,
    reconciliation_completed_at timestamptz,
    completeness_status text not null check (completeness_status in ('complete', 'partial', 'failed', 'unknown')),
    extract_metadata_json jsonb not null,
    -- The time of the data, never of the clock.
    data_time timestamptz,
    file_sha256 text,
    -- Only a complete snapshot that was its region's newest when it was taken in can show an absence.
    is_in_sequence boolean not null default false check (not is_in_sequence or completeness_status = 'complete'),
    -- It looked for every id of raw.osm_watch up to this number, and kept objects with these tag keys.
    watch_seq bigint not null default 0,
    kept_keys text[] not null default '{}',
    failure_reason text,
    accepted_by ledger.person,
    accepted_at timestamptz,
    accepted_reason text
);
create unique index source_snapshot_one_per_time on ledger.source_snapshot (region_id, data_time)
where is_in_sequence;
call ledger.keep_history(
    'source_snapshot',
    array[
        'validated_at', 'parser_completed_at', 'reconciliation_completed_at', 'completeness_status',
        'extract_metadata_json', 'data_time', 'file_sha256', 'is_in_sequence', 'watch_seq', 'kept_keys',
        'failure_reason', 'accepted_by', 'accepted_at', 'accepted_reason'
    ],
    'old.completeness_status in (''complete'', ''failed'')
        and (old.completeness_status, old.data_time, old.file_sha256, old.is_in_sequence, old.accepted_by)
        is distinct from
        (new.completeness_status, new.data_time, new.file_sha256, new.is_in_sequence, new.accepted_by)'
);

-- Points are (longitude, latitude). A later set for the same snapshot replaces an earlier one.
create table ledger.snapshot_boundary (
    snapshot_id text not null references ledger.source_snapshot (id),
    revision integer not null default 1,
    ring_number integer not null,
    origin text not null check (origin in ('polygon', 'header_box')),
    is_hole boolean not null default false,
    ring polygon not null,
    primary key (snapshot_id, revision, ring_number)
);
call ledger.keep_history('snapshot_boundary');

create table ledger.osm_source_object (
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    current_version bigint,
    source_payload_json jsonb not null default '{}'::jsonb,
    source_payload_hash text,
    tags_hash text,
    geometry_hash text,
    -- Across regions the newest payload wins.
    payload_seen_at timestamptz,
    primary key (osm_type, osm_id)
);

create table ledger.osm_source_presence (
    region_id text not null,
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    source_presence_state text not null check (
        source_presence_state in ('present', 'missing', 'stale_confirmed', 'remap_candidate', 'deleted_in_osm')
    ),
    first_seen_at timestamptz,
    last_seen_at timestamptz,
    first_missing_at timestamptz,
    consecutive_missing_snapshots integer not null default 0,
    last_seen_snapshot_id text references ledger.source_snapshot (id),
    first_missing_snapshot_id text references ledger.source_snapshot (id),
    latest_snapshot_id text references ledger.source_snapshot (id),
    extract_metadata_json jsonb not null default '{}'::jsonb,
    completeness_status text not null,
    primary key (region_id, osm_type, osm_id)
-- Each month writes every row again. With room beside it, its next version needs no index entries.
) with (fillfactor = 45);
create index on ledger.osm_source_presence (osm_id);

create table ledger.osm_profile_eligibility (
    region_id text not null,
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    profile_id text not null,
    profile_version text not null,
    eligibility_state text not null check (
        eligibility_state in ('active', 'out_of_scope', 'excluded', 'pending_review')
    ),
    evaluated_at timestamptz not null,
    rule_evidence_json jsonb not null default '{}'::jsonb,
    primary key (region_id, osm_type, osm_id, profile_id, profile_version)
);

-- From planet change files only.
create table ledger.osm_deletion (
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    deleted_at timestamptz not null,
    osm_version bigint,
    source_url text not null,
    file_sha256 text not null,
    recorded_at timestamptz not null default now(),
    primary key (osm_type, osm_id, deleted_at)
);
call ledger.keep_history('osm_deletion');

-- In the decision tables the row with the highest id stands.
create table ledger.region_decision (
    id bigserial primary key,
    region_id text not null,
    decision text not null check (decision in ('retired', 'reinstated')),
    decided_by ledger.person not null,
    reason text,
    decided_at timestamptz not null default now()
);
call ledger.keep_history('region_decision');

create table ledger.canonical_region (
    id bigserial primary key,
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    -- Null takes an assignment back.
    region_id text,
    decided_by ledger.person not null,
    reason text,
    decided_at timestamptz not null default now()
);
call ledger.keep_history('canonical_region');

create table ledger.profile_version (
    profile_id text not null,
    profile_version text not null,
    rules_hash text not null,
    rules_json jsonb not null,
    recorded_at timestamptz not null default now(),
    approved_by ledger.person,
    approved_at timestamptz,
    primary key (profile_id, profile_version)
);
call ledger.keep_history('profile_version', array['approved_by', 'approved_at'], 'old.approved_at is not null');

create table ledger.eligibility_decision (
    id bigserial primary key,
    profile_id text not null,
    profile_version text not null,
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    -- The decision stands while the tags that the profile reads keep this hash.
    compared_hash text not null,
    decision text not null check (decision in ('active', 'excluded')),
    decided_by ledger.person not null,
    reason text,
    decided_at timestamptz not null default now()
);
create index on ledger.eligibility_decision (osm_id);
call ledger.keep_history('eligibility_decision');
