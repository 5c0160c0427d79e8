select coalesce(
    nullif({{ first_tag('tags', ['addr:full']) }}, ''),
    nullif({{ function('street_line') }}(tags), '')
    || coalesce(', Unit ' || nullif({{ first_tag('tags', ['addr:unit', 'contact:unit']) }}, ''), '')
    || coalesce(
        ', ' || nullif(btrim({{ field_tag('tags', 'postcode') }} || ' ' || {{ field_tag('tags', 'city') }}), ''), ''
    ),
    ''
)
