-- A key may come twice.
declare
    -- A hand-off may put words before the id, as in scraper-lead-245.
    keys text[] := array_remove(array[
        'id ' || {{ function('osm_id_of') }}(regexp_replace(source_id collate "C", '^([A-Za-z]+[-_:# ]+)+', ''))
    ], null);
    sites text[];
    found_value text;
begin
    if website <> '' then
        sites := {{ function('site_keys') }}(website);
    end if;
    if domain_name <> '' then
        sites := {{ function('site_keys') }}(domain_name) || sites;
    end if;
    if email <> '' then
        sites := sites || {{ function('email_domains') }}(email);
        foreach found_value in array {{ function('email_keys') }}(email) loop
            keys := keys || ('email ' || found_value);
        end loop;
    end if;
    foreach found_value in array coalesce(sites, '{}') loop
        keys := keys || ('site ' || found_value);
    end loop;
    -- A value that cannot be normalised still matches its own spelling.
    foreach found_value in array array[website, email] loop
        if strpos(found_value, '.') + strpos(found_value, '@') > 0 then
            keys := keys || ('text ' || md5({{ unicode_lower('btrim(found_value)') }}));
        end if;
    end loop;
    return keys;
end
