-- A key may come twice.
declare
    keys text[] := array_remove(array['id ' || {{ function('osm_id_of') }}(source_id)], null);
    found_value text;
begin
    foreach found_value in array {{ function('site_keys') }}(domain_name) || {{ function('site_keys') }}(website)
        || {{ function('email_domains') }}(email) loop
        keys := keys || ('site ' || found_value);
    end loop;
    foreach found_value in array coalesce({{ function('email_keys') }}(email), '{}') loop
        keys := keys || ('email ' || found_value);
    end loop;
    -- A value that cannot be normalised still matches its own spelling.
    foreach found_value in array array[website, email] loop
        if found_value ~ '[.@]' then
            keys := keys || ('text ' || md5({{ unicode_lower('btrim(found_value)') }}));
        end if;
    end loop;
    return keys;
end
