{#
    dbt's own statement cannot mark a function parallel safe or choose its language.
    A function asks for PL/pgSQL with `config: {meta: {language: plpgsql}}`.
#}
{% macro postgres__scalar_function_sql(target_relation) -%}
    {%- set meta = model.config.get('meta') or {} -%}
    {%- set volatility = {'deterministic': 'immutable', 'stable': 'stable'} -%}
    {{ drop_changed_function(target_relation) }}
    create or replace function {{ target_relation.render() }} ({{ formatted_scalar_function_args_sql() }})
    returns {{ model.returns.data_type }}
    language {{ meta.get('language', 'sql') }}
    {{ volatility.get(model.config.get('volatility') | string | lower | replace('functionvolatility.', ''), 'volatile') }}
    {{ 'strict' if meta.get('strict') }}
    parallel {{ meta.get('parallel', 'safe') }}
    as $function$
{#- Without the database's name, a function still works in a backup restored under another. #}
{{ model.compiled_code | replace(adapter.quote(target.database) ~ '."', '"') }}
    $function$;
{%- endmacro %}


{# `create or replace` cannot change arguments or the result, and would leave an old overload behind. #}
{% macro drop_changed_function(target_relation) -%}
    drop function if exists {{ target_relation.render() }} cascade;
{%- endmacro %}
