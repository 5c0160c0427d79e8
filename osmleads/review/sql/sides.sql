-- The rows that compete for a candidate's object: their values, and the signs that someone has worked on them.
select jsonb_object_agg(lead.id, jsonb_build_object(
    'fields', array[
        {% for field in compared_fields %}
        left(lead.{{ field }}, {{ max_value }}){{ ',' if not loop.last }}
        {% endfor %}
    ],
    'source', left(lead.source, {{ max_value }}),
    'added', lead.created_at::date,
    'comments', (select comment_count from raw.lead_comment where lead_comment.noco_record_id = lead.id),
    'work', array(
        select key from jsonb_each_text(to_jsonb(lead))
        where key = any(array{{ workflow_fields | list }}) and value not in ('', 'false')
        union all
        select jsonb_object_keys(lead.extra_json)
    )
))
from raw.lead
where
    (kind = 'collision' or object_lead <> noco_record_id)
    and lead.id in (noco_record_id, object_lead) and lead.__nc_deleted is not true
