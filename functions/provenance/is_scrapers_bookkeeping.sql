select coalesce(
    case
        when field = 'job_status'
            then new_value in (
                '', 'pending', 'queued', 'running', 'paused', 'partial', 'completed', 'failed', 'canceled'
            )
        -- The change log keeps no values of the bulky columns.
        when field = 'source_bbox_json' and new_value <> 'null'
            then {{ function('json_object_of') }}(new_value) - array['south', 'west', 'north', 'east'] = '{}'
        when field = 'raw_tags_json' then (new_value is distinct from '')
        when {{ column_owners() }} ->> field = 'ride_along' then true
        -- A visit fills the other columns where they are blank, and never replaces them.
        else {{ column_owners() }} ->> field in ('source_id', 'bookkeeping') and old_value = ''
    end,
    false
)
