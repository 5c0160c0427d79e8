{#
    dbt's own way builds beside the old table and renames twice, which for a small region takes longer than the
    query. No view depends on these tables, so one transaction can drop and build.
#}
{% materialization table, adapter='postgres' %}
    {%- set relation = this.incorporate(type='table') -%}
    {#- It is analysed at once and never changes, so a vacuum would only take a core from the build. -#}
    {{ return(drop_and_build(relation, create_table(relation, 'autovacuum_enabled = false'))) }}
{% endmaterialization %}


{# Replacing a function drops the views that call it, so dbt's own way would rename a view that is gone. #}
{% materialization view, adapter='postgres' %}
    {%- set relation = this.incorporate(type='view') -%}
    {{ return(drop_and_build(relation, create_view_as(relation, sql))) }}
{% endmaterialization %}


{# Keeps its grants and the views that others have built on it. So a column can only be added, and only at the end. #}
{% materialization lasting_view, adapter='postgres' %}
    {%- set relation = this.incorporate(type='view') -%}
    {% call statement('main') %}
        {{ create_view_as(relation, sql) | replace('create view', 'create or replace view', 1) }}
    {% endcall %}
    {% do persist_docs(relation, model) %}
    {{ adapter.commit() }}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}


{% macro create_table(relation, options) %}
    {{ postgres__create_table_as(false, relation, sql) }}
    alter table {{ relation }} set ({{ options }});
{% endmacro %}


{% macro drop_and_build(relation, create_sql) %}
    {%- set existing = load_cached_relation(this) -%}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% call statement('main') %}
        drop {{ 'view' if (existing or relation).is_view else 'table' }} if exists {{ relation }} cascade;
        {{ create_sql }}
    {% endcall %}
    {% if relation.is_table %}
        {% do create_indexes(relation) %}
    {% endif %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do apply_grants(relation, config.get('grants'), should_revoke=false) %}
    {% do persist_docs(relation, model) %}
    {{ adapter.commit() }}
    {{ run_hooks(post_hooks, inside_transaction=false) }}

    {{ return({'relations': [relation]}) }}
{% endmacro %}
