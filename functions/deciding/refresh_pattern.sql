with fields as (
    select key as field, nullif(values_before ->> key, '') as earlier, nullif(value, '') as later
    from jsonb_each_text(values_after - {{ column_array(columns_owned_by(['source_tags', 'ride_along'])) }})
),

changes as materialized (
    select
        field,
        later,
        case
            when field = 'business_status' then 'status'
            when origins ? field then 'placed'
            when later is null then 'cleared'
            when earlier is null then 'added'
            when {{ function('bare_value') }}(field, earlier) = {{ function('bare_value') }}(field, later)
                then 'reformatted'
            else 'changed'
        end as change
    from fields
),

worded as (
    select
        concat_ws(
            '; ',
            min(coalesce('marked ' || later, 'status cleared')) filter (where change = 'status')
            {%- for change in ['changed', 'cleared', 'reformatted'] %},
                string_agg(field, ', ' order by field collate "C") filter (where change = '{{ change }}')
                || ' {{ change }}'
            {%- endfor %}
        ) as named,
        array_agg(field) filter (where change = 'added') as added,
        min('placed by its surroundings') filter (where change = 'placed') as placed
    from changes
)

-- What replaces a value is named field by field. What only fills blanks is not, or few would be alike.
select
    coalesce(nullif(concat_ws(
        '; ',
        nullif(named, ''),
        case
            when named = '' and cardinality(added) = 1 then added[1] || ' added'
            when added is not null then 'blanks filled'
        end,
        placed
    ), ''), 'tags and times only')
from worded
