-- The area to which a region's new leads are limited.
-- depends: 0023_surroundings

-- What an extract held of the relation that its region's `area` names: a polygon in WKB, or why it gives none.
create table raw.relation_outline (
    snapshot_id text not null,
    relation_id bigint not null,
    outline bytea,
    fault text,
    primary key (snapshot_id, relation_id),
    check (num_nulls(outline, fault) = 1)
);

-- The sides of each region's area, as its last plan read it. No two cross. A region without an area has none.
-- Each begins at its southern end, so that neighbouring areas give a shared side the very same numbers.
create table raw.area_edge (
    region_id text not null,
    south_lon double precision not null,
    south_lat double precision not null,
    north_lon double precision not null,
    north_lat double precision not null,
    check (south_lat <= north_lat)
);
