{%- set labels = seed_lookup('shared_hosts', "split_part(host, '.', 1)") -%}
declare
    written text collate "C" := lower(left(website, 2000) collate "C");
    urls text[] collate "C";
    url text collate "C";
    authority text collate "C";
    page text collate "C";
    target text collate "C";
    key text collate "C";
    shared text[] collate "C";
    keys text[] collate "C";
begin
    if coalesce(written, '') = '' then
        return '{}';
    end if;
    -- The usual form, with a host of its own, needs no splitting.
    key := split_part(written, '/', 3);
    if written in ('https://' || key, 'https://' || key || '/') or (
        (starts_with(written, 'https://') or starts_with(written, 'http://')) and written !~ '[^a-z0-9:/.?=&_%#-]'
    ) then
        key := case when starts_with(key, 'www.') then substr(key, 5) else key end;
        if key ~ '^(?:[a-z0-9-]+\.){1,2}[a-z][a-z]+$' and octet_length(key) <= 253
            and not {{ labels }} ?| array[split_part(key, '.', 1), split_part(key, '.', 2)]
            and not {{ seed_lookup('host_prefixes', 'prefix') }} ? split_part(key, '.', 1)
            and (split_part(written, '/', 4) = '' or not {{ function('is_public_suffix') }}(key)) then
            return array[key];
        end if;
    end if;

    keys := '{}';
    urls := array[written];
    if written ~ '[^a-z0-9:/.?=&_%#-]' then
        -- A comma also occurs within a link, so it separates only what starts like another.
        urls := regexp_split_to_array(
            written, ',?[\s;|"<>\u00a0\u200b-\u200f\u3000\ufeff]+|,(?=https?:|www\.|[a-z0-9.-]+\.[a-z]{2,}(?:[/,]|$))'
        );
    end if;
    foreach url in array urls loop
        if starts_with(url, 'https://') or starts_with(url, 'http://') then
            url := substr(url, strpos(url, '/') + 2);
        elsif strpos(split_part(url, '/', 1), '@') > 0 then
            continue;
        end if;
        authority := split_part(split_part(split_part(url, '/', 1), '?', 1), '#', 1);
        key := {{ function('host_key') }}(authority);
        if key is null then
            -- Brackets, a doubled or mistyped scheme, a user or a port.
            url := regexp_replace(btrim(url, '()[]'',.'), '^(?:(?:h?t+ps?|ftp)(?::/*|//)|//)+', '');
            authority := split_part(split_part(split_part(url, '/', 1), '?', 1), '#', 1);
            key := {{ function('host_key') }}(split_part(split_part(authority, '@', -1), ':', 1));
        end if;
        shared := {{ function('shared_host_of') }}(key);
        if shared[2] = 'subdomains' and key <> shared[1] then
            null;
        elsif shared is not null or authority = '' then
            page := substr(url, length(authority) + 1);
            target := {{ function('link_target') }}(page);
            if target is not null then
                keys := keys || {{ this }}(target);
                continue;
            end if;
            key := case
                when shared[2] = 'profiles' then shared[1]
                -- yelp.fr and nl.yelp.be show the pages of yelp.com.
                when shared[2] = 'listings' and length(key) - length(shared[1]) <= 3 then split_part(shared[1], '.', 1) || '.com'
                else key
            end || {{ function('page_key') }}(page, shared[2]);
        end if;
        if key is not null then
            keys := keys || key;
        end if;
    end loop;
    if cardinality(keys) > 1 then
        keys := ({{ sorted_set('keys') }})[:5];
    end if;
    return keys;
end
