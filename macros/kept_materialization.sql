{#
    A table that lasts from one plan to the next; macros/changes.sql has a model's side of it. When a build continues
    the last one, the rows that differ are replaced, and both versions of each are left in <model>__changes.
#}
{% materialization kept, adapter='postgres' %}
    {%- set relation = this.incorporate(type='table') -%}
    {%- if not is_continued() -%}
        {#- A vacuum or a second analysis of the new table would only take a core from the build. -#}
        {{ return(drop_and_build(
            relation, create_table(relation, 'autovacuum_vacuum_insert_threshold = -1, autovacuum_analyze_scale_factor = 2')
        )) }}
    {%- endif -%}

    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% call statement('main') %}{{ replace_changed_rows(relation, model.config.meta) }}{% endcall %}
    {{ adapter.commit() }}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}


{% macro replace_changed_rows(relation, kept) -%}
    {%- set key = kept.key | join(', ') -%}
    {%- set touched = companion(model.name, 'touched') -%}
    {%- set fresh = companion(model.name, 'fresh') -%}
    {%- set changes = companion(model.name, 'changes') -%}
    {%- set same_row -%}
        (was.{{ kept.key | join(', was.') }}) = (fresh.{{ kept.key | join(', fresh.') }}) and was *= fresh
    {%- endset -%}
    {% if kept.follows %}
        create unlogged table {{ touched }} as
        select distinct * from (
            {%- for followed in kept.follows %}
            {{ 'union all' if not loop.first }} {{ keys_touched_by(followed, key) }}
            {%- endfor %}
        ) as followed;
        analyze {{ touched }};
    {% endif %}
    do $kept$ begin
        if
            {% if kept.follows %}exists (select from {{ touched }})
            {% else %}
                {% for name in kept.rebuilt_by %}exists (select from {{ companion(name, 'changes') }}) or {% endfor %}
                {{ not kept.rebuilt_by }}
            {% endif %}
        then
            execute $model$ create unlogged table {{ fresh }} as (
                {{ sql }}
            ) $model$;
            {{ prefer_hash_joins() }};
            set local default_statistics_target = 20;
            analyze {{ fresh }} ({{ key }});
            create unlogged table {{ changes }} as
            select * from {{ relation }} as was
            where
                {% if kept.follows %}({{ key }}) in (table {{ touched }}) and{% endif %}
                not exists (select from {{ fresh }} as fresh where {{ same_row }})
            union all
            select * from {{ fresh }} as fresh where not exists (select from {{ relation }} as was where {{ same_row }});
            analyze {{ changes }};
            if exists (select from {{ changes }}) then
                delete from {{ relation }} where ({{ key }}) in (select {{ key }} from {{ changes }});
                insert into {{ relation }} select * from {{ fresh }} where ({{ key }}) in (select {{ key }} from {{ changes }});
                analyze {{ relation }};
            end if;
            drop table {{ fresh }};
        else
            create unlogged table {{ changes }} (like {{ relation }});
            analyze {{ changes }};
        end if;
    end $kept$
{%- endmacro %}


{% macro keys_touched_by(followed, key) -%}
    {%- set name, _, column = followed.partition('.') -%}
    {%- if graph.nodes['model.' ~ project_name ~ '.' ~ name].config.materialized != 'kept' -%}
        select {{ key }} from {{ ref(name) }}
    {%- elif column -%}
        select {{ key }} from {{ companion(name, 'changes') }} group by {{ key }}, {{ column }} having count(*) = 1
    {%- else -%}
        select {{ key }} from {{ companion(name, 'changes') }}
    {%- endif -%}
{%- endmacro %}
