-- Where an entry cannot be read, someone changed something, and which fields is not known.
select
    audit_id, noco_record_id, changed_by, changed_at,
    case when jsonb_typeof(coalesce(told -> 'data', told -> 'column_meta')) = 'object' then coalesce(fields, '{}') end
        as changed_fields,
    coalesce(old_values, '{}') as old_values, coalesce(new_values, '{}') as new_values
from (
    select
        audit_id, noco_record_id, changed_by, changed_at,
        case
            -- Very deep nesting exhausts the parser's stack, which pg_input_is_valid does not catch.
            when octet_length(details) > 4000
                and octet_length(details) - octet_length(replace(replace(details, '[', ''), '{', '')) > 4000 then null
            when pg_input_is_valid(details, 'jsonb') then details::jsonb
        end as told
    from {{ entries }}
    offset 0  -- noqa: AM09
) as unparsed
cross join lateral (
    select
        array_agg(distinct name collate "C") collate "default" as fields,
        jsonb_object_agg(name, value) filter (where side = 'old_data') as old_values,
        jsonb_object_agg(name, value) filter (where side = 'data') as new_values
    -- Of a row that an update by filter left as it was, NocoDB tells only which columns were sent.
    from (values ('old_data'), (case when told ? 'data' then 'data' else 'column_meta' end)) as sides (side)
    cross join jsonb_each(case when jsonb_typeof(told -> side) = 'object' then told -> side end)
    -- An entry has the title that the column had then, and its id.
    cross join lateral (select told #>> array['column_meta', key, 'id'] as id) as then_known
    cross join lateral (
        select coalesce(:keys::jsonb ->> then_known.id, :keys::jsonb ->> key, key) as name
    ) as named
    where name not in ('{{ set_by_nocodb | join("', '") }}')
) as sent
