-- A row for each member that nobody has answered or skipped, and that is still open.
select array(
    select waiting.id
    from ledger.sample_member as member
    cross join lateral (
        select id from ledger.open_row
        where fingerprint = member.fingerprint collate "default" and kind = :kind and can_be_sampled
        limit 1  -- noqa: AM09
    ) as waiting
    where member.sample_id = :id and member.position > (
        select coalesce(max(position), 0) from ledger.sample_showing where sample_id = :id and is_right is not null
    )
)
