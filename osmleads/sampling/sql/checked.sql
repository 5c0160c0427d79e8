with verdicts as (
{% include 'verdicts.sql' %}
)

select array(select current_id from verdicts where is_right is not null order by position)
