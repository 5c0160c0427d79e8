{# The ownership seeds as literals, so that the safety function reads no table. #}
{% macro column_owners(only=none) -%}
    {%- set where = "owner in ('" ~ only | join("', '") ~ "')" if only else 'true' -%}
    {{ seed_lookup('field_ownership', 'column_name', 'owner', where) }}
{%- endmacro %}


{% macro marker_rows() -%}
    {%- set rows = query_seed(
        'workflow_markers', "quote_literal(coalesce(jsonb_agg(seed order by column_name collate \"C\", safety_check), '[]'))"
    ) -%}
    jsonb_to_recordset({{ rows[0] if rows else "'[]'" }}) as markers (column_name text, safety_check text, claims text)
{%- endmacro %}


{# Null, blank and false are no value. Anything else is someone's work. #}
{% macro has_value(value) -%}
    coalesce(({{ value }}) not in ('null', '""', 'false'), false)
{%- endmacro %}


{# A JSON value as text, where all that is no value is a blank. #}
{% macro as_text(value) -%}
    case when {{ has_value(value) }} then ({{ value }}) #>> '{}' else '' end
{%- endmacro %}


{# The fields that a refresh may write. #}
{% macro refreshed_fields() -%}
    {{ return(columns_owned_by(['source_value', 'source_id', 'source_tags', 'ride_along'])) }}
{%- endmacro %}


{% macro absent_fields() -%}
    (select raw.absent_fields())
{%- endmacro %}


{# The absent fields, and those whose column would refuse our values. #}
{% macro unwritable_fields() -%}
    (select raw.unwritable_fields())
{%- endmacro %}


{# For each field, the values that it holds without anyone's write: a default, or a blank for want of a column. #}
{% macro unwritten_values() -%}
    (select raw.column_fact('unwritten_values'))
{%- endmacro %}


{# A scraper's visit sends at least one of these, and a hand edit neither. #}
{% macro visit_fields() -%}
    {{ column_array(['scraped_at', 'raw_tags_json']) }}
{%- endmacro %}


{% macro columns_owned_by(owners) -%}
    {{ return(query_seed('field_ownership', 'column_name', "where owner in ('" ~ owners | join("', '") ~ "')") | sort) }}
{%- endmacro %}


{% macro columns_stamped_with(stamps) -%}
    {{ return(query_seed('field_ownership', 'column_name', "where stamp in ('" ~ stamps | join("', '") ~ "')") | sort) }}
{%- endmacro %}


{% macro column_array(names) -%}
    '{ {{- names | join(',') -}} }'::text[]
{%- endmacro %}


{# The thirteen fields that an object's tags give. #}
{% macro source_value_fields() -%}
    {{ return(columns_owned_by(['source_value']) or ['name']) }}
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


{# The tags that the old scraper read each plainly copied field from, best first. Only they prove a blank. #}
{% macro field_tags() -%}
    {{ return({
        'subcategory': ['cuisine', 'tourism:type', 'brand', 'operator'],
        'website': ['website', 'contact:website'],
        'phone': ['phone', 'contact:phone'],
        'email': ['email', 'contact:email'],
        'city': ['addr:city', 'addr:town', 'addr:village', 'addr:municipality', 'addr:hamlet'],
        'area': [
            'addr:suburb', 'addr:district', 'addr:city_district', 'addr:neighbourhood', 'addr:neighborhood',
            'addr:quarter', 'addr:county',
        ],
        'state_region': ['addr:state', 'addr:province', 'addr:region', 'addr:state_district'],
        'postcode': ['addr:postcode'],
        'lead_country': ['addr:country', 'is_in:country'],
    }) }}
{%- endmacro %}


{# Those tags, then the ones that it did not know. #}
{% macro all_field_tags(field) -%}
    {{ return(field_tags()[field] + {
        'website': ['url'],
        'phone': ['mobile', 'contact:mobile', 'phone:mobile'],
        'city': ['contact:city'],
        'postcode': ['contact:postcode'],
    }.get(field, [])) }}
{%- endmacro %}


{% macro field_tag(tags, field) -%}
    {{ first_tag(tags, all_field_tags(field)) }}
{%- endmacro %}


{# All that these tags hold, as one list. #}
{% macro every_field_tag(tags, field) -%}
    nullif(concat_ws('; '{% for key in all_field_tags(field) %}, {{ tags }} ->> '{{ key }}'{% endfor %}), '')
{%- endmacro %}


{% macro osm_ref(osm_type, osm_id) -%}
    ({{ osm_type }} || '/' || {{ osm_id }})
{%- endmacro %}


{# Without the white space that JavaScript's trim() takes off, which is more than btrim() knows. #}
{% macro trimmed(text) -%}
    btrim({{ text }}, E' \t\n\x0b\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff')
{%- endmacro %}
