-- What remains of a value when all that a scraper may have reformatted is taken away.
select
    case field
        when 'website' then coalesce({{ function('website_as_parsed') }}(value), btrim(value))
        when 'phone' then regexp_replace({{ trimmed('value') }}, '[ ()./-]', '', 'g')
        -- JavaScript writes a sigma at the end of a word in its final form.
        when 'email' then regexp_replace(replace({{ unicode_lower(trimmed('value')) }}, 'ς', 'σ'), '^mailto:', '')
        when 'subcategory' then btrim(regexp_replace(value, '[;,_ ]+', ' ', 'g'))
        when 'lead_country' then {{ unicode_lower(trimmed('value')) }}
        else regexp_replace({{ trimmed('value') }}, '[ \t\r\n]+', ' ', 'g')
    end
