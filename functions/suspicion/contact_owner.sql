declare
    host text collate "C" := split_part(key, '@', -1);
begin
    if key ~ '[/?]' then
        -- A query only numbers the copies of a link, unless the page is a script.
        return regexp_replace(key, '^([^/]+/[^.?]+)\?.*', '\1');
    elsif strpos(host, '.') = 0 or {{ function('shared_host_of') }}(host) is not null then
        return key;
    end if;
    while not {{ function('is_public_suffix') }}(substr(host, strpos(host, '.') + 1)) loop
        host := substr(host, strpos(host, '.') + 1);
    end loop;
    return host;
end
