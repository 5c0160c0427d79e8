{% macro forget_outdated_leads() -%}
    {%- set leads = ref('stg_leads') -%}
    {%- if is_incremental() -%}
        delete from {{ this }} as cached
        where not exists (
            select from {{ leads }} as leads
            where leads.noco_record_id = cached.noco_record_id and leads.loaded_in = cached.loaded_in
        )
    {%- endif -%}
{%- endmacro %}


{% macro text_columns_of(relation) -%}
    {%- set names = [] -%}
    {%- for column in adapter.get_columns_in_relation(relation) if column.is_string() -%}
        {%- do names.append(column.name) -%}
    {%- endfor -%}
    {{ return(names or ['name']) }}
{%- endmacro %}


{# In bytes, which PostgreSQL knows without reading a long value. #}
{% macro longest_value(columns) -%}
    greatest({% for column in columns %}octet_length({{ adapter.quote(column) }}){{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}
