{#
    A seed as a jsonb literal, so that a function stays immutable and reads no table.
    `key` and `value` are SQL over the seed's columns. Only a build needs the content:
    parsing, docs and linting work before any seed is loaded.
#}
{% macro seed_lookup(seed, key, value='true', where='true') -%}
    {%- set literal = "'{}'" -%}
    {%- if execute and flags.WHICH in ('build', 'run', 'retry') -%}
        {%- set query -%}
            select quote_literal(coalesce(jsonb_object_agg(entry_key, entry_value order by entry_value::text collate "C"), '{}'))
            from (select {{ key }} as entry_key, {{ value }} as entry_value from {{ seed }} where {{ where }}) as entries
            where entry_key is not null
        {%- endset -%}
        {%- set literal = run_query(query).rows[0][0] -%}
    {%- endif -%}
    {{ literal }}::jsonb
{%- endmacro %}


{# The select list from name_key to category_group. `country` is an ISO code, and is not part of the list. #}
{% macro match_keys(name, website, phone, address, city, postcode, category, country) -%}
    {{ function('name_key') }}({{ name }}) collate "C" as name_key,
    {{ function('site_keys') }}({{ website }}) collate "C" as site_keys,
    {{ function('phone_keys') }}({{ phone }}, {{ country }}) collate "C" as phone_keys,
    {{ function('address_key') }}({{ address }}, {{ city }}, {{ postcode }}) collate "C" as address_key,
    {{ function('place_key') }}({{ city }}) collate "C" as city_key,
    {{ function('postcode_key') }}({{ postcode }}) collate "C" as postcode_key,
    {{ function('category_group') }}({{ category }}) collate "C" as category_group
{%- endmacro %}


{# Every ASCII character but letters, digits and the space. In folded text, all the rest are letters. #}
{% macro punctuation() -%}
    '[\x01-\x1f!-/:-@[-`{-\x7f]'
{%- endmacro %}


{% macro is_ascii(text) -%}
    (octet_length({{ text }}) = length({{ text }}))
{%- endmacro %}


{# What people and scrapers type where they have no value, as folded words without spaces. #}
{% macro is_placeholder(key) -%}
    ({{ key }} in ('', 'na', 'null', 'none', 'nan', 'unknown', 'undefined', 'unnamed', 'noname'))
{%- endmacro %}


{# Sorted and without repeats, so that the order in which values were typed does not show. #}
{% macro sorted_set(keys) -%}
    array(select distinct member collate "C" from unnest({{ keys }}) as member order by 1)
{%- endmacro %}


{# The share of trigrams that two signatures have in common (Dice), from 0 to 1. #}
{% macro trigram_overlap(first, second) -%}
    (2.0::float8 * bit_count({{ first }} & {{ second }}) / nullif(bit_count({{ first }}) + bit_count({{ second }}), 0))
{%- endmacro %}


{#
    Ends a CTE whose columns are computed once, not wherever they are used. Quoted, the zero is
    a bigint from the start, and the planner still runs the query in parallel.
#}
{% macro computed_once() -%}
    offset '0'
{%- endmacro %}


{# Lower case in any script, ready for patterns and sorting that no locale changes. #}
{% macro unicode_lower(text) -%}
    ({{ function('lower_text') }}({{ text }}) collate "C")
{%- endmacro %}
