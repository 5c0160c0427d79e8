select
    coalesce(
        nullif(btrim(replace(tags ->> 'name', coalesce({{ function('name_note') }}(tags), ''), '')), ''),
        nullif(btrim(tags ->> 'brand'), '')
    )
