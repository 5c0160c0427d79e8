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
            select (coalesce(was.whole, fresh.whole)).*
            from (
                select {{ key }}, own as whole from {{ relation }} as own
                {% if kept.follows %}where ({{ key }}) in (table {{ touched }}){% endif %}
            ) as was
            full join (select {{ key }}, row(own.*)::{{ relation.include(database=false) }} as whole from {{ fresh }} as own) as fresh
                on (was.{{ kept.key | join(', was.') }}) = (fresh.{{ kept.key | join(', fresh.') }}) and was.whole *= fresh.whole
            where was.{{ kept.key[0] }} is null or fresh.{{ kept.key[0] }} is null;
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
    {%- set name, _, columns = followed.partition('.') -%}
    {%- if graph.nodes['model.' ~ project_name ~ '.' ~ name].config.materialized != 'kept' -%}
        select {{ key }} from {{ ref(name) }}
    {%- elif columns -%}
        select {{ key }} from {{ companion(name, 'changes') }} group by {{ key }}, {{ columns }} having count(*) = 1
    {%- else -%}
        select {{ key }} from {{ companion(name, 'changes') }}
    {%- endif -%}
{%- endmacro %}
