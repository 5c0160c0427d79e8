select actions.*, applied.noco_record_id as lead from ({% include 'actions.sql' %}) as actions
inner join ledger.write_journal as applied
    on actions.id = applied.action_id and applied.event = 'applied'
where plan_id = :plan and kind in ('create', 'restore') and was_in_doubt
