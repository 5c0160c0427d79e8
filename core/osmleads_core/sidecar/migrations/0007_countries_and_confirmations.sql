-- Where positions lie, and a person's word that an object is gone.
-- depends: 0005_raw_leads

-- By position and not by object, so that a country found later changes no object's history.
create table raw.osm_position (
    lat double precision not null,
    lon double precision not null,
    -- ISO codes, the innermost first. Empty beyond a border whose other side the extract does not name.
    countries text[] not null,
    primary key (lat, lon)
);

-- The row with the highest id stands.
create table ledger.absence_confirmation (
    id bigserial primary key,
    region_id text not null,
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    decision text not null check (decision in ('confirmed', 'withdrawn')),
    -- The last sighting that the person knew of. A later one ends the confirmation.
    last_seen_at timestamptz check (last_seen_at is not null or decision = 'withdrawn'),
    decided_by ledger.person not null,
    reason text,
    decided_at timestamptz not null default now()
);
create index on ledger.absence_confirmation (osm_id);
call ledger.keep_history('absence_confirmation');
