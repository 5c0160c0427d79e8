-- The named patterns that no action of a current plan has, or has as a part.
with seen as materialized (
    select distinct kind, part
    from (
        select distinct action.kind, pattern from ledger.action
        where plan_id in (select id from ledger.plan where superseded_by_plan_id is null)
    ) as patterns
    cross join unnest(ledger.pattern_parts(kind, pattern)) as part
)

select named from unnest(:patterns::text[]) as named
where not exists (select from seen where kind = :kind and ledger.covers(array[named], kind, part))
