-- Whether each row that a sample has shown was decided its way, and never otherwise, nor taken back.
select
    shown.position, shown.row_id, shown.is_right,
    coalesce(case
        when sample.kind in ('create', 'refresh') then (
            select bool_and(said.decision = replace(sample.decision, 'accepted', 'approved'))
            from ledger.action as asked
            inner join ledger.action as twin on asked.fingerprint = twin.fingerprint
            inner join ledger.action_decision as said on twin.id = said.action_id
            where asked.id = shown.row_id and said.id > shown.decision_mark and said.standing_approval_id is null
        )
        else (
            select
                asked.review_outcome = sample.decision
                and not exists (select from ledger.reopened_candidate where candidate_id = asked.id)
                and not exists (
                    select from ledger.noco_lead_mapping
                    where noco_record_id = asked.noco_record_id and osm_id = asked.candidate_osm_id
                        and ended_reason = 'detached' and ended_at >= shown.shown_at
                )
            from ledger.adoption_candidate as asked where asked.id = shown.row_id
        )
    end, false) as stands
from ledger.sample_showing as shown
inner join ledger.sample on shown.sample_id = sample.id
where sample.id = :id
