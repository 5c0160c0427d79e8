{%- set tags = function('json_object_of') -%}
{%- set chosen = function('is_first_choice') -%}
with witnesses as not materialized (
    select *, {{ column_owners() }} ->> field as column_owner from {{ ref('lead_witnesses') }}
),

-- From today's settings, so that corrected settings correct the classes.
authors as materialized (
    select
        user_id,
        coalesce(users.email, user_id) as author,
        {{ user_role('user_id', 'users.email') }} as role
    from (select distinct user_id from witnesses where user_id is not null) as writers
    left join {{ source('raw', 'noco_user') }} as users using (user_id)
),

weighed as (
    select
        witnesses.*,
        authors.author,
        coalesce(authors.role, 'unknown') as role,
        -- Whether a scraper could have left this value, by what was known at the time.
        case
            when witness = 'journal' or (role in ('scraper', 'shared')) is not true then false
            when field is null then witness = 'created_by' or role = 'scraper'
            when role = 'shared' and shape = 'edit' then false
            -- A visit that changes a value brings the tag for it. A person's correction or revert brings none.
            when role = 'shared' and shape = 'hidden' and column_owner = 'source_value'
                then
                    {{ chosen }}(field, new_value, {{ tags }}(row_tags))
                    and not {{ chosen }}(field, new_value, {{ tags }}(earlier_tags))
            when not is_changed then role = 'scraper' or shape = 'visit' or column_owner = 'ride_along'
            when column_owner = 'source_value'
                then new_value <> '' and exists (
                    select 1
                    from (
                        select {{ tags }}(row_tags) as tags
                        union all
                        select jsonb_array_elements({{ function('tags_history') }}(
                            leads.osm_type, leads.osm_id,
                            coalesce(nullif(seen_at, '-infinity'), written_at at time zone 'UTC')
                        )) as tags
                    ) as known
                    where case
                        when role = 'shared' or witness = 'snapshot' then {{ chosen }}(field, new_value, known.tags)
                        else {{ function('proves_field') }}(field, new_value, known.tags)
                    end
                )
            else {{ function('is_scrapers_bookkeeping') }}(field, old_value, new_value)
        end as is_scraped
    from witnesses
    inner join {{ ref('lead_evidence') }} as leads using (noco_record_id)
    left join authors using (user_id)
    {{ computed_once() }}
),

shaped as (
    select
        *,
        bool_and(is_scraped is true) over each_write and (
            shape = 'visit'
            or bool_or(column_owner = 'source_value' or field = any({{ visit_fields() }})) over each_write
        ) and shape <> 'edit' as is_visit,
        bool_or(column_owner in ('workflow', 'other_source')) over each_write as is_a_jobs
    from weighed
    window each_write as (partition by noco_record_id, witness, entry, seen_at, written_at, user_id)
)

select
    noco_record_id,
    field,
    written_at,
    case
        when witness = 'journal' then 'osmleads'
        when role = 'scraper' and is_scraped then 'scraper'
        -- No baseline would keep such a value from being overwritten.
        when role = 'scraper' then case when column_owner = 'ride_along' then 'unknown' else 'other_scraper' end
        when role <> 'shared' then role
        when is_visit then 'scraper'
        when is_a_jobs then 'workflow'
        else 'person'
    end as write_class,
    witness,
    entry,
    author,
    role,
    shape,
    is_changed,
    old_value,
    new_value,
    nullif(seen_at, '-infinity') as seen_at
from shaped
-- A search that finds nothing sends its marker, and a blank for a blank. That is no work on the field.
where
    (is_a_jobs and role <> 'person' and column_owner = 'source_value' and not is_changed and new_value = '') is not true
