-- The old scraper sent each site through a WHATWG URL parser. This undoes or repeats each of that parser's steps,
-- so that a tag and what became of it give one text.
declare
    url text collate "C" := translate(split_part({{ trimmed('website') }}, '#', 1), E'\t\r\n', '');
    authority text collate "C";
    host text collate "C";
    port text collate "C";
    rest text collate "C";
    path text collate "C";
    longer text collate "C";
    letter text;
begin
    url := ltrim(regexp_replace(url, '^https?://', '', 'i'), '/\');
    authority := substring(url from '^[^/\\?]*');
    rest := substr(url, length(authority) + 1);
    host := split_part(authority, '@', -1);
    port := coalesce(substring(host from ':(.*)'), '');
    host := regexp_replace(split_part(host, ':', 1), '[\u00ad\u200b\u2060\ufe00-\ufe0f\ufeff]', '', 'g');
    host := replace({{ unicode_lower('normalize(host, nfkc)') }}, '。', '.');
    if host = '' or host ~ '[\x01-\x20\x7f#%/:<>?@[\\\]^|\u200e\u200f\u202a-\u202e]' or port !~ '^0*[0-9]{0,5}$'
        or host ~ '(^|\.)[0-9]+\.?$' and host !~ '^[0-9]{1,3}(\.[0-9]{1,3}){3}$' then
        return null;
    elsif ('0' || port)::numeric > 65535 then
        return null;
    elsif not {{ is_ascii('host') }} then
        host := (
            select string_agg({{ function('punycode') }}(label), '.' order by place)
            from string_to_table(host, '.') with ordinality as labels (label, place)
        );
    end if;

    path := replace(split_part(rest, '?', 1), '\', '/');
    while strpos(path, '/.') > 0 and path is distinct from longer loop
        longer := path;
        path := regexp_replace(path, '/\.(/|$)', '/');
        if path = longer then
            path := regexp_replace(path, '(^|/[^/]*)/\.\.(/|$)', '/');
        end if;
    end loop;
    url := coalesce(nullif(rtrim(substring(authority from '^(.*)@'), ':'), '') || '@', '')
        || regexp_replace(host, '^www\.', '')
        || case when ltrim(port, '0') in ('', '80', '443') then '' else ':' || ltrim(port, '0') end
        || rtrim(path, '/') || coalesce(rtrim(substring(rest from '\?.*'), '/'), '');
    loop
        letter := substring(url from '[^A-Za-z0-9%/?._~&+,$!*()-]');
        exit when letter is null;
        url := replace(url, letter, regexp_replace(encode(convert_to(letter, 'UTF8'), 'hex'), '..', '%\&', 'g'));
    end loop;
    return lower(url);
end
