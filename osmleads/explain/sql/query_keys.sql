-- A search as the keys that matching would give it. A phone is known by its end, whatever its prefix.
select
    nullif(replace({{ shared }}.name_key(:query), ' ', ''), '') as name,
    ({{ shared }}.site_keys(:query))[1] as site,
    case when :is_phone then
        nullif(right(ltrim(regexp_replace(
            coalesce(({{ shared }}.phone_keys(:query, null))[1], {{ shared }}.fold_text(:query)), '[^0-9]', '', 'g'
        ), '0'), 9), '')
    end as phone
