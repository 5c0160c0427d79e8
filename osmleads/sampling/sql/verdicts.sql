-- Whether each row that a sample has shown stands decided its way, and was never decided otherwise. A new plan, or
-- taking an answer back, gives the same row a new number.
select
    shown.position, shown.row_id, shown.is_right, coalesce(of_action.id, of_candidate.id) as current_id,
    coalesce(of_action.stands, of_candidate.stands, false) as stands
from ledger.sample_showing as shown
inner join ledger.sample on shown.sample_id = sample.id
left join lateral (
    select
        (array_agg(twin.id order by plan.superseded_by_plan_id is null desc, twin.id = asked.id desc, twin.id desc))[1]
            as id,
        (array_agg(said.decision order by said.id desc nulls last))[1] <> 'withdrawn'
        and bool_and(said.decision in ('withdrawn', replace(sample.decision, 'accepted', 'approved'))) as stands
    from ledger.action as asked
    inner join ledger.action as twin on asked.fingerprint = twin.fingerprint
    inner join ledger.plan on twin.plan_id = plan.id
    left join ledger.action_decision as said
        on twin.id = said.action_id and shown.decision_mark < said.id and said.standing_approval_id is null
    where asked.id = shown.row_id and sample.kind in ('create', 'refresh')
) as of_action on true
left join lateral (
    select
        max(again.id) as id,
        bool_and(again.review_outcome = sample.decision)
        and bool_or(
            again.review_outcome is not null
            and not exists (select from ledger.reopened_candidate where candidate_id = again.id)
            and not exists (
                select from ledger.noco_lead_mapping
                where noco_record_id = again.noco_record_id and osm_id = again.candidate_osm_id
                    and ended_reason = 'detached' and ended_at >= shown.shown_at
            )
        ) as stands
    from ledger.stored_candidate as asked
    inner join ledger.stored_candidate as again
        using (noco_record_id, kind, candidate_osm_type, candidate_osm_id, compared_hash)
    where asked.id = shown.row_id and again.id >= asked.id and sample.kind not in ('create', 'refresh')
) as of_candidate on true
where sample.id = :id
