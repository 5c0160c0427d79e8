-- A sample can share rows with a group unless one of their filters contradicts the other's.
select id from ledger.sample
where :kind::text is null or (
    kind = :kind
    and not exists (
        select from jsonb_each_text(:group_json::jsonb - 'min_score' - 'max_score') as wanted
        where group_json ->> wanted.key <> wanted.value
    )
    and (group_json ->> 'min_score')::numeric > (:group_json::jsonb ->> 'max_score')::numeric is not true
    and (group_json ->> 'max_score')::numeric < (:group_json::jsonb ->> 'min_score')::numeric is not true
)
order by exists (select from ledger.sample_event where sample_id = sample.id and event <> 'recounted') asc, id desc
limit :limit
