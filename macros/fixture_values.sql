{# Lets a unit test write a jsonb value as a YAML mapping or list, and an array as a YAML list. #}
{% macro postgres__safe_cast(field, type) -%}
    {%- if field is iterable and field is not string -%}
        {%- set json = dbt.string_literal(dbt.escape_single_quotes(tojson(field))) -%}
        {%- set field = 'array(select jsonb_array_elements_text(' ~ json ~ '))' if type.endswith('[]') else json -%}
    {%- endif -%}
    cast({{ field }} as {{ type }})
{%- endmacro %}
