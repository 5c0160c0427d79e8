with members as not materialized (
{% include 'in_group.sql' %}
)

{% if is_counted %}
-- The counts tell which chunks hold any of its rows. They are read in order, and only until the page is full.
select wanted.id
from (
    select distinct chunk from ledger.row_count
    where
        state = 'open' and kind = :kind and is_finding = :is_finding and region_id is not distinct from :region
        and (purpose = :purpose or :purpose::text is null)
        and (:pattern = any(patterns) or :pattern::text is null)
        and chunk >= ledger.chunk_of(:after)
    order by chunk
) as chunks
cross join ledger.ids_in(chunks.chunk) as wanted (id)
where wanted.id > :after and exists (select from members where members.id = wanted.id offset 0)  -- noqa: AM09
order by chunks.chunk, wanted.id
limit :limit
{% else %}
select distinct id from members where id > :after order by id limit :limit
{% endif %}
