-- The entries that NocoDB would have made for the rows with ids from $first to $last, in the shape that it gives them:
-- one for each insert, and $visits for each row of the OSM scraper's.

insert into nc_audit_v2 (id, "user", fk_user_id, base_id, fk_model_id, row_id, op_type, details, created_at, user_agent)
select
    uuidv7(), '$email', '$scraper', '$base', '$table_id', id,
    case when visit = 0 then 'DATA_INSERT' else 'DATA_UPDATE' end,
    json_build_object(
        'old_data', case when visit > 0 then old_values end,
        'data', new_values,
        'column_meta', (
            select json_object_agg(title, json_build_object(
                'id', 'c' || left(md5(title), 14), 'title', title, 'type', 'SingleLineText', 'options', '{}'::json
            ))
            from jsonb_object_keys(new_values) as title
        ),
        'table_title', 'Scraper Leads'
    ),
    created_at + visit * interval '7 days',
    'node'
from $table as lead
cross join generate_series(0, case when source = 'OSM' then floor($visits + draw(id, 90))::integer else 0 end) as visit
cross join lateral (
    select
        jsonb_strip_nulls(jsonb_build_object(
            'scraped_at', created_at + (visit - 1) * interval '7 days',
            'lead_updated_at', created_at + (visit - 1) * interval '7 days',
            'raw_tags_json', case when (id + visit) % 5 = 0 then raw_tags_json end
        )) as old_values,
        jsonb_strip_nulls(case when visit = 0 then to_jsonb(lead) else jsonb_build_object(
            'scraped_at', created_at + visit * interval '7 days',
            'lead_updated_at', created_at + visit * interval '7 days',
            'raw_tags_json', case when (id + visit) % 5 = 0 then raw_tags_json || ' ' end
        ) end) as new_values
) as sent
where id between $first and $last;
