with members as (
{% include 'in_group.sql' %}
)

select distinct id from members where id > :after order by id limit :limit
