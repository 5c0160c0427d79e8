-- What the loader saw in extracts, and the settings as the models read them.
-- depends: 0003_plans
create schema raw;

-- One row.
create table raw.setting (
    only_row boolean primary key default true check (only_row),
    noco_table_id text not null,
    min_missing_snapshots integer not null check (min_missing_snapshots >= 2),
    min_missing_days integer not null check (min_missing_days >= 60),
    hold_score numeric not null,
    -- Null while the settings say nothing about downstream tables.
    downstream_tables text[],
    -- NocoDB user ids or lower-case email addresses.
    scraper_users text[] not null,
    workflow_users text[] not null
);

create table raw.region_setting (
    region_id text primary key,
    countries text[] not null,
    profiles text[] not null
);

-- Every id that a load must look for whatever its tags: all that were ever kept, and all that leads name.
create sequence raw.osm_watch_seq;
create table raw.osm_watch (
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    since_seq bigint not null,
    primary key (osm_id, osm_type)
);

-- One row for each stretch of snapshots in which an object kept its tags and position.
create table raw.osm_object (
    region_id text not null,
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    first_seen_at timestamptz not null,
    first_snapshot_id text not null,
    -- Null while the region's newest snapshot still holds it, so an unchanged object costs no write.
    last_seen_at timestamptz,
    last_snapshot_id text,
    osm_version bigint,
    tags jsonb not null,
    lat double precision,
    lon double precision,
    primary key (osm_id, osm_type, region_id, first_seen_at)
);
create index on raw.osm_object (region_id);

-- A partial snapshot's objects, until a person accepts it or a newer snapshot replaces it.
create table raw.osm_staged (
    snapshot_id text not null,
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    osm_version bigint,
    tags jsonb not null,
    lat double precision,
    lon double precision
);

-- An absent object seen later in a partial or out-of-order file. It changes no count, but holds a deletion.
create table raw.osm_late_sighting (
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    snapshot_id text not null,
    seen_at timestamptz not null,
    primary key (osm_id, osm_type, snapshot_id)
);
