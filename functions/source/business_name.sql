select
    coalesce(
        nullif(btrim(replace(
            {{ function('written_name') }}(tags), coalesce({{ function('name_note') }}(tags), ''), ''
        )), ''),
        nullif(btrim(tags ->> 'brand'), '')
    )
