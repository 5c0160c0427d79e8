{# An analyst's build notes how it went in its region's schema, so that `osmleads diff` never shows an earlier one. #}
{% macro note_build_start() -%}
    {%- if execute and is_analysts_build() -%}
        create schema if not exists {{ build_record().schema }};
        drop table if exists {{ build_record() }};
        create unlogged table {{ build_record() }} as
        select
            '{{ run_started_at }}'::timestamptz as started_at,
            '{{ escape_single_quotes(invocation_args_dict.project_dir | string) }}' as project_dir,
            coalesce(max(journal_mark), 0) as journal_mark,
            null::jsonb as outcome
        from raw.lead_snapshot
    {%- endif -%}
{%- endmacro %}


{% macro note_build_end(results) -%}
    {%- if execute and is_analysts_build() -%}
        {%- set statuses, outcome = {}, {'failed': [], 'unbuilt': [], 'left_out': []} -%}
        {%- for result in results -%}
            {%- do statuses.update({result.node.unique_id: result.status}) -%}
            {%- do outcome.failed.append(result.node.name) if result.status in ('error', 'fail') -%}
        {%- endfor -%}
        {%- for id, node in dict(graph.nodes, **graph.functions).items()
            if node.resource_type in ('model', 'seed', 'function') and node.config.materialized != 'ephemeral'
            and 'reports' not in node.tags and statuses.get(id) != 'success' -%}
            {%- do outcome['unbuilt' if id in statuses else 'left_out'].append(node.name) -%}
        {%- endfor -%}
        update {{ build_record() }} set outcome = '{{ escape_single_quotes(tojson(outcome)) }}'
    {%- endif -%}
{%- endmacro %}


{% macro is_analysts_build() -%}
    {{ return(flags.WHICH in ('build', 'run') and target.schema != 'ops') }}
{%- endmacro %}


{% macro build_record() -%}
    {{ return(api.Relation.create(schema=generate_schema_name('region', none), identifier='build_record')) }}
{%- endmacro %}
