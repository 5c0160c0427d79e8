-- Of a refresh's read-back only our columns count: the others may hold an edit that came just before it.
with written as (
    select
        noco_record_id,
        max(id) filter (where kind in ('create', 'restore')) as made_in,
        (array_agg(kind order by id desc))[1] = 'delete' as is_deleted
    from our_write where event = 'applied' group by noco_record_id
)

select
    written.noco_record_id as id,
    coalesce(made.record_json, case when lead_before.id is not null then to_jsonb(lead_before) end)
        || coalesce(refreshed.fields, '{}')
        || case when is_deleted then '{"__nc_deleted": true}' else '{}' end::jsonb as record
from written
left join lead_before on written.noco_record_id = lead_before.id
left join ledger.write_journal as made on written.made_in = made.id
cross join lateral (
    select jsonb_object_agg(field.key, field.value order by our_write.id) as fields
    from our_write
    inner join ledger.write_journal as journal on our_write.id = journal.id
    inner join ledger.action on our_write.action_id = action.id
    cross join jsonb_each(journal.record_json) as field
    where our_write.noco_record_id = written.noco_record_id
        and our_write.event = 'applied' and our_write.kind = 'refresh'
        and our_write.id > coalesce(written.made_in, 0)
        and (action.values_after ? field.key or field.key in ('updated_at', 'updated_by', 'nc_row_meta'))
) as refreshed
