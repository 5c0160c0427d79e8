-- Rows that are the business of another lead. A link is no mapping, and nothing is merged or deleted for it.
-- depends: 0006_shared_users

create table ledger.duplicate_link (
    id bigserial primary key,
    noco_table_id text not null,
    noco_record_id bigint not null,
    duplicate_of bigint not null check (duplicate_of <> noco_record_id),
    -- The object that the row matched, and that `duplicate_of` was mapped to.
    osm_type ledger.osm_type not null,
    osm_id bigint not null,
    link_rule text not null,
    confidence numeric,
    candidate_id bigint references ledger.adoption_candidate (id),
    evidence_json jsonb not null,
    -- A link that a plan made has no person, and lasts while the row's compared values keep this hash.
    compared_hash text,
    linked_by ledger.person,
    linked_at timestamptz not null default now(),
    ended_reason text check (ended_reason in ('lapsed', 'detached', 'rejected', 'reopened')),
    ended_by ledger.person,
    ended_at timestamptz,
    check ((compared_hash is null) <> (linked_by is null)),
    check ((ended_reason is null) = (ended_at is null))
);
create unique index duplicate_link_one_open on ledger.duplicate_link (noco_record_id) where ended_at is null;
create index on ledger.duplicate_link (noco_record_id);
create index on ledger.duplicate_link (duplicate_of);
call ledger.keep_history('duplicate_link', array['ended_reason', 'ended_by', 'ended_at'], 'old.ended_at is not null');

-- One row for each duplicate. A link follows its lead through remaps. It drops out here as soon as either row is gone,
-- the lead is parted from the business, or the duplicate gets an object of its own; the next plan then ends it.
create view ledger.duplicate_in_force as
select
    link.id as link_id,
    link.noco_record_id,
    link.duplicate_of,
    mapping.osm_type,
    mapping.osm_id,
    link.link_rule,
    link.confidence,
    link.compared_hash,
    link.linked_by,
    link.linked_at
from ledger.duplicate_link as link
join ledger.noco_lead_mapping as mapping
    on mapping.active and (mapping.noco_table_id, mapping.noco_record_id) = (link.noco_table_id, link.duplicate_of)
where
    link.ended_at is null
    and (
        select count(*) = 2 from raw.lead
        where id in (link.noco_record_id, link.duplicate_of) and __nc_deleted is not true
    )
    and (
        (mapping.osm_type, mapping.osm_id) = (link.osm_type, link.osm_id)
        or not exists (
            select from ledger.noco_lead_mapping
            where noco_record_id = link.duplicate_of and ended_at >= link.linked_at and ended_reason <> 'remapped'
        )
    )
    and not exists (
        select from ledger.noco_lead_mapping
        where noco_record_id = link.noco_record_id and first_mapped_at > link.linked_at
    );
