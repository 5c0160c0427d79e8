-- The open rows of a group, with one side of each collision. A filter that is null lets all pass.
select * from ledger.open_row
where kind = :kind and is_finding = :is_finding
    and (pattern = :pattern or :pattern::text is null)
    and (region_id = :region or :region::text is null)
    and (score >= :min_score or :min_score::numeric is null)
    and (score <= :max_score or :max_score::numeric is null)
    and (reasons = :reasons or :reasons::text is null)
    -- Outside `coalesce`, the planner would expect each of these to keep one row in two hundred.
    and coalesce(purpose = :purpose, true) and coalesce(:region <> all(yields_in), yields_in = '{}')
