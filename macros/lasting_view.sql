{#
    dbt's own view is dropped and made anew, which takes with it the grants and every view that a user has built on it.
    This one is replaced in place, so a column can only be added, and only at the end.
#}
{% materialization lasting_view, adapter='postgres' %}
    {%- set relation = this.incorporate(type='view') -%}
    {% call statement('main') %}
        {{ create_view_as(relation, sql) | replace('create view', 'create or replace view', 1) }}
    {% endcall %}
    {% do persist_docs(relation, model) %}
    {{ adapter.commit() }}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
