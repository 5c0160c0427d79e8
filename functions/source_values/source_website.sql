-- The first address of the tag, with a scheme. Anything that is no web address gives a blank.
select
    case
        when website = '' then ''
        when strpos(website, ';') = 0 and website ~* '^https?://[^/]' then btrim(website)
        when website ~* '^https?://[^/;]' then btrim(regexp_replace(website, ';\s*(https?://|www\.|$|[^/;=]+\.).*', ''))
        when website ~ '^[^\s/:@;]+\.[^\s/:@;]{2,}([/?#;]|:\d|$)' then 'https://' || btrim(split_part(website, ';', 1))
        else ''
    end
