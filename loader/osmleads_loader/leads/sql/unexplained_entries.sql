{% import 'conditions.jinja' as when with context -%}
{# Scrapers rewrite these on millions of rows. That they did is kept; the values are not, but for the tags
   that came with some other change, which they explain. -#}
{% set bulky -%}
array['{{ (sync_times + json_columns) | join("', '") }}']
{%- endset -%}
-- Ours is an entry with an action's values before and after, at its time, by the writer's user.
-- An open intent has no read-back to name the user. Its entries wait, and are read again once it is settled.
-- Of a user's entries that keep no value, the newest stands for all with the same fields.
select
    :table_id::text as noco_table_id, noco_record_id, 'audit' as origin, changed_fields,
    old_values, new_values, changed_by, changed_at, audit_id
from (
    select distinct on (
        noco_record_id, changed_by, changed_fields,
        case when changed_fields <@ {{ bulky }} then '' else audit_id end
    )
        noco_record_id, changed_fields, changed_by, changed_at, audit_id,
        old_values - {{ bulky }} as old_values,
        new_values - case
            when changed_fields <@ ({{ bulky }} || '{job_status}') then {{ bulky }}
            else array_remove({{ bulky }}, 'raw_tags_json')
        end as new_values
    from ({% include 'parsed_entries.sql' %}) as entry
    where not exists (
        select from ledger.action
        cross join lateral (
            select * from ledger.write_journal where action_id = action.id order by id desc limit 1
        ) as outcome
        where action.noco_record_id = entry.noco_record_id and action.kind = 'refresh'
            and action.values_after ?& entry.changed_fields
            and not exists (
                select from unnest(entry.changed_fields) as field
                -- The audit gives these in UTC, and a plan as they are stored. They are nobody's work.
                where field not in ('{{ sync_times | join("', '") }}')
                    and (
                        not {{ when.same_value('field', 'entry.new_values ->> field', 'values_after ->> field') }}
                        or values_before ? field and (outcome.reason is distinct from 'edit_overwritten')
                        and not {{ when.same_value('field', 'entry.old_values ->> field', 'values_before ->> field') }}
                    )
            )
            and (
                outcome.event = 'applied' and entry.changed_by = outcome.record_json ->> 'updated_by'
                and entry.changed_at - (outcome.record_json ->> 'updated_at')::timestamp
                    between interval '-5 seconds' and interval '1 minute'
                or (
                    outcome.event = 'intent'
                    or outcome.event = 'applied' and entry.changed_by = ({% include 'writer_user.sql' %})
                )
                and exists (
                    select from ledger.write_journal as intent
                    where intent.action_id = action.id and intent.event = 'intent'
                        and entry.changed_at - intent.recorded_at::timestamp
                            between -{{ when.clock_slack() }} and {{ when.clock_slack() }}
                )
            )
    )
    order by
        noco_record_id asc, changed_by asc, changed_fields asc,
        case when changed_fields <@ {{ bulky }} then '' else audit_id end, changed_at desc, audit_id desc
) as unexplained
where not exists (
    select from ledger.lead_change as known
    where known.audit_id = unexplained.audit_id and known.noco_record_id = unexplained.noco_record_id
)
order by changed_at, audit_id
