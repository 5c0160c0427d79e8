-- The first absence counts. After it, only one at least 25 days later than the last that counted.
with recursive counted (data_time) as (
    select min(absences.data_time) from unnest(absent_at) as absences (data_time)
    union all
    select (
        select min(absences.data_time)
        from unnest(absent_at) as absences (data_time)
        where absences.data_time - counted.data_time >= interval '25 days'
    )
    from counted
    where counted.data_time is not null
)

select count(data_time)::integer from counted
