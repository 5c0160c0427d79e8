{%- set name_tags = query_seed(
    'name_tags', 'quote_literal(array_agg(key order by position, key collate "C"))', listed_in('keys', 'key')
) | first or "'{}'" -%}
declare
    name text := nullif(btrim(tags ->> 'name'), '');
begin
    if tags ? 'name:en' and {{ function('name_fault') }}(name) in ('no_letters', 'trade_word')
        and {{ function('name_fault') }}(tags ->> 'name:en') is null then
        name := null;
    end if;
    if name is null and tags ?| {{ name_tags }}::text[] then
        name := (
            select btrim(tags ->> key) from unnest({{ name_tags }}::text[]) as key where btrim(tags ->> key) <> '' limit 1
        );
    end if;
    return name;
end
