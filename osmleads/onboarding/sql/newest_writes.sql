-- The time of the last update, and the leads that were last updated or created. One scan.
with updated as (
    select id, updated_at::timestamp from {{ leads }}
    where updated_by <> '' and updated_at between '1970-01-01' and '9999-01-01'
    order by updated_at desc limit {{ most }}
)

select
    (select max(updated_at) from updated),
    array(select id from updated
    union
    (select id from {{ leads }} order by id desc limit {{ most }}))::text[]
