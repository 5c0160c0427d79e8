-- Columns that the record lacks stay out, and columns that the contract lacks stay in: safety reports both.
select record || coalesce(jsonb_object_agg(typed.key, typed.value), '{}')
from jsonb_each(raw.lead_record(jsonb_populate_record(
    null::{{ source('raw', 'lead').include(database=false) }}, record
))) as typed
where record ? typed.key
