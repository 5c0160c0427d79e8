{# A model has one row for each value of these columns, and only those in `nullable` are ever null. #}
{% test grain(model, columns, nullable=[]) %}
    select {{ columns | join(', ') }}, count(*) as row_count
    from {{ model }}
    group by {{ columns | join(', ') }}
    having count(*) > 1 {%- for column in columns if column not in nullable %} or {{ column }} is null{% endfor %}
{% endtest %}
