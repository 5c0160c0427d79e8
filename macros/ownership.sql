{# The ownership seeds as literals, so that the safety function reads no table. #}
{% macro column_owners(only=none) -%}
    {%- set where = "owner in ('" ~ only | join("', '") ~ "')" if only else 'true' -%}
    {{ seed_lookup(ref('field_ownership'), 'column_name', 'owner', where) }}
{%- endmacro %}


{% macro marker_rows() -%}
    {%- set markers = ref('workflow_markers') -%}
    jsonb_to_recordset(coalesce({{ seed_lookup(
        '(select jsonb_agg(markers order by column_name collate "C", safety_check) as rows from ' ~ markers ~ ' as markers) as listed',
        "'markers'", 'rows'
    ) }} -> 'markers', '[]')) as markers (column_name text, safety_check text, claims text)
{%- endmacro %}


{# Null, blank and false are no value. Anything else is someone's work. #}
{% macro has_value(value) -%}
    coalesce(({{ value }}) not in ('null', '""', 'false'), false)
{%- endmacro %}


{% macro columns_owned_by(owners) -%}
    {%- set query = "select column_name from " ~ ref('field_ownership') ~ " where owner in ('" ~ owners | join("', '") ~ "')" -%}
    {{ return(run_query(query).columns[0].values() | sort if execute and flags.WHICH in ('build', 'run') else []) }}
{%- endmacro %}


{# The part of a lead's record that the source's values are held against. The whole is slow to make. #}
{% macro source_record(lead) -%}
    jsonb_build_object('source', {{ lead }}.source
        {%- for name in columns_owned_by(['source_value', 'source_id', 'source_tags']) -%}
            , '{{ name }}', {{ lead }}.{{ adapter.quote(name) }}
        {%- endfor -%}
    )
{%- endmacro %}


{# The workflow and other-source columns that hold a value, straight from a row of raw.lead, which is far quicker. #}
{% macro filled_columns(lead, owner) -%}
    array_remove(array[null::text
        {%- for name in columns_owned_by([owner]) -%}
            , case when {{ lead }}.{{ adapter.quote(name) }}::text not in ('', 'false') then '{{ name }}' end
        {%- endfor -%}
    ], null)
{%- endmacro %}


{# The first of these tags that is not blank. #}
{% macro first_tag(tags, keys) -%}
    coalesce({% for key in keys %}nullif(btrim({{ tags }} ->> '{{ key }}'), ''), {% endfor %}'')
{%- endmacro %}


{# The tags that each plainly copied field is read from, best first. #}
{% macro field_tags() -%}
    {{ return({
        'subcategory': ['cuisine', 'tourism:type', 'brand', 'operator'],
        'website': ['website', 'contact:website'],
        'phone': ['phone', 'contact:phone'],
        'email': ['email', 'contact:email'],
        'city': ['addr:city', 'addr:town', 'addr:village', 'addr:municipality', 'addr:hamlet'],
        'area': ['addr:suburb', 'addr:district', 'addr:neighbourhood', 'addr:county'],
        'state_region': ['addr:state', 'addr:province', 'addr:region', 'addr:state_district'],
        'postcode': ['addr:postcode'],
        'lead_country': ['addr:country', 'is_in:country'],
    }) }}
{%- endmacro %}


{% macro field_tag(tags, field) -%}
    {{ first_tag(tags, field_tags()[field]) }}
{%- endmacro %}


{% macro osm_ref(osm_type, osm_id) -%}
    ({{ osm_type }} || '/' || {{ osm_id }})
{%- endmacro %}
