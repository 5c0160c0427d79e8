{#
    dbt's own statement cannot mark a function parallel safe or choose its language.
    A function asks for PL/pgSQL with `config: {meta: {language: plpgsql}}`.

    PostgreSQL sets a SQL function's expressions up anew at each call, and those of PL/pgSQL once a transaction.
    So a long `select` of one expression, without `from` or subquery, says `meta: {is_one_expression: true}`.
    One that says `runs_models` is planned once for all leads, since planning it takes far longer than running it.
#}
{% macro postgres__scalar_function_sql(target_relation) -%}
    {%- set meta = model.config.get('meta') or {} -%}
    {%- set volatility = {'deterministic': 'immutable', 'stable': 'stable'} -%}
    {#- Without the database's name, a function still works in a backup restored under another. -#}
    {%- set body = model.compiled_code | replace(adapter.quote(target.database) ~ '."', '"') -%}
    {%- if meta.get('is_one_expression') -%}
        {%- set body = modules.re.sub('(?m)^select', 'begin return', body, count=1) ~ '\n;\nend' -%}
    {%- endif -%}
    {{ drop_changed_function(target_relation) }}
    create or replace function {{ target_relation.render() }} ({{ formatted_scalar_function_args_sql() }})
    returns {{ model.returns.data_type }}
    language {{ 'plpgsql' if meta.get('is_one_expression') else meta.get('language', 'sql') }}
    {{ volatility.get(model.config.get('volatility') | string | lower | replace('functionvolatility.', ''), 'volatile') }}
    {{ 'strict' if meta.get('strict') }}
    parallel {{ meta.get('parallel', 'safe') }}
    {{ 'set jit = off set plan_cache_mode = force_generic_plan' if meta.get('runs_models') }}
    as $function$
{{ body }}
    $function$;
{%- endmacro %}


{# `create or replace` cannot change arguments or the result, and would leave an old overload behind. #}
{% macro drop_changed_function(target_relation) -%}
    drop function if exists {{ target_relation.render() }} cascade;
{%- endmacro %}
