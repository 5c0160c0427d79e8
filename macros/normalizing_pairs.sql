{# The most objects that one exact key brings to a lead. It keeps chains and switchboards linear. #}
{% macro exact_block_limit() -%} 10 {%- endmacro %}

{# The most objects that may share a token, and that a lead is compared with by similarity. #}
{% macro token_block_limit() -%} 25 {%- endmacro %}
{% macro comparisons_per_lead() -%} 30 {%- endmacro %}


{# One number for an object's type and id, which joins and sorts faster than the two. #}
{% macro object_number() -%}
    (osm_id * 4 + case osm_type when 'node' then 0 when 'way' then 1 else 2 end)
{%- endmacro %}


{# What ranks 3 to 6 join on, for either side: `id`, the best rank that the key can lead to, and the key. #}
{% macro exact_keys(side, id) -%}
    select
        {{ id }},
        3 as key_rank,
        {{ token_hash("site || ' ' || phone || ' ' || country") }} as exact_key,
        {{ token_hash('name_letters') }} as name_hash
    from {{ side }}, unnest(site_keys) as site, unnest(phone_keys) as phone
    where site_keys <> '{}' and phone_keys <> '{}' and country is not null and name_key is not null
    union all
    select
        {{ id }},
        4,
        {{ token_hash(
            "unnest(site_keys || phone_keys || array_remove(array[country || ' ' || city_key, country || '#' || postcode_key], null))",
            token_hash("name_letters || ' ' || address_key")
        ) }},
        0
    from {{ side }}
    where name_key is not null and address_key is not null
{%- endmacro %}


{# Both rows say where they are, and nothing that they say agrees. #}
{% macro in_different_places(first, second) -%}
    coalesce(
        coalesce({{ first }}.city_key <> {{ second }}.city_key, {{ first }}.postcode_key <> {{ second }}.postcode_key)
        and coalesce({{ first }}.postcode_key <> {{ second }}.postcode_key, true),
        false
    )
{%- endmacro %}


{# What ranks 7 and 8 compare, from a side's keys and `name_core`. #}
{% macro likeness_columns() -%}
    country,
    city_key,
    postcode_key,
    category_group,
    site_keys,
    phone_keys,
    lat,
    lon,
    replace(name_key, ' ', '') as name_letters,
    name_core || ' ' as core_words,
    nullif(split_part(address_key, '|', 1), '') as street,
    nullif(split_part(address_key, '|', 2), '') as house_number,
    nullif(split_part(address_key, '|', 3), '') as unit,
    {{ function('trigram_signature') }}(name_key) as name_signature,
    {{ function('trigram_signature') }}(name_core) as core_signature,
    {{ function('trigram_signature') }}(split_part(address_key, '|', 1)) as street_signature,
    {{ function('name_tokens') }}(name_key, name_core) as name_tokens
{%- endmacro %}


{# Tokens as numbers. A clash of hashes could only add a comparison. #}
{% macro token_hash(text, seed=0) -%}
    hashtextextended(({{ text }}) collate "C", {{ seed }})
{%- endmacro %}


{% macro tokens_of_row() -%}
    name_tokens || site_keys || phone_keys || (street || '|' || house_number)
{%- endmacro %}


{# A cell of a grid of 0.005° by 0.01°, about 550 m a side in Europe, as a hash. The shifts are in cells. #}
{% macro grid_cell(north=0, east=0) -%}
    hashint8extended(floor(lat * 200 + {{ north }})::bigint * 1000000 + floor(lon * 100 + {{ east }})::bigint, 0)
{%- endmacro %}


{#
    The ways to look an address up among the objects, each with how far off one object alone may leave it.
    The last is the sector of a British or Dutch postcode.
#}
{% macro address_lookups() -%}
    {%- set slacks = {
        "city_key || '|' || street || '|' || house_number": 30,
        "postcode_key || '|' || street || '|' || house_number": 30,
        "postcode_key || '|' || street": 600,
        "city_key || '|' || street": 900,
        "postcode_key": 2000,
        "case when right(postcode_key, 1) >= 'A' and length(postcode_key) > 4 then left(postcode_key, -2) end": 3000,
    } -%}
    unnest(array[{% for lookup in slacks %}{{ token_hash(lookup) }}{{ ', ' if not loop.last }}{% endfor %}]) as lookup,
    unnest(array{{ slacks.values() | list }}) as slack_m
{%- endmacro %}


{% macro test_one_row_per_pair(model) %}
    select noco_record_id, osm_type, osm_id
    from {{ model }}
    group by noco_record_id, osm_type, osm_id
    having count(*) > 1
{% endmacro %}
