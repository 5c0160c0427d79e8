{% import 'conditions.jinja' as when with context -%}
{% set stamps = "array['updated_at', 'updated_by', 'nc_order', 'nc_row_meta']" -%}
-- An open intent explains the values that it meant to write, if they are there. It explains the stamp
-- only if nothing else differs, and the stamp's time and user can be ours.
select distinct on (lead_before.id)
    lead_before.id,
    case
        when intent.kind = 'delete' and (lead.id is null or lead.__nc_deleted)
            then was || '{"__nc_deleted": true}'
        when (was || landed.fields) - {{ stamps }} = live - {{ stamps }}
            and lead.updated_at between
                (select min(recorded_at) from ledger.write_journal where action_id = action.id)
                    - {{ when.clock_slack() }}
                and intent.recorded_at + {{ when.clock_slack() }}
            and lead.updated_by = coalesce(({% include 'writer_user.sql' %}), lead.updated_by)
            then live
        else was || landed.fields
    end as record
from our_write as intent
inner join ledger.action on intent.action_id = action.id
inner join lead_before on intent.noco_record_id = lead_before.id
left join raw.lead on intent.noco_record_id = lead.id
cross join lateral (
    select to_jsonb(lead_before) - '{row_version,loaded_in,empty_cells}'::text[] as was, raw.lead_record(lead) as live
) as records
cross join lateral (
    select jsonb_object_agg(key, live -> key) as fields
    from jsonb_each_text(action.values_after)
    where lead.id is not null and live -> key <> was -> key
        and {{ when.same_value('key', 'value', 'live ->> key') }}
) as landed
where intent.event = 'intent'
order by lead_before.id asc, intent.id desc
