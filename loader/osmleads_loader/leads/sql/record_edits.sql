{% import 'conditions.jinja' as when with context -%}
{# Only the entries that moved are kept: a row that scrapers revisit has dozens. -#}
{% macro row_meta_of(row, but_as_in) -%}
case when jsonb_typeof({{ row }}.nc_row_meta) = 'object' then jsonb_build_object('nc_row_meta', (
    select jsonb_object_agg(key, value) from jsonb_each({{ row }}.nc_row_meta)
    where value is distinct from {{ but_as_in }}.nc_row_meta -> key
)) else '{}' end
{%- endmacro -%}
-- Going into the trash is a removal and no edit; coming out of it is an edit.
insert into ledger.lead_change (
    noco_table_id, noco_record_id, origin, changed_fields, old_values, new_values,
    changed_by, changed_at, previous_by, previous_at
)
select
    :table_id, id, 'snapshot', array_remove(fields, 'nc_row_meta'),
    coalesce(old_values, '{}'), coalesce(new_values, '{}'),
    case when is_stamped then updated_by end, case when is_stamped then updated_at end,
    previous_by, previous_at
from (
    select
        lead.id, lead.updated_by, lead.updated_at, lead.__nc_deleted,
        was.updated_by as previous_by, was.updated_at as previous_at,
        {{ when.stamp_moved() }} as is_stamped,
        array_remove(array[
            {%- for name in fields if name != '__nc_deleted' %}
            case when was."{{ name }}" is distinct from lead."{{ name }}" then '{{ name }}' end,
            {%- endfor %}
            case when was.__nc_deleted and lead.__nc_deleted is not true then '__nc_deleted' end
        ], null) as fields,
        to_jsonb(was) || {{ row_meta_of('was', but_as_in='lead') }} as old_record,
        to_jsonb(lead) || {{ row_meta_of('lead', but_as_in='was') }} as new_record
    from lead_before as was inner join raw.lead using (id)
    order by lead.id
    offset 0
) as compared
cross join lateral (
    select
        jsonb_object_agg(field, old_record -> field) as old_values,
        jsonb_object_agg(field, new_record -> field) as new_values
    from unnest(fields) as field
) as changed
where fields <> '{}' or is_stamped and __nc_deleted is not true
