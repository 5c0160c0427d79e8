-- A value that cannot be normalised still matches its own spelling.
select array(
    select 'id ' || {{ function('osm_id_of') }}(source_id)
    where {{ function('osm_id_of') }}(source_id) is not null
    union
    select 'site ' || site
    from unnest(
        {{ function('site_keys') }}(domain_name)
        || {{ function('site_keys') }}(website)
        || {{ function('email_domains') }}(email)
    ) as site
    union
    select 'email ' || address
    from unnest({{ function('email_keys') }}(email)) as address
    union
    select 'text ' || md5({{ unicode_lower('btrim(spelling)') }})
    from unnest(array[website, email]) as spelling
    where spelling ~ '[.@]'
)
