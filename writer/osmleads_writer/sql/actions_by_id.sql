{% include 'actions.sql' %}
where id = any(:ids)
order by id
