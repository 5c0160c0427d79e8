-- Beside the fields that were sent, a new row has only nulls and unticked boxes.
with batch as materialized ({% include 'batch.sql' %})

select id, differing_fields(
    (select jsonb_object_agg(key, case when value = 'true' then 'false' else 'null' end::jsonb)
        from jsonb_each(record) where value not in ('null', 'false') and key not in ('id', '__nc_deleted'))
    || values_after,
    record
) as foreign_fields
from batch
