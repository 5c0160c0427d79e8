-- The leads that osmleads made and has not seen go, by the user that it made them as.
select made.record_json ->> 'created_by' as user_id, count(distinct made.noco_record_id) as leads
from ledger.write_journal as made
inner join ledger.action on made.action_id = action.id
where made.event = 'applied' and action.kind in ('create', 'restore') and not exists (
    select from ledger.noco_lead_mapping as mapping
    where mapping.noco_record_id = made.noco_record_id and mapping.ended_reason in ('deleted', 'lead_removed')
        and mapping.ended_at > made.recorded_at
)
group by 1
