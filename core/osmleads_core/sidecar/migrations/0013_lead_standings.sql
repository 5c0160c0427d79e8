-- What the last plan found about each lead, for the `reports` schema. A region's build is replaced, and may be dropped.
-- depends: 0005_raw_leads

create table ledger.lead_standing (
    noco_record_id bigint primary key,
    -- The row's own position.
    lat double precision,
    lon double precision,
    -- Several regions may inspect a lead. The lowest claim speaks for it.
    claim smallint not null,
    region_id text not null,
    country text,
    limited_by text,
    gone_reason text,
    kept_because text
);
create index on ledger.lead_standing (region_id);
create index on ledger.lead_standing (noco_record_id) where gone_reason is not null;
