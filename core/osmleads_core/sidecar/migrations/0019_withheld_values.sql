-- What OSM says of a field that is not the source's, as the last plan of the lead's region found it.
-- depends: 0018_held_actions

create table ledger.withheld_value (
    noco_record_id bigint not null,
    field text not null,
    region_id text not null,
    lead_value text not null,
    osm_value text not null,
    reason text not null,
    explanation text not null,
    primary key (noco_record_id, field)
);
create index on ledger.withheld_value (region_id);
