{%- set start = '(?:https?:|www\\.)' -%}
declare
    urls text[] collate "C" := array[left(websites, 2000)];
    url text collate "C";
    parts text[] collate "C";
    key text collate "C";
    page text collate "C";
begin
    if websites is null then
        return '';
    end if;
    if urls[1] !~ '^https?://(?!.*(?:http|//))[-a-z0-9]+\.[-a-z0-9.]+(?:/[-A-Za-z0-9/._?=&%#]*)?(?<!\.)$' then
        -- A semicolon or a comma also occurs within a link. What follows a space is a remark, unless it starts a link.
        urls := regexp_split_to_array(
            replace({{ visible('urls[1]') }}, ':// ', '://'),
            '(?i);(?![^/;.]*=)|\||[,:]\s|[,\s\u00a0(](?={{ start }})|,(?=[-a-z0-9.]+\.[a-z]{2,}(?:[/,;]|$)(?<!html.?))'
        );
        for place in 1..cardinality(urls) loop
            parts := regexp_match(
                urls[place],
                '(?i)^[\s\u00a0<(["'']*(?:(?:www\.)?(h*t+ps?)(?::/*|/+)|:?//)*([^\s\u00a0/?#<>()"\]]+)([^\s\u00a0<>"]*)'
            );
            urls[place] := case when lower(parts[1]) like '%p' then 'http://' else 'https://' end || rtrim(
                parts[2] || case when parts[3] ~ '^[/?#]' then parts[3] else '' end,
                '.,;:''' || case when strpos(parts[3], '(') = 0 then ')]' else '' end
            );
        end loop;
    end if;
    foreach url in array urls loop
        -- An email address, another scheme, a file, or a host that lacks its ending.
        continue when lower(split_part(url, '/', 3)) ~ '@|:(?![0-9]+$)|\.(?:html?|php|pdf|jpe?g)$|^www\.[^.]*$';
        key := ({{ function('site_keys') }}(url))[1];
        if translate(key, '/?', '') = key then
            return url;
        elsif key is not null then
            page := coalesce(page, url);
        end if;
    end loop;
    return coalesce(page, '');
end
