{% import 'conditions.jinja' as when with context -%}
{# Scrapers rewrite these on millions of rows. That they did is kept; the values are not, but for the tags
   that came with some other change, which they explain. -#}
{% set bulky -%}
array['{{ (sync_times + json_columns) | join("', '") }}']
{%- endset -%}
with entry as materialized ({% include 'parsed_entries.sql' %}),

-- Ours is an entry with an action's values before and after, at its time, by the writer's user. An action has
-- only one, since a person who shares that user may make the same change.
-- An open intent has no read-back to name the user. Its entries wait, and are read again once it is settled.
ours as (
    select distinct on (action.id) entry.audit_id, entry.noco_record_id
    from entry
    cross join lateral (
        select id, values_before, values_after from ledger.action
        where noco_record_id = entry.noco_record_id and kind = 'refresh'
            and exists (select from ledger.write_journal where action_id = action.id)
        offset 0  -- noqa: AM09
    ) as action
    cross join lateral (
        select *, entry.changed_at - (record_json ->> 'updated_at')::timestamp as delay
        from ledger.write_journal where action_id = action.id order by id desc limit 1
    ) as outcome
    where action.values_after ?& entry.changed_fields
        -- The entry of a batch leaves out blanks, so one without fields fits only an action that sets nothing else.
        and (
            entry.changed_fields <> '{}' or not exists (
                select from jsonb_each_text(values_after)
                where value <> '' and value is distinct from values_before ->> key
            )
        )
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
            and outcome.delay between interval '-5 seconds' and interval '1 minute'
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
    order by
        action.id asc, cardinality(entry.changed_fields) desc, greatest(outcome.delay, -outcome.delay) asc,
        entry.audit_id asc
),

-- Of a user's entries that keep no value, the newest stands for all with the same fields.
unexplained as (
    select distinct on (noco_record_id, changed_by, changed_fields, own_id)
        noco_record_id, changed_fields, changed_by, changed_at, audit_id,
        old_values - unkept as old_values, new_values - unkept as new_values
    from entry
    cross join lateral (
        select
            case when changed_fields <@ {{ bulky }} then '' else audit_id end as own_id,
            case
                when changed_fields <@ ({{ bulky }} || '{job_status}') then {{ bulky }}
                else array_remove({{ bulky }}, 'raw_tags_json')
            end as unkept
    ) as keyed
    where not exists (select from ours where audit_id = entry.audit_id and noco_record_id = entry.noco_record_id)
    order by noco_record_id asc, changed_by asc, changed_fields asc, own_id asc, changed_at desc, audit_id desc
)

select
    :table_id::text as noco_table_id, noco_record_id, 'audit' as origin, changed_fields,
    old_values, new_values, changed_by, changed_at, audit_id
from unexplained
where not exists (
    select from ledger.lead_change as known
    where known.audit_id = unexplained.audit_id and known.noco_record_id = unexplained.noco_record_id
)
order by changed_at, audit_id
