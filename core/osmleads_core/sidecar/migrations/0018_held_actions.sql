-- What the last plan of each region drafted and held back, for `explain`. The region's build does not outlast the plan.
-- depends: 0015_payloads_once

create table ledger.held_action (
    osm_id bigint not null,
    noco_record_id bigint,
    osm_type ledger.osm_type not null,
    region_id text not null,
    kind text not null,
    holds text[]
);
create index on ledger.held_action (osm_id);
create index on ledger.held_action (noco_record_id) where noco_record_id is not null;
create index on ledger.held_action (region_id);
