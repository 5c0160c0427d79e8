{# <prefix>_shared, <prefix>_r_<region>, and reports or an analyst's <prefix>_reports. The target's schema is the prefix. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {%- if (target.schema | lower).split('_')[0] == 'ops' and env_var('OSMLEADS_DBT_RUNNER', '') != 'osmleads' -%}
        {{ exceptions.raise_compiler_error(
            'Plans are made under the prefix ops, so only osmleads builds there; run: eval "$(osmleads env)"'
        ) }}
    {%- endif -%}
    {%- if custom_schema_name == 'region' -%}
        {{ target.schema }}_r_{{ region_id() | replace('-', '_') }}
    {%- elif custom_schema_name == 'reports' -%}
        {{ target.schema ~ '_' if target.schema != 'ops' }}reports
    {%- else -%}
        {{ target.schema }}_shared
    {%- endif -%}
{%- endmacro %}


{# Without the variable the project still parses, for docs and linting, and builds an empty region. #}
{% macro region_id() -%}
    {%- set region = var('region', 'none') | string -%}
    {%- if not modules.re.fullmatch('[a-z][a-z0-9_-]{0,29}', region) -%}
        {{ exceptions.raise_compiler_error("'" ~ region ~ "' is no region name; see `osmleads status`.") }}
    {%- endif -%}
    {{- region -}}
{%- endmacro %}


{# The comment lets the tests replay one region's SQL for another. #}
{% macro this_region() -%}
    /* region */ '{{ region_id() }}'
{%- endmacro %}


{% macro analyze_table() -%}
    {%- if model.config.materialized in ('table', 'incremental') -%}
        {#- A fifth of the usual sample is enough for joins on keys, and a plan analyses fifty tables. -#}
        set local default_statistics_target = 20; analyze {{ this }}
    {%- endif -%}
{%- endmacro %}


{# A post-hook for the last model that reads these. Only a whole build of osmleads drops them, and never an analyst's. #}
{% macro make_room(names) -%}
    {%- if not is_analysts_build() and 'model.' ~ project_name ~ '.actions' in selected_resources -%}
        drop table {% for name in names %}{{ this.incorporate(path={'identifier': name}) }}{{ ', ' if not loop.last }}{% endfor %}
    {%- endif -%}
{%- endmacro %}
