{%- set hosts = seed_lookup('shared_hosts', 'host', 'kind') -%}
-- The listed host that this one is or lies under, and its kind. Null for a business's own domain.
declare
    rest text collate "C" := host;
    kind text;
begin
    while strpos(rest, '.') > 0 loop
        kind := {{ hosts }} ->> rest;
        -- yelp.* stands for yelp.fr and yelp.co.uk, but not for yelp.example.com.
        if kind is null and (split_part(rest, '.', 3) = '' or split_part(rest, '.', 2) in ('co', 'com')) then
            kind := {{ hosts }} ->> (split_part(rest, '.', 1) || '.*');
        end if;
        if kind is not null then
            return array[rest, kind];
        end if;
        rest := substr(rest, strpos(rest, '.') + 1);
    end loop;
    return case when {{ function('is_public_suffix') }}(host) then array[host, 'subdomains'] end;
end
