-- Only what changed is written.
with built as (
    select :region as region_id, kind, osm_type, osm_id, noco_record_id, holds, twins from {{ schema }}.held_actions
),

known as (
    select region_id, kind, osm_type::text, osm_id, noco_record_id, holds, twins from ledger.held_action
    where region_id = :region
),

lapsed as (
    delete from ledger.held_action as held
    using (
        select * from known
        except
        select * from built
    ) as gone
    where
        (held.region_id, held.osm_id, held.osm_type, held.kind)
        = (gone.region_id, gone.osm_id, gone.osm_type, gone.kind)
        and (held.noco_record_id is not distinct from gone.noco_record_id)
)

insert into ledger.held_action (region_id, kind, osm_type, osm_id, noco_record_id, holds, twins)
select * from built
except
select * from known
