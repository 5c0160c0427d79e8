declare
    site text := {{ function('source_website') }}(nullif(concat_ws('; ', tags ->> 'website', tags ->> 'contact:website'), ''));
    url text := {{ function('source_website') }}(tags ->> 'url');
begin
    -- A `url` with a path is often a directory's page about the business, and no better than its Facebook page.
    if url <> '' and (site = '' or split_part(url, '/', 4) = '') then
        return {{ function('source_website') }}(site || '; ' || url);
    end if;
    return site;
end
