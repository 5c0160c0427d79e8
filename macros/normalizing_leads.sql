{% macro forget_outdated_leads() -%}
    {%- set leads = source('raw', 'lead') -%}
    {%- if is_incremental() -%}
        {#- Apart from the delete, which would compare the two tables on one core. -#}
        create temporary table outdated_leads on commit drop as
        select noco_record_id from {{ this }} as normalized
        where not exists (
            select from {{ leads }} as leads
            where leads.id = normalized.noco_record_id and leads.loaded_in = normalized.loaded_in
        );
        analyze outdated_leads;
        delete from {{ this }} where noco_record_id in (select noco_record_id from outdated_leads)
    {%- endif -%}
{%- endmacro %}


{# A literal, so that the planner sees how few rows are newer. #}
{% macro newest_normalized_load() -%}
    {{- run_query('select coalesce(max(loaded_in), -1) from ' ~ this).rows[0][0] if execute else -1 -}}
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
