-- A column has become one of our fields, so what others did in it before was done to that field.
-- Two snapshots show only a row's last author, who need not be this column's.
insert into ledger.lead_change (
    noco_table_id, noco_record_id, origin, changed_fields, old_values, new_values, changed_by, changed_at, recorded_at
)
select
    noco_table_id, noco_record_id, 'audit' as origin, array[:field::text] as changed_fields,
    jsonb_build_object(:field::text, held.old_value) as old_values,
    jsonb_build_object(:field::text, held.new_value) as new_values,
    case when origin = 'audit' then changed_by end as changed_by, changed_at, recorded_at
from ledger.lead_change
cross join lateral (
    select
        coalesce(old_values -> :former_key::text, old_values -> 'extra_json' -> :former_key::text) as old_value,
        coalesce(new_values -> :former_key::text, new_values -> 'extra_json' -> :former_key::text) as new_value
) as held
where origin <> 'removed' and is_column_change is not true and held.old_value is distinct from held.new_value
order by id
