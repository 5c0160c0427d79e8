-- The count and the first examples of each change and kind. The included part gives one row a subject:
-- change, kind, noco_record_id, osm_type, osm_id, name, before, after.
with written as (
{% include 'unread_writes.sql' %}
),

compared as (
{% include part ~ '.sql' %}
),

judged as (
    select
        *,
        case
            when change = 'same' or :part::text = 'eligibility' then change
            when noco_record_id in (select written.noco_record_id from written) then 'settled'
            when (osm_type, osm_id) in (select written.osm_type, written.osm_id from written) then 'settled'
            else change
        end as verdict
    from compared
),

placed as (
    select *, count(*) over (partition by verdict, kind) as total, row_number() over (
        partition by verdict, kind order by noco_record_id, osm_type, osm_id
    ) as place
    from judged
)

select placed.*, verdict as change, coalesce(
    placed.name,
    (select name from raw.lead where id = noco_record_id),
    (
        select tags ->> 'name' from {{ schema }}.region_objects as objects
        inner join ledger.osm_tags using (tags_hash)
        where (objects.osm_type, objects.osm_id) = (placed.osm_type, placed.osm_id)
    )
) as name
from placed
where place = 1 or (place <= :examples and verdict in ('added', 'removed', 'changed'))
order by verdict, kind, place
