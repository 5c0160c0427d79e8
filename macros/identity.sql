{% macro key_columns(relation) -%}
    {%- for name in ['name_key', 'site_keys', 'phone_keys', 'address_key', 'city_key', 'postcode_key', 'category_group'] -%}
        {{ relation }}.{{ name }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{# What `same_business` compares, and what evidence keeps as the normalised values. #}
{% macro key_object(relation, position=none) -%}
    jsonb_build_object(
        {%- for name in ['name_key', 'site_keys', 'phone_keys', 'address_key', 'city_key', 'postcode_key', 'category_group', 'country'] %}
        '{{ name }}', {{ relation }}.{{ name }},
        {%- endfor %}
        'lat', {{ position or relation }}.lat,
        'lon', {{ position or relation }}.lon
    )
{%- endmacro %}


{# The same with all that `known_businesses` adds: other names, former names, and the size of an outline. #}
{% macro business_object(relation) -%}
    {{ key_object(relation) }} || jsonb_build_object(
        {%- for name in ['name_keys', 'old_name_keys', 'outline_m', 'osm_type'] %}
        '{{ name }}', {{ relation }}.{{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}


{% macro keys_in(business, name) -%}
    array(select jsonb_array_elements_text(nullif({{ business }} -> '{{ name }}', 'null')))
{%- endmacro %}


{% macro shares_key(first, second, name) -%}
    exists (
        select 1 from jsonb_path_query({{ first }}, '$.{{ name }}[*] ? (@ != null)') as member
        where {{ second }} -> '{{ name }}' @> member
    )
{%- endmacro %}


{# The values that a person compares, cut to a length that evidence can carry. #}
{% macro shown_values(relation, is_lead=true) -%}
    jsonb_strip_nulls(jsonb_build_object(
        {%- for name in ['name', 'category', 'address', 'city', 'postcode', 'phone', 'email', 'website'] + (['source', 'osm_type', 'osm_id', 'osm_url'] if is_lead else []) %}
        '{{ name }}', nullif(left({{ relation }}.{{ name }}, 500), ''){{ ',' if not loop.last }}
        {%- endfor %}
    ))
{%- endmacro %}


{# A row for `shown_values`, from an object's newest tags. Its own columns show the business that it last was. #}
{% macro todays_values(tags, country) -%}
    lateral (
        select * from jsonb_to_record({{ function('source_values') }}({{ tags }}, {{ country }})) as today (
            name text, category text, address text, city text, postcode text, phone text, email text, website text
        )
    )
{%- endmacro %}


{% macro payload_of(objects) -%}
    jsonb_build_object(
        'tags', {{ objects }}.tags, 'lat', {{ objects }}.payload_lat, 'lon', {{ objects }}.payload_lon,
        'version', {{ objects }}.osm_version
    )
{%- endmacro %}


{# A decision on a pair stands while both sides keep their compared values. #}
{% macro pair_hash(leads, objects) -%}
    md5(concat({{ leads }}.compared_hash, {{ objects }}.compared_hash))
{%- endmacro %}


{# The hash is of keys, which a release or a word list may respell. What the person saw then decides. #}
{% macro answer_stands(decided, compared_hash, evidence) -%}
    (
        {{ decided }}.compared_hash = {{ compared_hash }}
        or {{ function('shows_same_values') }}({{ decided }}.evidence_json, {{ evidence }})
    )
{%- endmacro %}


{# Both sides of a pair, as they read and as they were compared. `values_version` rises when tags are read anew. #}
{% macro pair_evidence(lead, table_row, object) -%}
    jsonb_build_object(
        'lead', {{ shown_values(table_row) }},
        'object', {{ shown_values(object, is_lead=false) }},
        'normalized', jsonb_strip_nulls(jsonb_build_object('lead', {{ key_object(lead) }}, 'object', {{ key_object(object) }})),
        'named_objects', {{ named_objects(lead) }},
        'values_version', 3
    )
{%- endmacro %}


{# The objects that a row's URL and id columns name. #}
{% macro named_objects(lead) -%}
    array_remove(array[
        {{ osm_ref(lead ~ '.url_osm_type', lead ~ '.url_osm_id') }},
        nullif(
            {{ osm_ref(lead ~ '.column_osm_type', lead ~ '.column_osm_id') }},
            {{ osm_ref(lead ~ '.url_osm_type', lead ~ '.url_osm_id') }}
        )
    ], null)
{%- endmacro %}


{# A lead's row in a table of all leads, by its index: the cost follows the leads asked for. #}
{% macro row_by_key(table, leads) -%}
    lateral (
        select * from {{ table }} as own where own.noco_record_id = {{ leads }}.noco_record_id
        {{ computed_once() }}
    )
{%- endmacro %}


{# From the settings, else from Geofabrik's index as the last download recorded it. #}
{% macro region_countries() -%}
    coalesce(
        (select nullif(countries, '{}') from {{ source('raw', 'region_setting') }} where region_id = {{ this_region() }}),
        array(select jsonb_array_elements_text((
            select extract_metadata_json -> 'countries' from {{ source('ledger', 'source_snapshot') }}
            where region_id = {{ this_region() }} and is_in_sequence and extract_metadata_json #> '{countries,0}' is not null
            order by data_time desc limit 1
        )))
    )
{%- endmacro %}


{% macro newest_snapshot(column) -%}
    select {{ column }} from {{ source('ledger', 'source_snapshot') }}
    where region_id = {{ this_region() }} and is_in_sequence
    order by data_time desc limit 1
{%- endmacro %}


{# The lead's own country first: the other three columns describe the job that found it. #}
{% macro country_of(lead) -%}
    coalesce(
        {%- for name in country_columns() %}
        {{ function('country_code') }}(nullif({{ lead }}.{{ name }}, '')){{ ',' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}


{% macro country_columns() -%}
    {{ return(['lead_country', 'country_code', 'country', 'country_name']) }}
{%- endmacro %}
