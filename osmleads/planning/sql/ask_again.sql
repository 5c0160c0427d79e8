-- An answered candidate never changes, so a copy takes its place. If a plan has since taken it off the list, the
-- region that first asked lists the copy.
with answered as materialized (
    select
        id, run_id,
        (select id from ledger.stored_candidate where fingerprint = old.fingerprint and review_outcome is null)
            as open_id
    from ledger.stored_candidate as old
    where id = any(:ids::bigint[])
),

copied as materialized (
    select *, coalesce(open_id, nextval('ledger.adoption_candidate_id_seq')) as copy_id from answered
),

stored as (
    insert into ledger.stored_candidate (
        id, noco_table_id, noco_record_id, candidate_osm_type, candidate_osm_id, result_status, proposed_outcome,
        confidence, evidence_json, collision_details_json, run_id, created_at, kind, match_rank, is_suggested,
        holds_lead, compared_hash, fingerprint, is_question, pattern
    )
    select
        copy_id, noco_table_id, noco_record_id, candidate_osm_type, candidate_osm_id, result_status,
        proposed_outcome, confidence,
        jsonb_set_lax(evidence_json, '{tombstone_id}', (
            select to_jsonb(max(tombstone.id)) from ledger.osm_lead_tombstone as tombstone
            where kind = 'tombstone' and previous_noco_record_id = noco_record_id
        ), false, 'return_target'),
        collision_details_json, run_id, now(), kind, match_rank,
        is_suggested, holds_lead, compared_hash, fingerprint, is_question, pattern
    from copied inner join ledger.stored_candidate using (id, run_id)
    where open_id is null
),

unlisted as (
    delete from ledger.listed_candidate where candidate_id = any(:ids::bigint[])
    returning candidate_id as id, region_id
)

insert into ledger.listed_candidate (region_id, candidate_id)
select coalesce(unlisted.region_id, plan.region_id), copy_id
from copied
left join unlisted using (id)
left join ledger.plan using (run_id)
on conflict do nothing
