-- What a page says of a plan beyond its summary. A report has no row in the ledger, and gets the snapshots alone.
select json_build_object(
    'createdAt', plan.created_at,
    'expiresAt', plan.created_at + :max_age,
    'supersededBy', ledger.successor(plan.id),
    'undoes', plan.undoes_plan_id,
    'undoneAt', (
        select max(recorded_at) from ledger.action
        inner join ledger.write_journal on action.id = action_id and event = 'applied'
        where plan_id = plan.undoes_plan_id
    ),
    'snapshots', array(
        select json_build_object('date', data_time::date, 'status', completeness_status)
        from ledger.source_snapshot
        where
            region_id = :region and data_time <= :data_time::timestamptz
            and (is_in_sequence or completeness_status = 'partial')
        order by data_time
    )
) as facts
from (select :plan_id::bigint as id) as asked
left join ledger.plan using (id)
