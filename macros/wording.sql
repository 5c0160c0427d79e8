{# A reason of the seed `wordings` in words. Each further argument is SQL, and fills one `%s`. #}
{% macro words(code) -%}
    {%- if varargs | length > 1 -%}
        format({{ function('in_words') }}('{{ code }}', '%s'), {{ varargs | join(', ') }})
    {%- else -%}
        {{ function('in_words') }}('{{ code }}', {{ '(' ~ varargs[0] ~ ')::text' if varargs else 'null' }})
    {%- endif -%}
{%- endmacro %}


{# A name with an underscore, such as a column's, goes into backticks: it is quoted, and no word of ours. #}
{% macro with_names_quoted(text) -%}
    regexp_replace({{ text }}, '`?([^ ,()`]*_[^ ,()`]*)`?', '`\1`', 'g')
{%- endmacro %}
