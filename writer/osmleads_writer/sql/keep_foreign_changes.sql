with sent as materialized ({% include 'sent.sql' %})

insert into ledger.lead_change (noco_table_id, noco_record_id, origin, changed_fields, old_values, new_values)
select :table, row_id, 'snapshot', array_agg(name order by name),
    jsonb_object_agg(name, (coalesce(checked, '{}') || values_after) -> name),
    jsonb_object_agg(name, record -> name)
from sent, jsonb_array_elements_text(detail -> 'foreign_fields') as name
group by row_id
