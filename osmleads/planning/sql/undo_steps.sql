-- Each write of a plan that still stands, with what `undo_step` makes of it.
create temporary table undo_steps on commit drop as
with applied as (
    select action.*, journal.noco_record_id as lead_id, journal.id as journal_id
    from ledger.action
    inner join ledger.write_journal as journal on action_id = action.id and event = 'applied'
    where plan_id = :plan
),

-- Our writes to these leads that have not been undone, an undo's own aside.
standing as (
    select journal.id as journal_id, journal.noco_record_id as lead_id, action.kind
    from ledger.write_journal as journal
    inner join ledger.action on journal.action_id = action.id and action.undoes_action_id is null
    where event = 'applied' and journal.noco_record_id in (select lead_id from applied)
        and action.id not in (
            select undoes_action_id from ledger.action as undoing
            inner join ledger.write_journal on action_id = undoing.id and event = 'applied'
            where undoes_action_id is not null and not undoing.evidence_json ? 'puts_back'
        )
),

newest as (
    select lead_id, max(journal_id) as journal_id from standing group by 1
),

traced as materialized (
    select applied.*, mapping.id as mapping_id, mapping.adoption_outcome,
        exists(select from ledger.mapping_in_force where id = mapping.id) as is_mapped,
        (select raw.lead_record(lead) from raw.lead where id = applied.lead_id) as record,
        (
            select record_json from ledger.write_journal
            where noco_record_id = applied.lead_id and event = 'applied' order by id desc limit 1
        ) as as_left,
        newest.journal_id > applied.journal_id as is_written_again,
        (
            select detail_json -> 'baseline_id' from ledger.write_journal
            where action_id = applied.id and event = 'intent' order by id desc limit 1
        ) as baseline_id
    from applied
    inner join standing using (journal_id, lead_id)
    inner join newest using (lead_id)
    left join lateral (
        select * from ledger.noco_lead_mapping
        where noco_record_id = applied.lead_id and osm_type = applied.osm_type and osm_id = applied.osm_id
        order by id desc limit 1
    ) as mapping on true
),

evidenced as materialized (
    select
        *,
        case when record is not null then recorded_relationships(record, null) end as relationships,
        kind = 'delete' and (
            exists (
                select from ledger.noco_lead_mapping
                where active and osm_type = traced.osm_type and osm_id = traced.osm_id
            ) or exists (
                select from normalized_leads
                where osm_type = traced.osm_type and osm_id = traced.osm_id and not is_trashed
                    and noco_record_id > (select max_record_id from raw.lead_snapshot where id = :snapshot)
            )
        ) as has_other_lead
    from traced
)

select
    *,
    undo_step(
        kind, values_before - case kind when 'delete' then raw.absent_fields() else raw.unwritable_fields() end,
        values_after,
        -- Columns may have come and gone since. A value in one stops a delete anyway.
        as_left || jsonb_build_object('extra_json', record -> 'extra_json'),
        record, relationships, is_written_again, is_mapped, has_other_lead
    ) as step
from evidenced
