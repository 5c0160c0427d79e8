{#
    Stands first in a model whose table lasts from one plan to the next. Rows are replaced by `key`.

    follows     Only the keys that changed in these models are worked out again; `touched` narrows the inputs to them.
                A model that is not kept gives all its keys. `model.a, b` heeds those columns alone.
    rebuilt_by  The whole is worked out again, but only if one of these changed.

    With neither, the whole is worked out in every build, for the sake of the models that follow it.
#}
{% macro kept(key, follows=[], rebuilt_by=[]) -%}
    {%- if model.resource_type == 'model' -%}
        {%- do config(materialized='kept', meta={'key': key, 'follows': follows, 'rebuilt_by': rebuilt_by}) -%}
        {%- for name in follows + rebuilt_by %}{% do ref(name.partition('.')[0]) %}{% endfor -%}
    {%- endif -%}
{%- endmacro %}


{# Only `osmleads plan` knows that the last build was whole and had the same rules. Any other build is in full. #}
{% macro is_continued() -%}
    {{ return(var('continues_last_build', false)) }}
{%- endmacro %}


{% macro touched(relation) -%}
    {{ rows_among(relation, model.config.meta.key, companion(model.name, 'touched')) if is_continued() else relation }}
{%- endmacro %}


{# For a model that is not kept, and serves only the leads of a list. #}
{% macro leads_listed_in(list, relation) -%}
    {%- set listed = ref(list) if model.resource_type == 'model' -%}
    {{ rows_among(relation, ['noco_record_id'], listed) if is_continued() else relation }}
{%- endmacro %}


{# A kept model's changed rows, as they were and as they are. A full build has none; a unit test gives them. #}
{% macro changes_of(relation) -%}
    {%- if model.resource_type == 'unit_test' -%}
        {{ relation }}
    {%- elif is_continued() -%}
        {{ companion(relation.identifier, 'changes') }}
    {%- else -%}
        (select * from {{ relation }} where false)
    {%- endif -%}
{%- endmacro %}


{% macro rows_among(relation, key, keys) -%}
    (select * from {{ relation }} where ({{ key | join(', ') }}) in (select {{ key | join(', ') }} from {{ keys }}))
{%- endmacro %}


{# A table beside a model's own, which lasts for one build. #}
{% macro companion(name, purpose) -%}
    "{{ this.schema }}"."{{ name }}__{{ purpose }}"
{%- endmacro %}
