-- One region's leads, objects and candidates. A tenth of its rows is decided, and half of its approvals applied.
with numbers as materialized (
    select
        n, left(md5(n::text), 12) as word, 35 + :place * 0.2 + sin(n * 7.1) * 0.02 as lat, 10 + cos(n) * 0.03 as lon,
        jsonb_build_object(
            'name', 'Café ' || left(md5(n::text), 12), 'category', 'cafe', 'city', 'Musterstadt', 'postcode', '60311',
            'address', mod(n, 200) || ' Musterstraße, Musterstadt', 'phone', '+49 69 ' || 1000000 + n,
            'website', 'https://www.' || left(md5(n::text), 12) || '.example/'
        ) as fields,
        round(1 - (mod(n * 37, 1000) / 1000.0) ^ 2, 3) as score,
        case when mod(n, 9973) = 0 then 'remap' when mod(n, 20) = 1 then 'collision' else 'match' end as kind
    from generate_series(:first::bigint, :last::bigint) as n
),

leads as (
    insert into raw.lead (id, loaded_in, source, country_code, name, category, city, address, phone, website)
    select
        n, 1, 'gmaps', 'DE', fields ->> 'name', 'cafe', 'Musterstadt', fields ->> 'address', fields ->> 'phone',
        fields ->> 'website'
    from numbers
),

tags as (
    insert into ledger.osm_tags
    select md5(word)::uuid, jsonb_build_object('amenity', 'cafe', 'name', word) from numbers
),

objects as (
    insert into raw.osm_span (region_id, osm_type, osm_id, first_seen_at, first_snapshot_id, tags_hash, lat, lon)
    select :region, 'node', n, now(), :region, md5(word)::uuid, lat, lon from numbers
),

known as (
    insert into ledger.stored_object (osm_type, osm_id, tags_hash) select 'node', n, md5(word)::uuid from numbers
),

candidates as (
    insert into ledger.stored_candidate (
        noco_table_id, noco_record_id, candidate_osm_type, candidate_osm_id, result_status, proposed_outcome,
        confidence, evidence_json, run_id, created_at, kind, match_rank, is_suggested, compared_hash, fingerprint,
        is_question, review_outcome, reviewed_by, reviewed_at, pattern
    )
    select
        'm1', n, 'node', n, 'ambiguous', 'high_confidence', score,
        jsonb_build_object(
            'lead', fields || '{"source": "gmaps"}', 'object', fields - 'phone' || jsonb_build_object('name', word),
            'reasons', array['similar_name', 'same_address'], 'named_objects', '[]'::jsonb,
            'normalized', jsonb_build_object(
                'lead', jsonb_build_object('name_key', word, 'lat', lat + 0.0002, 'lon', lon),
                'object', jsonb_build_object('name_key', word, 'lat', lat, 'lon', lon)
            )
        ),
        :region, now(), kind, 7, mod(n, 7) > 0, word, md5('candidate' || n), mod(n, 3) > 0,
        case when n > :last_open then 'rejected' end,
        case when n > :last_open then 'Ann' end,
        case when n > :last_open then now() end,
        ops_shared.candidate_pattern(kind, 'high_confidence', score, 7, mod(n, 7) > 0)
    from numbers
    returning id
),

approvals as (
    insert into ledger.action_decision (action_id, decision, decided_by, action_hash)
    select
        id, case when mod(id, 50) = 0 then 'rejected' else 'approved' end, 'Ann', ledger.action_hash(action)
    from ledger.action
    where plan_id = :plan_id and osm_id > 9000000000 + :last_open
    returning action_id, decision
),

writes as (
    insert into ledger.write_journal (action_id, event)
    select action_id, 'applied' from approvals where mod(action_id, 2) = 1
)

insert into ledger.listed_candidate (region_id, candidate_id)
select :region, id from candidates
