{#
    dbt's own way builds beside the old table and renames twice, which for a small region takes longer than the
    query. No view depends on these tables, so one transaction can drop and build.
#}
{% materialization table, adapter='postgres' %}
    {%- set relation = this.incorporate(type='table') -%}
    {%- set existing = load_cached_relation(this) -%}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% call statement('main') %}
        drop {{ 'view' if existing and existing.is_view else 'table' }} if exists {{ relation }} cascade;
        {{ create_table_as(false, relation, sql) }}
        -- It is analysed at once and never changes, so a vacuum would only take a core from the build.
        alter table {{ relation }} set (autovacuum_enabled = false);
    {% endcall %}
    {% do create_indexes(relation) %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do apply_grants(relation, config.get('grants'), should_revoke=false) %}
    {% do persist_docs(relation, model) %}
    {{ adapter.commit() }}
    {{ run_hooks(post_hooks, inside_transaction=false) }}

    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
