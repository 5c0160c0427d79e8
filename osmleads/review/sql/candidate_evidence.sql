-- An unmatched lead's candidate keeps none of its values, so they come from the snapshot.
select evidence_json || case when kind = 'unmatched' then jsonb_strip_nulls(jsonb_build_object('lead', (
    select jsonb_build_object(
        {% for field in compared_fields %}
        '{{ field }}', left({{ field }}, {{ max_value }}),
        {% endfor %}
        'source', left(source, {{ max_value }})
    )
    from raw.lead where lead.id = noco_record_id
))) else '{}' end
