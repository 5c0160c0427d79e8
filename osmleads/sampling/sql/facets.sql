-- Whether the group's rows differ in each column.
with members as (
{% include 'in_group.sql' %}
)

select
    {% for by, column in columns.items() %}
    min({{ column }}) <> max({{ column }}) as {{ by }}{{ ',' if not loop.last }}
    {% endfor %}
from members
