-- The count and the first examples of each change and kind. The included part gives one row a subject:
-- change, kind, noco_record_id, osm_type, osm_id, name, before, after.
select shown.*, coalesce(shown.name, (select name from raw.lead where id = noco_record_id)) as name
from (
    select *, count(*) over (partition by change, kind) as total, row_number() over (
        partition by change, kind order by noco_record_id, osm_type, osm_id
    ) as place
    from (
{% include part ~ '.sql' %}
    ) as compared
) as shown
where place = 1 or (place <= :examples and change in ('added', 'removed', 'changed'))
order by change, kind, place
