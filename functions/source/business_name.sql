select coalesce(nullif(btrim(tags ->> 'name'), ''), nullif(btrim(tags ->> 'brand'), ''))
