-- A page on a shared host, without what differs between two links to it. Null for the host's own front page.
declare
    path text collate "C" := split_part(split_part(replace(page, '/#!/', '/'), '#', 1), '?', 1);
    query text collate "C" := split_part(split_part(page, '#', 1), '?', 2);
    parameter text collate "C";
    kept text[] collate "C" := '{}';
    key text collate "C";
begin
    path := rtrim(path, '/');
    if kind = 'profiles' then
        path := regexp_replace(path, '^/pg(?=/)|(?<=.)/(about|home|info|menu|photos|posts|reviews|timeline)$', '', 'g');
    elsif kind = 'listings' then
        -- The language: /en-gb/hotel, /hotel.pt-pt.html.
        path := regexp_replace(path, '^(/[a-z]{2}([-_][a-z]{2})?)+(?=/)|(\.[a-z]{2}(-[a-z]{2})?)?\.html$', '', 'g');
        -- Tripadvisor translates all but the number.
        path := regexp_replace(path, '^/[a-z_]+-g[0-9]+-(d[0-9]+)(-.*)?$', '/\1');
        if path ~ '[0-9]{4}|/.*/.*[-/]' then
            -- The path names the business, and the query only the dates and guests.
            query := '';
        end if;
    end if;
    foreach parameter in array string_to_array(query, '&') loop
        if (case
            when kind = 'profiles' then split_part(parameter, '=', 1) in ('id', 'gid', 'fbid', 'phone', 'v', 'u')
            else parameter !~ '^(utm_[a-z]*|[a-z]*clid|ref|hl|lang|aid|label|sid|entry|g_st|g_ep|usp|osq|si|igsh|igshid|mibextid)(=|$)|^$'
        end) then
            kept := kept || parameter;
        end if;
    end loop;
    if kept <> '{}' then
        key := path || '?' || array_to_string({{ sorted_set('kept') }}, '&');
    elsif path !~ '^(/[a-z]{2}(-[a-z]{2})?)?(/(index|home|login|profile|pages|maps|search|searchresults|share|sharer|url)(\.[a-z]+)?)?$' then
        key := path;
    end if;
    if not {{ is_ascii('key') }} then
        key := (
            select string_agg(
                case
                    when ascii(letter) < 128 then letter
                    else regexp_replace(encode(convert_to(letter, 'UTF8'), 'hex'), '..', '%\&', 'g')
                end, '' order by place
            )
            from string_to_table({{ function('lower_text') }}(key), null) with ordinality as letters (letter, place)
        );
    end if;
    -- A long page is digested rather than cut, which would make different pages equal.
    return case when length(key) > 200 then '/' || md5(key) else key end;
end
