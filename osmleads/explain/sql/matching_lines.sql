-- The first lines that fit the level `widest`, each with the closest level that it fits.
{% macro fits(ways) -%}
    false
    {%- for way in ways %} or true
        {%- for place in way %} and words like (:patterns::text[])[{{ place }}]{% endfor %}
    {%- endfor %}
{%- endmacro %}
select
    osm_type, id,
    case
        {% for ways in levels %}
        when {{ fits(ways) }} then {{ loop.index }}
        {% endfor %}
    end as level,
    -- Within a level, the name that has most of the words comes first, and then the shortest.
    (select count(*) from unnest(:words::text[]) as word where strpos(split_part(words, '|', 1), word) = 0) as lacking,
    strpos(words, '/') as name_length
from {{ lines }}
where {{ fits(levels[widest - 1]) }}
limit :lines  -- noqa: AM09
