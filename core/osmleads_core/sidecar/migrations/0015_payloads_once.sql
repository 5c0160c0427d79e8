-- Tags are stored once, by their hash. Tables that held copies become views of narrow ones.
-- depends: 0014_unstamped_rows

-- Puts a view in a table's place. Its readers, and the views and functions built on it, move to the view.
create procedure ledger.replace_by_view(old regclass, query text) language plpgsql as $$
declare
    name text := (pg_identify_object('pg_class'::regclass, old, 0)).identity;
    later text[] := array(
        select format(
            'create or replace view %s %s as %s', ev_class::regclass,
            'with (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(ev_class)
        )
        from pg_depend
        join pg_rewrite on (classid, objid) = ('pg_rewrite'::regclass, pg_rewrite.oid)
        join pg_class on pg_class.oid = ev_class and relkind = 'v'
        where refobjid = old
        union
        select pg_get_functiondef(objid) from pg_depend where classid = 'pg_proc'::regclass and refobjid = old
        union
        select format('grant select on %s to %s', name, coalesce(nullif(grantee, 0)::regrole::text, 'public'))
        from pg_class, aclexplode(relacl)
        where oid = old and privilege_type = 'SELECT'
    );
    command text;
begin
    execute format('alter table %s rename to replaced', old);
    execute format('create view %s as %s', name, query);
    foreach command in array later loop
        execute command;
    end loop;
    execute format('drop table %s', old);
end
$$;

-- The key is `md5(tags::text)::uuid`.
create table ledger.osm_tags (
    tags_hash uuid primary key,
    tags jsonb not null
);

-- One row for each stretch of snapshots in which an object kept its tags and position.
create table raw.osm_span (
    osm_id bigint not null,
    first_seen_at timestamptz not null,
    -- Null while the region's newest snapshot still holds it, so an unchanged object costs no write.
    last_seen_at timestamptz,
    osm_version bigint,
    lat double precision,
    lon double precision,
    tags_hash uuid not null,
    region_id text not null,
    osm_type ledger.osm_type not null,
    first_snapshot_id text not null,
    last_snapshot_id text
);
insert into ledger.osm_tags select md5(tags::text)::uuid, tags from raw.osm_object on conflict do nothing;
insert into raw.osm_span
select
    osm_id, first_seen_at, last_seen_at, osm_version, lat, lon, md5(tags::text)::uuid, region_id, osm_type,
    first_snapshot_id, last_snapshot_id
from raw.osm_object;
alter table raw.osm_span add primary key (osm_id, osm_type, region_id, first_seen_at);
create index on raw.osm_span (region_id);
create index on raw.osm_span (lat, lon);

-- Here and below, a left join on a key is skipped by a query that asks for none of its columns.
call ledger.replace_by_view('raw.osm_object', $$
    select
        region_id, osm_type, osm_id, first_seen_at, first_snapshot_id, last_seen_at, last_snapshot_id, osm_version,
        tags, lat, lon, tags_hash
    from raw.osm_span
    left join ledger.osm_tags using (tags_hash)
$$);

-- Every column that refers to `ledger.osm_tags`. A foreign key would lock, and so rewrite, each row that it checks.
create view ledger.tags_in_use as
select tags_hash from raw.osm_span;

create function ledger.keep_used_tags() returns trigger language plpgsql as $$
begin
    if exists (select tags_hash from removed intersect select tags_hash from ledger.tags_in_use) then
        raise exception 'ledger.osm_tags is history: tags that are in use cannot be deleted'
            using errcode = 'integrity_constraint_violation';
    end if;
    return null;
end
$$;
call ledger.keep_history('osm_tags');
drop trigger keep_rows on ledger.osm_tags;
create trigger keep_rows after delete on ledger.osm_tags
referencing old table as removed for each statement execute function ledger.keep_used_tags();

analyze ledger.osm_tags (tags_hash), raw.osm_span;
