-- What the map shows of one entry, by the functions that plans use.
select presence, tags,
    {{ shared }}.lifecycle(tags, newest.data_time) as lifecycle,
    {{ shared }}.business_category(tags) is not null as has_trade,
    greatest(1, min_missing_snapshots - (presence ->> 'missing_snapshots')::integer) as maps_to_go,
    (
        -- The first day by which it would have waited long enough, were there a map without it every day.
        select min(day) from generate_series(
            newest.data_time + interval '1 day',
            newest.data_time + make_interval(days => min_missing_days + 31 * min_missing_snapshots), '1 day'
        ) as day
        where presence -> 'holds' ?| array['too_few_snapshots', 'too_recent']
            and day >= last_seen.seen_at + make_interval(days => min_missing_days)
            and {{ shared }}.count_absences(
                newest.absences || array(select generate_series(newest.data_time + interval '1 day', day, '1 day'))
            ) >= min_missing_snapshots
    ) as gone_from
from {{ shared }}.recorded_presence(:osm_type, :osm_id) as presence
cross join raw.setting
cross join lateral (
    select max(data_time) as data_time,
        array_agg(data_time) filter (where data_time >= (presence ->> 'first_missing_at')::timestamptz) as absences
    from ledger.source_snapshot where is_in_sequence and region_id = presence ->> 'region_id'
) as newest
cross join (
    select max(last_seen_at) as seen_at from ledger.osm_source_presence where osm_type = :osm_type and osm_id = :osm_id
) as last_seen
left join (
    select tags from raw.osm_object where osm_type = :osm_type and osm_id = :osm_id
    order by last_seen_at desc nulls first, first_seen_at desc limit 1
) as last_version on true
