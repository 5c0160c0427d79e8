{# One number for an object's type and id, which joins and sorts faster than the two. #}
{% macro object_number() -%}
    (osm_id * 4 + case osm_type when 'node' then 0 when 'way' then 1 else 2 end)
{%- endmacro %}


{# What ranks 3 to 6 join on, for either side: `id` and a key. `names` has a row for each name of `side`. #}
{% macro exact_keys(side, names, id) -%}
    select {{ id }}, {{ token_hash('unnest(phone_keys)', 'site') }} as exact_key
    from (
        select {{ id }}, phone_keys, {{ token_hash('unnest(site_keys)', token_hash('country')) }} as site
        from {{ side }}
        where phone_keys <> '{}' and country is not null and name_key is not null
    ) as sites
    union all
    select
        {{ id }},
        {{ token_hash(
            "unnest(site_keys || phone_keys || array_remove(array[country || ' ' || city_key, country || '#' || postcode_key], null))",
            token_hash("name_letters || ' ' || address_key")
        ) }}
    from {{ names }}
    where name_key is not null and address_key is not null
{%- endmacro %}


{% macro metres_between(first, second) -%}
    {{ function('distance_m') }}({{ first }}.lat, {{ first }}.lon, {{ second }}.lat, {{ second }}.lon)
{%- endmacro %}


{#
    What speaks against a lead and an object being one business, as a list of reasons. Each side has the key columns,
    `lat`, `lon` and `website`. An equal address excuses a pin that slipped and a page that moved.
#}
{% macro objections_to(lead, object) -%}
    array_remove(
        case
            when {{ lead }}.address_key = {{ object }}.address_key then array[
                case when {{ metres_between(lead, object) }} > {{ var('other_town_m') }} then 'far_apart' end
            ]
            else array[
                case when {{ metres_between(lead, object) }} > {{ var('nearby_m') }} then 'far_apart' end,
                {{ function('address_objection') }}({{ lead }}.address_key, {{ object }}.address_key),
                case
                    when {{ metres_between(lead, object) }} <= 50 then null
                    when {{ function('are_other_pages') }}({{ lead }}.website, {{ object }}.website) then 'other_page'
                    when
                        not starts_with({{ lead }}.postcode_key, {{ object }}.postcode_key)
                        and not starts_with({{ object }}.postcode_key, {{ lead }}.postcode_key)
                        then 'other_postcode'
                    when
                        {{ metres_between(lead, object) }} is null and {{ in_different_places(lead, object) }}
                        and not {{ similar_towns(lead, object) }}
                        then 'other_town'
                end
            ]
        end || {{ function('name_objection') }}({{ lead }}.name_key, {{ object }}.name_key),
        null
    )
{%- endmacro %}


{# The share of the shorter text's trigrams that the longer has too, from 0 to 1. #}
{% macro trigram_containment(first, second) -%}
    (bit_count({{ first }} & {{ second }})::float8 / nullif(least(bit_count({{ first }}), bit_count({{ second }})), 0))
{%- endmacro %}


{# Both rows say where they are, and nothing that they say agrees. #}
{% macro in_different_places(first, second) -%}
    coalesce(
        coalesce({{ first }}.city_key <> {{ second }}.city_key, {{ first }}.postcode_key <> {{ second }}.postcode_key)
        and coalesce({{ first }}.postcode_key <> {{ second }}.postcode_key, true),
        false
    )
{%- endmacro %}


{# Antwerp and Antwerpen, Delhi and New Delhi. #}
{% macro similar_towns(first, second) -%}
    (strpos({{ first }}.city_key, {{ second }}.city_key) > 0 or strpos({{ second }}.city_key, {{ first }}.city_key) > 0)
{%- endmacro %}


{# What ranks 7 and 8 compare. It reads `names`, which has a side's keys and one `name`, and `joined_signatures`. #}
{% macro likeness_columns() -%}
    names.name as name_key,
    (names.name is not distinct from name_key) as is_main_name,
    country,
    city_key,
    postcode_key,
    category_group,
    site_keys,
    phone_keys,
    lat,
    lon,
    website,
    replace(names.name, ' ', '') as name_letters,
    signed.name_core || ' ' as core_words,
    {{ address_parts() }},
    signed.name_signature,
    signed.core_signature,
    streets.name_signature as street_signature,
    signed.name_tokens
{%- endmacro %}


{% macro joined_signatures() -%}
    left join {{ ref('name_signatures') }} as signed on names.name = signed.name
    left join {{ ref('name_signatures') }} as streets on split_part(names.address_key, '|', 1) = streets.name
{%- endmacro %}


{% macro address_parts() -%}
    nullif(split_part(address_key, '|', 1), '') as street,
    nullif(split_part(address_key, '|', 2), '') as house_number,
    nullif(split_part(address_key, '|', 3), '') as unit
{%- endmacro %}


{% macro core_signature(side) -%}
    coalesce({{ side }}.core_signature, case when {{ side }}.core_words is not null then {{ side }}.name_signature end)
{%- endmacro %}


{# Tokens as numbers. A clash of hashes could only add a comparison. #}
{% macro token_hash(text, seed=0) -%}
    hashtextextended(({{ text }}) collate "C", {{ seed }})
{%- endmacro %}


{% macro tokens_of_row() -%}
    name_tokens || case when is_main_name then site_keys || phone_keys || (street || '|' || house_number) end
{%- endmacro %}


{# A cell of a grid of 0.25° by 0.5°, about a large town with its surroundings. #}
{% macro area_cell(side) -%}
    (floor({{ side }}.lat * 4)::bigint * 1000000 + floor({{ side }}.lon * 2)::bigint)::text
{%- endmacro %}


{# A cell of a grid of 0.0005° by 0.001°, some 55 m a side or more, as a number. The shifts are in cells. #}
{% macro spot_cell(north=0, east=0) -%}
    (floor(lat * 2000 + {{ north }})::bigint * 1000000 + floor(lon * 1000 + {{ east }})::bigint)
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


{# The objections that point to another branch, and not to another business in the same place. #}
{% macro objections_of_place() -%}
    array['far_apart', 'other_street', 'other_house_number', 'other_postcode', 'other_town', 'other_page']
{%- endmacro %}
