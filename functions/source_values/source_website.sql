-- The first address of the tag, with a scheme. Anything that is no web address gives a blank.
select
    case
        when website = '' then ''
        when website ~* '^https?://[^/;][^;,| ]*$' then website
        when website ~* '^https?://[^/;]'
            then btrim(regexp_replace(website, '(;\s*(https?://|www\.|$|[^/;=]+\.)|[,|\s]+(https?://|www\.)).*', ''))
        when website ~ '^[^\s/:@;]+\.[^\s/:@;]{2,}([/?#;]|:\d|$)' then 'https://' || btrim(split_part(website, ';', 1))
        else ''
    end
