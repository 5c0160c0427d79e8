select case
    when field in ('website', 'email') then regexp_replace(lower(value), '^https?://(www\.)?|/$', '', 'g')
    else btrim(regexp_replace(lower(value), '[\s.,()''’/-]+', case when field = 'phone' then '' else ' ' end, 'g'))
end
