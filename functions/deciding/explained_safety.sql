-- A snapshot can show that a lead is protected, but never that nobody has touched it since.
select case
    when is_live or safety ->> 'decision' <> 'safe_to_delete' then safety
    else {{ function('lead_safety') }}(record, relationships || '{"comments": null}', false)
end
from {{ function('lead_safety') }}(record, relationships, false) as safety
