-- A search as the keys that matching would give it. A phone is known by its end, whatever its prefix.
select
    {{ shared }}.name_key(:query) as name,
    {{ shared }}.words_of({{ shared }}.fold_text(:query)) as words,
    ({{ shared }}.email_keys(:query))[1] as email,
    -- Someone's email leads to the site at its domain.
    ({{ shared }}.site_keys(regexp_replace(:query, '^[^/]*@', '')))[1] as site,
    {{ shared }}.osm_ref_of_url(:query) as linked_object,
    case when :is_phone then
        nullif(right(ltrim(regexp_replace(
            coalesce(({{ shared }}.phone_keys(:query, null))[1], {{ shared }}.fold_text(:query)), '[^0-9]', '', 'g'
        ), '0'), 9), '')
    end as phone
