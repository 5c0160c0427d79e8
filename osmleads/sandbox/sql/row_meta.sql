-- Later NocoDB releases stamp `nc_row_meta` on every update, for each column that was sent. This one does not.

-- A batch is one statement with a CASE for each column. A column counts as sent if the CASE has a branch for
-- every row; which rows the other columns were sent for shows only where they changed.
create or replace function note_sent_columns() returns trigger language plpgsql as $$
begin
    perform set_config('sandbox.sent_columns', coalesce(array_agg(name), '{}')::text, true)
    from (
        select name, branches = max(branches) over () as is_for_every_row
        from string_to_table(split_part(split_part(current_query(), ' set ', 2), ' where ', 1), ', "') as assignment
        cross join split_part(ltrim(assignment, '"'), '"', 1) as name
        cross join cardinality(string_to_array(assignment, ' WHEN ')) as branches
    ) as assigned
    where is_for_every_row;
    return null;
end
$$;

create or replace function stamp_row_meta() returns trigger language plpgsql as $$
declare
    old_values jsonb := to_jsonb(old);
    new_values jsonb := to_jsonb(new);
begin
    select
        coalesce(new.nc_row_meta::jsonb, '{}') || coalesce(jsonb_object_agg(id, jsonb_build_object(
            'modifiedBy', new.updated_by,
            'modifiedTime', to_char(now() at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
        )), '{}')
    into new.nc_row_meta
    from public.nc_columns_v2
    where
        fk_model_id = tg_argv[0] and column_name not in ('id', 'updated_at', 'updated_by', 'nc_row_meta')
        and (
            column_name = any(current_setting('sandbox.sent_columns')::text[])
            or old_values -> column_name <> new_values -> column_name
        );
    return new;
end
$$;
