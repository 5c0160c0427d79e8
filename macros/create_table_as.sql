{# dbt's own version fills a table under contract by an insert, which PostgreSQL runs on one core. #}
{% macro postgres__create_table_as(temporary, relation, sql) -%}
    {%- if config.get('contract').enforced %}{{ get_assert_columns_equivalent(sql) }}{% endif %}
    create {{ 'temporary' if temporary else 'unlogged' if config.get('unlogged') }} table {{ relation }} as (
        {{ sql }}
    );
{%- endmacro %}
