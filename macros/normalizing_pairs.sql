{# The most objects that may share an exact key. A key that more have is a chain's, and singles out no branch. #}
{% macro exact_block_limit() -%} 10 {%- endmacro %}

{# The most objects that may share a token, and that a lead is compared with by similarity. #}
{% macro token_block_limit() -%} 25 {%- endmacro %}
{% macro comparisons_per_lead() -%} 30 {%- endmacro %}

{# From so many namesakes on, a name counts for as little as it can. #}
{% macro most_namesakes() -%} 16 {%- endmacro %}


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


{# Up to here a lead's pin and an object are in one place. #}
{% macro nearby_m() -%} 250 {%- endmacro %}

{# Up to here they are on one spot. #}
{% macro same_spot_m() -%} 25 {%- endmacro %}

{# No pin slips this far, so an equal street and number lie in another town. #}
{% macro other_town_m() -%} 25000 {%- endmacro %}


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
                case when {{ metres_between(lead, object) }} > {{ other_town_m() }} then 'far_apart' end
            ]
            else array[
                case when {{ metres_between(lead, object) }} > {{ nearby_m() }} then 'far_apart' end,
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


{# What ranks 7 and 8 compare, from a side's keys, one `name` of it, and that name's `name_core`. #}
{% macro likeness_columns() -%}
    name as name_key,
    (name is not distinct from name_key) as is_main_name,
    country,
    city_key,
    postcode_key,
    category_group,
    site_keys,
    phone_keys,
    lat,
    lon,
    website,
    replace(name, ' ', '') as name_letters,
    name_core || ' ' as core_words,
    nullif(split_part(address_key, '|', 1), '') as street,
    nullif(split_part(address_key, '|', 2), '') as house_number,
    nullif(split_part(address_key, '|', 3), '') as unit,
    {{ function('trigram_signature') }}(name) as name_signature,
    -- Null where it would equal `name_signature`, which saves a third of the signatures.
    case when name_core <> name then {{ function('trigram_signature') }}(name_core) end as core_signature,
    {{ function('trigram_signature') }}(split_part(address_key, '|', 1)) as street_signature,
    {{ function('name_tokens') }}(name, name_core) as name_tokens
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


{# One row for each token of each lead, with the lead's places. Its four nearest cells hold all within half a cell. #}
{% macro lead_tokens(profiled, placed) -%}
    select noco_record_id, {{ token_hash('unnest(tokens)') }} as token, places
    from (
        select
            noco_record_id,
            tokens,
            array_remove(array[
                {{ token_hash('city_key') }}, {{ token_hash('postcode_key') }}, {{ token_hash('street') }},
                {{ token_hash("'?' || city_key") }}, {{ token_hash("'?'") }},
                {{ grid_cell(-0.5, -0.5) }}, {{ grid_cell(-0.5, 0.5) }},
                {{ grid_cell(0.5, -0.5) }}, {{ grid_cell(0.5, 0.5) }}
            ], null) as places
        from (
            select
                noco_record_id, {{ tokens_of_row() }} as tokens, street, city_key, postcode_key,
                coalesce(lat, likely_lat) as lat, coalesce(lon, likely_lon) as lon
            from {{ profiled }} as profiled
            left join {{ placed }} as placed using (noco_record_id)
        ) as positioned
        {{ computed_once() }}
    ) as leads
{%- endmacro %}


{# The four spots nearest to a pin. #}
{% macro nearest_spot_cells() -%}
    array[{{ spot_cell(-0.5, -0.5) }}, {{ spot_cell(-0.5, 0.5) }}, {{ spot_cell(0.5, -0.5) }}, {{ spot_cell(0.5, 0.5) }}]
{%- endmacro %}


{# Each telling word of a name, as a hash. #}
{% macro hashed_words(core_words) -%}
    {{ token_hash("unnest(string_to_array(rtrim(" ~ core_words ~ "), ' '))") }}
{%- endmacro %}


{# A cell of a grid of 0.25° by 0.5°, about a large town with its surroundings, as a hash. #}
{% macro area_cell(side) -%}
    hashint8extended(floor({{ side }}.lat * 4)::bigint * 1000000 + floor({{ side }}.lon * 2)::bigint, 0)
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
