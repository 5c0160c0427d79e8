-- What remains of a value when all that a scraper may have reformatted is taken away.
select
    case field
        when 'website'
            then regexp_replace({{ unicode_lower('btrim(value)') }}, '^(https?://)?(www\.)?|/*(#.*)?$', '', 'g')
        when 'phone' then regexp_replace(value, '[ ()./-]', '', 'g')
        when 'email' then regexp_replace({{ unicode_lower('btrim(value)') }}, '^mailto:', '')
        when 'subcategory' then btrim(regexp_replace(value, '[;,_ ]+', ' ', 'g'))
        when 'lead_country' then {{ unicode_lower('btrim(value)') }}
        else btrim(regexp_replace(value, '[ \t\r\n]+', ' ', 'g'))
    end
