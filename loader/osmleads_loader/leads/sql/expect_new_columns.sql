update lead_before as was
set
    {%- for name in new_fields %}
    "{{ name }}" = lead."{{ name }}",
    {%- endfor %}
    extra_json = (
        select jsonb_object_agg(key, value)
        from (
            select key, value from jsonb_each(lead.extra_json) where key = any(:keys::text[])
            union all
            select key, value from jsonb_each(was.extra_json) where key <> all(:keys::text[])
        ) as kept
    )
from raw.lead
where lead.id = was.id
