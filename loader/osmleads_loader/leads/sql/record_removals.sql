{% import 'conditions.jinja' as when with context -%}
insert into ledger.lead_change (
    noco_table_id, noco_record_id, origin, old_values, changed_by, changed_at, previous_by, previous_at
)
select
    :table_id, was.id, 'removed', to_jsonb(was) - '{row_version,loaded_in,empty_cells}'::text[],
    case when is_stamped then lead.updated_by end, case when is_stamped then lead.updated_at end,
    was.updated_by, was.updated_at
from lead_before as was
left join raw.lead using (id)
cross join lateral (
    select {{ when.stamp_moved() }} as is_stamped
) as stamp
where was.__nc_deleted is not true and (lead.id is null or lead.__nc_deleted)
order by was.id
