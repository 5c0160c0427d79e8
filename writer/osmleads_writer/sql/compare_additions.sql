-- Beside the fields that were sent, a new row has only nulls, unticked boxes and what its columns imply.
with batch as materialized ({% include 'batch.sql' %})

select id, differing_fields(
    (select coalesce(jsonb_object_agg(key, case when value = 'true' then 'false' else 'null' end::jsonb), '{}')
        from jsonb_each(record - 'id' - '__nc_deleted' - :unwritable::text[]) where value not in ('null', 'false'))
    || values_after,
    record
) as foreign_fields
from batch
