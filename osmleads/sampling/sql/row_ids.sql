-- The counts tell which chunks hold any of its rows. They are read in order, and only until the page is full.
with members as not materialized (
{% include 'in_group.sql' %}
),

chunks as (
    select distinct chunk from ledger.row_count
    where
        state = 'open' and kind = :kind and is_finding = :is_finding and region_id is not distinct from :region
        and (purpose = :purpose or :purpose::text is null)
        and (:pattern = any(patterns) or :pattern::text is null)
        and chunk >= ledger.chunk_of(:after)
    order by chunk
)

select wanted.id
from chunks
cross join ledger.ids_in(chunks.chunk) as wanted (id)
where wanted.id > :after and exists (select from members where members.id = wanted.id offset 0)
order by chunks.chunk, wanted.id
limit :limit
