-- The home page adds up counts that are stored by chunk: the candidates and actions of 256 consecutive ids.
-- A change marks the chunks that it may touch. A marked chunk is counted when it is read, so `ledger.row_count` is
-- always exact. Once more than a few are marked, the next commit stores their counts, unless another is at it.
-- A migration that changes what is counted must mark all chunks, as the last statement here does.
-- depends: 0028_groups

create function ledger.chunk_of(id bigint) returns bigint language sql immutable parallel safe return id / 256;

-- Rows are looked up one by one, which no stale statistics can turn into a scan for each chunk.
create function ledger.ids_in(chunk bigint) returns setof bigint
language sql immutable parallel safe rows 256
begin atomic
    select generate_series(chunk * 256, chunk * 256 + 255);
end;

-- What has become of an action, apart from waiting. It may be in several states, or in none.
-- `action_state` is slow to ask, so it is asked last, and within `case`.
create view ledger.action_progress as
select action.id, action.plan_id, content.kind, progress.*
from ledger.plan_action as action
join ledger.action_content as content on content.id = action.content_id
join ledger.plan on plan.id = action.plan_id
cross join lateral (
    select 'applied' as state, recorded_at as applied_at, null::bigint as standing_approval_id
    from ledger.write_journal where action_id = action.id and event = 'applied'

    union all

    select 'to apply', null, null
    from (select * from ledger.action_decision where action_id = action.id order by id desc limit 1) as own
    where plan.superseded_by_plan_id is null and case
        when own.decision <> 'approved'
            or exists (select from ledger.write_journal where action_id = action.id and event in ('applied', 'skipped'))
            or exists (select from ledger.lapsed_decision where decision_id = own.id)
            or exists (select from ledger.outdated_action where action_id = action.id)
            or own.standing_approval_id is not null
            and own.standing_approval_id not in (select id from ledger.standing_approval_in_force)
            then false
        when exists (
            select from ledger.action as twin
            join ledger.action_decision as said on said.action_id = twin.id and said.decision = 'rejected'
            where twin.osm_id = content.osm_id
        ) then (select decision is distinct from 'rejected' from ledger.action_state where action_id = action.id)
        else true
    end

    union all

    select 'outdated', null, null
    where case
        when plan.superseded_by_plan_id is null
            and exists (select from ledger.outdated_action where action_id = action.id)
        then (
            select outcome = 'outdated' and decision is distinct from 'rejected'
            from ledger.action_state where action_id = action.id
        )
    end

    union all

    -- As `apply` counts them against its limit.
    select 'accepted delete', null, null
    where case
        when content.kind = 'delete' and exists (select from ledger.action_decision where action_id = action.id)
        then (
            select decision = 'approved' and outcome is distinct from 'outdated'
            from ledger.action_state where action_id = action.id
        )
    end

    union all

    -- Its state can change by the clock alone.
    select 'unwritten under a standing approval', null, standing_approval_id
    from ledger.action_decision
    where action_id = action.id and plan.superseded_by_plan_id is null and case
        when standing_approval_id in (select id from ledger.standing_approval_in_force)
        then (select event from ledger.write_journal where action_id = action.id order by id desc limit 1)
            is distinct from 'applied'
    end
) as progress;

-- The few writes that did not happen are not stored: they are counted when asked for.
create index on ledger.write_journal (action_id) where event in ('skipped', 'failed');

create table ledger.stored_count (
    chunk bigint not null,
    state text not null,
    kind text,
    purpose text,
    is_finding boolean,
    -- Open rows are counted for each region, and under null for all together.
    region_id text,
    plan_id bigint,
    standing_approval_id bigint,
    total bigint not null,
    suggested bigint,
    can_be_sampled boolean,
    patterns text[],
    last_applied_at timestamptz
);
create index on ledger.stored_count (chunk);
create index on ledger.stored_count (standing_approval_id) where standing_approval_id is not null;

create function ledger.count_chunk(of_chunk bigint) returns setof ledger.stored_count
language sql stable parallel safe
begin atomic
    select
        of_chunk, 'open', kind, purpose, is_finding, place.region_id, null::bigint, null::bigint, count(distinct id),
        count(distinct id) filter (where is_suggested), bool_or(can_be_sampled), array_agg(distinct pattern),
        null::timestamptz
    from ledger.ids_in(of_chunk) as id
    cross join lateral (
        select kind, purpose, is_finding, region_id, is_suggested, can_be_sampled, pattern, yields_in
        from ledger.open_row where open_row.id = id.id offset 0
    ) as waiting
    cross join lateral (
        values (waiting.region_id, waiting.region_id <> all(yields_in)), (null, yields_in = '{}')
    ) as place (region_id, is_listed)
    where is_listed
    group by kind, purpose, is_finding, place.region_id

    union all

    select of_chunk, 'answered', null, null, null, region_id, null, null, count(*), null, null, null, null
    from ledger.ids_in(of_chunk) as id
    cross join lateral (select region_id from ledger.listed_candidate where candidate_id = id.id offset 0) as listed
    where (select reviewed_at is not null from ledger.stored_candidate where stored_candidate.id = id.id)
    group by region_id

    union all

    select
        of_chunk, state, kind, null, null, null, plan_id, standing_approval_id, count(*), null, null, null,
        max(applied_at)
    from ledger.ids_in(of_chunk) as id
    cross join lateral (select * from ledger.action_progress where action_progress.id = id.id offset 0) as progress
    group by state, kind, plan_id, standing_approval_id;
end;

create table ledger.chunk_mark (chunks bigint[] not null);

create view ledger.stale_chunk as
select unnest(chunks) as chunk from ledger.chunk_mark
union
select chunk from ledger.stored_count
where standing_approval_id is not null
    and standing_approval_id not in (select id from ledger.standing_approval_in_force);

create view ledger.row_count as
select * from ledger.stored_count where chunk not in (select chunk from ledger.stale_chunk)
union all
select counted.* from ledger.stale_chunk cross join ledger.count_chunk(stale_chunk.chunk) as counted;

-- One statement, so that it clears the marks of exactly those changes that it has counted. That takes a snapshot
-- from after the last count, and so read committed. A plan that was kept would be one for the tables' earlier sizes.
create function ledger.store_counts() returns void language plpgsql set plan_cache_mode = force_custom_plan as $$
begin
    if current_setting('transaction_isolation') = 'read committed'
        and pg_try_advisory_xact_lock(hashtextextended('osmleads counting', 0))
    then
        with stale as (select chunk from ledger.stale_chunk),
        unmarked as (delete from ledger.chunk_mark),
        dropped as (delete from ledger.stored_count where chunk = any(array(select chunk from stale)))
        insert into ledger.stored_count
        select counted.* from stale cross join ledger.count_chunk(stale.chunk) as counted;
    end if;
end
$$;

create function ledger.store_counts_if_due() returns trigger language plpgsql as $$
begin
    if (select count(*) > 4 from ledger.stale_chunk) or (select count(*) > 50 from ledger.chunk_mark) then
        perform ledger.store_counts();
    end if;
    return null;
end
$$;
create constraint trigger store_counts_if_due after insert on ledger.chunk_mark
initially deferred for each row execute function ledger.store_counts_if_due();

-- The same change in any plan, itself included.
create function ledger.twins_of(action_id bigint) returns setof bigint
language sql stable rows 2
begin atomic
    select twin.id
    from ledger.action
    cross join lateral (select id from ledger.action_content where fingerprint = action.fingerprint offset 0) as content
    cross join lateral (select id from ledger.plan_action where content_id = content.id offset 0) as twin
    where action.id = action_id;
end;

create function ledger.touched_by_plan(of_plan bigint) returns setof bigint
language sql stable
begin atomic
    select id from ledger.plan_action where plan_id = of_plan
    union all
    select twin
    from ledger.plan_action cross join ledger.twins_of(id) as twin
    where plan_id = of_plan
        and (content_id in (select id from ledger.action_content where evidence_json ? 'suspicion')) is true;
end;

create function ledger.touched_by_candidate(candidate_id bigint) returns setof bigint
language sql stable rows 2
begin atomic
    select candidate_id
    union all
    select other.id
    from ledger.stored_candidate as side
    cross join lateral (
        select id from ledger.stored_candidate
        where (noco_record_id = side.noco_record_id or candidate_osm_id = side.candidate_osm_id) and kind = 'collision'
        offset 0
    ) as other
    where side.id = candidate_id and side.kind = 'collision';
end;

-- Its argument is a query of the ids whose state the rows in `changed` may have changed.
create function ledger.mark_chunks() returns trigger language plpgsql as $$
begin
    if exists (select from changed) then
        execute format(
            'insert into ledger.chunk_mark '
            'select array_agg(distinct ledger.chunk_of(id)) from (%s) as touched (id) having count(*) > 0',
            tg_argv[0]
        );
    end if;
    return null;
end
$$;

-- Every table that the counts are worked out from, but for those that change only with one of these.
do $$
declare
    source record;
begin
    for source in
        select name, unnest(events::text[]) as event, touched from (values
            ('listed_candidate', '{insert, update, delete}',
                'select id from changed, ledger.touched_by_candidate(candidate_id) as id'),
            ('stored_candidate', '{update}', 'select other from changed, ledger.touched_by_candidate(id) as other'),
            ('plan', '{insert, update}', 'select action from changed, ledger.touched_by_plan(id) as action'),
            ('region_decision', '{insert}', '
                select action from changed join ledger.plan using (region_id), ledger.touched_by_plan(plan.id) as action
                where superseded_by_plan_id is null
                union all
                select other from changed join ledger.listed_candidate using (region_id),
                    ledger.touched_by_candidate(candidate_id) as other'),
            -- A rejection holds in every plan, until any later decision on the same change.
            ('action_decision', '{insert}', '
                select action_id from changed
                union all
                select unnest(twins) from changed, lateral (
                    select array_agg(twin) as twins from ledger.twins_of(changed.action_id) as twin
                    having bool_or(exists (
                        select from ledger.action_decision where action_id = twin and decision = ''rejected'' offset 0
                    ))
                ) as rejected'),
            ('lapsed_decision', '{insert}',
                'select (select action_id from ledger.action_decision where id = decision_id) from changed'),
            ('outdated_action', '{insert}', 'select action_id from changed'),
            ('write_journal', '{insert}', 'select action_id from changed'),
            ('standing_approval', '{update}', '
                select ledger.ids_in(chunk) from ledger.stored_count
                where standing_approval_id in (select id from changed)'),
            -- To accept the tombstone of an undone create lifts its rejection.
            ('osm_lead_tombstone', '{update}', '
                select twin from changed, lateral (
                    select action_id from ledger.write_journal
                    where noco_record_id = previous_noco_record_id and event = ''applied'' offset 0
                ) as written, ledger.twins_of(action_id) as twin')
        ) as sources (name, events, touched)
    loop
        execute format(
            'create trigger mark_chunks_on_%1$s after %1$s on ledger.%2$I referencing %3$s table as changed '
            'for each statement execute function ledger.mark_chunks(%4$L)',
            source.event, source.name, case source.event when 'delete' then 'old' else 'new' end, source.touched
        );
    end loop;
end
$$;

insert into ledger.chunk_mark
select array_agg(distinct ledger.chunk_of(id))
from (select id from ledger.plan_action union all select candidate_id from ledger.listed_candidate) as ids
having count(*) > 0;
